package io.refcache.api.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.JsonFailures;
import io.refcache.iceberg.format.BadInput;
import io.refcache.iceberg.json.JsonTrees;
import io.refcache.iceberg.json.ParsedSize;
import io.refcache.support.MemoryAccount;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTSerializers;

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
    return read(tree(json), type);
  }

  /** The cheap half of {@link #read(byte[], Class)}, whose cost grows only with the length. */
  static JsonNode tree(byte[] json) {
    try (JsonParser parser = MAPPER.createParser(json)) {
      JsonNode tree = JsonTrees.read(parser, json.length);
      if (tree == null || !tree.isObject() || parser.nextToken() != null) {
        throw ApiException.badRequest("The request body must be one JSON object");
      }
      return tree;
    } catch (IOException e) {
      throw ApiException.badRequest(JsonFailures.explain(e));
    }
  }

  static <T extends RESTRequest> T read(JsonNode tree, Class<T> type) {
    // The request's own objects, and those of the table that is built from them.
    MemoryAccount.current().charge(2 * ParsedSize.of(tree).bytes());
    return BadInput.refusing(
        () -> {
          RequestShapes.of(type).check(tree);
          try {
            T request = MAPPER.treeToValue(tree, type);
            request.validate();
            return request;
          } catch (JsonProcessingException e) {
            throw e.getCause() instanceof RuntimeException cause
                ? cause
                : new UncheckedIOException(e);
          }
        });
  }

  static String text(Object value) {
    return MAPPER.valueToTree(value).toString();
  }

  static byte[] bytes(Object value) {
    return text(value).getBytes(UTF_8);
  }
}
