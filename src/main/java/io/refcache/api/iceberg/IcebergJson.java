package io.refcache.api.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.refcache.api.http.ApiException;
import io.refcache.tables.BadInput;
import java.io.IOException;
import java.util.Objects;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;

/** Reads requests with Iceberg's own parsers, and writes answers. */
final class IcebergJson {
  static final ObjectMapper MAPPER =
      new ObjectMapper(
              JsonFactory.builder()
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(200).build())
                  .build())
          .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);

  static {
    RESTSerializers.registerAll(MAPPER);
  }

  private IcebergJson() {}

  static <T extends RESTRequest> T read(byte[] json, Class<T> type) {
    return BadInput.refusing(
        () -> {
          try (JsonParser parser = MAPPER.createParser(json)) {
            JsonNode tree = parser.readValueAsTree();
            if (tree == null || !tree.isObject() || parser.nextToken() != null) {
              throw ApiException.badRequest("The request body must be one JSON object");
            }
            requireText(
                tree,
                type == CreateNamespaceRequest.class || type == CreateTableRequest.class
                    ? "properties"
                    : type == UpdateNamespacePropertiesRequest.class ? "updates" : "");
            T request = MAPPER.treeToValue(tree, type);
            request.validate();
            return request;
          } catch (JsonMappingException e) {
            if (e.getCause() instanceof RuntimeException cause) {
              throw cause;
            }
            throw ApiException.badRequest(
                "The field '"
                    + e.getPath().stream()
                        .map(JsonMappingException.Reference::getFieldName)
                        .filter(Objects::nonNull)
                        .collect(joining("."))
                    + "' has the wrong type");
          } catch (StreamConstraintsException e) {
            throw ApiException.badRequest(
                "The request body is nested more than 200 levels deep, or has too long a value");
          } catch (IOException e) {
            JsonLocation at =
                e instanceof JsonProcessingException syntax ? syntax.getLocation() : null;
            throw ApiException.badRequest(
                "The request body is not valid JSON, or has a field twice"
                    + (at == null
                        ? ""
                        : ", at line " + at.getLineNr() + ", column " + at.getColumnNr()));
          }
        });
  }

  static String text(Object value) {
    return MAPPER.valueToTree(value).toString();
  }

  static byte[] bytes(Object value) {
    return text(value).getBytes(UTF_8);
  }

  private static void requireText(JsonNode request, String field) {
    request
        .path(field)
        .forEachEntry(
            (name, value) -> {
              if (value.isNull()) {
                throw ApiException.badRequest("The property '" + name + "' has no value");
              }
            });
  }
}
