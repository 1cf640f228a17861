package io.refcache.api.nessie;

import static io.refcache.api.http.ApiException.badRequest;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.refcache.api.http.JsonFailures;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.api.v2.params.BaseMergeTransplant;

/** Nessie's wire types to and from JSON. */
public final class NessieJson {
  private static final int MAX_DEPTH = 100;

  /** Room for a commit of 100,000 tables; bounds the heap that parsing takes. */
  private static final long MAX_TOKENS = 3_000_000;

  private static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxTokenCount(MAX_TOKENS)
                          .build())
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .build())

          // A snapshot id that went through a spreadsheet has lost digits.
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
          .build();

  private NessieJson() {}

  /** Parses a request body, or throws a 400 that says what is wrong and where. */
  public static <T> T read(byte[] body, Class<T> type) {
    try (JsonParser parser =
        isMerge(type) ? new MergeParser(MAPPER.createParser(body)) : MAPPER.createParser(body)) {
      T value = parser.nextToken() == null ? null : readerFor(type).readValue(parser);
      if (value == null) {
        throw badRequest("The request needs a JSON body");
      }
      // FAIL_ON_TRAILING_TOKENS would also apply within the model's own deserializers.
      if (parser.nextToken() != null) {
        throw badRequest("The request body is not valid: more follows its JSON value");
      }
      return value;
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      throw badRequest(JsonFailures.explain(e), e);
    }
  }

  /** As API v2 has it. */
  public static byte[] write(Object value) {
    return ApiVersion.V2.write(value);
  }

  public static String text(Object value) {
    return new String(write(value), UTF_8);
  }

  /**
   * Unknown fields pass, as in Nessie, except where a misspelt "dryRun" would apply a merge or a
   * revert.
   */
  private static ObjectReader readerFor(Class<?> type) {
    ObjectReader reader = MAPPER.readerFor(type);
    return type.isRecord() || isMerge(type)
        ? reader
        : reader.without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
  }

  private static boolean isMerge(Class<?> type) {
    return BaseMergeTransplant.class.isAssignableFrom(type)
        || org.projectnessie.api.v1.params.BaseMergeTransplant.class.isAssignableFrom(type);
  }

  /** Jackson reads a list of one item as no content, and the merge would go on without it. */
  private static final class MergeParser extends JsonParserDelegate {
    private static final int DEPTH_OF_CONTENTS = 4;

    MergeParser(JsonParser parser) {
      super(parser);
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
      JsonToken token = super.nextToken();
      if (token == JsonToken.START_ARRAY
          && getParsingContext().getNestingDepth() == DEPTH_OF_CONTENTS
          && ("resolvedContent".equals(currentName())
              || "expectedTargetContent".equals(currentName()))) {
        throw new JsonParseException(this, currentName() + " must be an object, in { }");
      }
      return token;
    }
  }

  static ObjectWriter writer(Class<?> view) {
    return MAPPER.writerWithView(view);
  }
}
