package io.refcache.api.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/**
 * The heap that a JSON text will take once it is parsed, found without building anything.
 *
 * @param parsedBytes of the whole value
 * @param scratchBytes of the copies that are made of one part at a time, such as an operation, as
 *     it is parsed and stored
 */
record JsonSize(long parsedBytes, long scratchBytes) {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int SMALL_BYTES = 2048;
  private static final int WORST_GROWTH = 48;
  private static final int COPIES = 4;

  /** A schema has few names, which the parser shares. Further ones are the keys of maps. */
  private static final int SHARED_NAMES = 64;

  /** The model's own objects reach no deeper. What lies below them becomes maps and lists. */
  private static final int MODEL_DEPTH = 4;

  static JsonSize of(byte[] json) {
    if (json.length <= SMALL_BYTES) {
      return new JsonSize((long) WORST_GROWTH * json.length, 0);
    }
    int charBytes = isAscii(json) ? 1 : 2;
    Set<String> names = new HashSet<>();
    long total = 0;
    long part = 0;
    long largestPart = 0;
    try (JsonParser parser = JSON.createParser(json)) {
      JsonToken token = parser.nextToken();
      while (token != null) {
        boolean shared =
            token == JsonToken.FIELD_NAME
                && (names.contains(parser.currentName())
                    || (names.size() < SHARED_NAMES && names.add(parser.currentName())));
        boolean endsPart =
            parser.getParsingContext().getNestingDepth()
                <= (parser.getParsingContext().inArray() ? 2 : 1);
        boolean isFreeForm =
            parser.getParsingContext().getNestingDepth()
                > (parser.getParsingContext().inArray() ? MODEL_DEPTH + 1 : MODEL_DEPTH);
        // A string that is not asked for is skipped, so its length is the way to the next token.
        long start = offset(parser);
        JsonToken next = parser.nextToken();
        long length = (next == null ? json.length : offset(parser)) - start;
        long bytes =
            switch (token) {
              case START_OBJECT -> isFreeForm ? 176 : 40;
              case START_ARRAY -> isFreeForm ? 96 : 40;
              case FIELD_NAME -> shared ? (isFreeForm ? 96 : 24) : 200 + charBytes * length;
              case VALUE_STRING -> 40 + charBytes * length;
              case END_OBJECT, END_ARRAY -> 8;
              default -> isFreeForm ? 32 : 8;
            };
        total += bytes;
        largestPart = Math.max(largestPart, part + bytes);
        part = endsPart ? 0 : part + bytes;
        token = next;
      }
    } catch (IOException malformed) {
      // The real parse stops at the same place, and says why. It may have read a long string by
      // then.
      largestPart = Math.max(largestPart + part, json.length);
    }
    return new JsonSize(total, COPIES * largestPart);
  }

  /** For UTF-16 the parser counts characters. */
  private static long offset(JsonParser parser) {
    JsonLocation location = parser.currentTokenLocation();
    return Math.max(location.getByteOffset(), location.getCharOffset());
  }

  private static boolean isAscii(byte[] json) {
    for (int i = 0; i < json.length; i++) {
      if (json[i] <= 0 || (json[i] == 'u' && i > 0 && json[i - 1] == '\\')) {
        return false;
      }
    }
    return true;
  }
}
