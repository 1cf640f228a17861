package io.refcache.iceberg.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NumericNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.refcache.support.MemoryAccount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * Builds the tree of a JSON text, and charges the current account as it grows. The text's length
 * says little: a tree takes 3 to 60 times as much.
 */
public final class JsonTrees {
  private JsonTrees() {}

  /** Throws an {@link IllegalArgumentException} unless the text begins with an object. */
  public static ObjectNode read(byte[] json) {
    return read(UnsafeByteOperations.unsafeWrap(json));
  }

  static ObjectNode read(ByteString json) {
    if (readAny(json) instanceof ObjectNode object) {
      return object;
    }
    throw new IllegalArgumentException("It is not a JSON object.");
  }

  /** As {@link #read(byte[])}, for any value. */
  public static JsonNode readAny(byte[] json) {
    return readAny(UnsafeByteOperations.unsafeWrap(json));
  }

  private static JsonNode readAny(ByteString json) {
    try (JsonParser parser = JsonUtil.mapper().createParser(json.newInput())) {
      JsonNode tree = read(parser, json.size());
      return tree == null ? JsonUtil.mapper().missingNode() : tree;
    } catch (IOException e) {
      throw new IllegalArgumentException("It is not JSON, or is nested too deeply.", e);
    }
  }

  /** Null if the text is empty. */
  public static @Nullable JsonNode read(JsonParser parser, int length) throws IOException {
    var charging = new Charging(parser, length);
    charging.settle();
    return JsonUtil.mapper().reader().with(new KeepingDigits(parser)).readTree(charging);
  }

  /** A number may stand for a property's text, and there 1.10 is not 1.1. */
  private static final class KeepingDigits extends JsonNodeFactory {
    private final transient JsonParser parser;

    KeepingDigits(JsonParser parser) {
      this.parser = parser;
    }

    @Override
    public NumericNode numberNode(double value) {
      try {
        return parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)
            ? new Digits(value, parser.getText())
            : super.numberNode(value);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static final class Digits extends DoubleNode {
    private final String text;

    Digits(double value, String text) {
      super(value);
      this.text = text;
    }

    @Override
    public String asText() {
      return text;
    }
  }

  private static final class Charging extends JsonParserDelegate {
    /** What is still unread may be one string, which is copied from buffer to buffer. */
    private static final long PER_UNREAD_BYTE = 6;

    private static final int TOKENS_PER_CHARGE = 512;

    /** The parser shares equal names. Further ones are the keys of maps. */
    private static final int SHARED_NAMES = 256;

    private final MemoryAccount memory = MemoryAccount.current();
    private final Set<String> names = new HashSet<>();
    private final int length;
    private long built;
    private long charged;
    private int tokens;

    Charging(JsonParser parser, int length) {
      super(parser);
      this.length = length;
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
      JsonToken token = delegate.nextToken();
      if (token != null) {
        built += sizeOf(token);
        if (++tokens % TOKENS_PER_CHARGE == 0) {
          settle();
        }
      }
      return token;
    }

    private long sizeOf(JsonToken token) throws IOException {
      return switch (token) {
        case START_OBJECT -> 168;
        case START_ARRAY -> 112;
        case FIELD_NAME -> isShared(currentName()) ? 48 : 160 + 3L * currentName().length();
        case VALUE_STRING -> 64 + 2L * getTextLength();
        case VALUE_NUMBER_INT -> 32 + getTextLength();
        case VALUE_NUMBER_FLOAT -> 80 + getTextLength();
        case END_OBJECT, END_ARRAY -> 0;
        default -> 8;
      };
    }

    private boolean isShared(String name) {
      if (names.size() < SHARED_NAMES) {
        return !names.add(name);
      }
      return names.contains(name);
    }

    void settle() {
      JsonLocation at = currentLocation();
      long read = Math.max(0, Math.max(at.getByteOffset(), at.getCharOffset()));
      long needed = built + PER_UNREAD_BYTE * (length - read);
      if (needed > charged) {
        memory.charge(needed - charged);
        charged = needed;
      }
    }
  }
}
