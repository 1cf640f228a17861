package io.refcache.cli.output;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.refcache.cli.CommandFailure;
import io.refcache.model.Hash;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.core.json.jackson.JacksonCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/**
 * JSON. Commands that call a server do without data binding, which takes a third of a second to
 * load.
 */
public final class Json {
  private static final JacksonCodec CODEC = new JacksonCodec();

  /** Built at its first use. */
  private static final class Binding {
    static final JsonMapper MAPPER =
        JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .addModule(
                new SimpleModule()
                    .addSerializer(Hash.class, ToStringSerializer.instance)
                    .addSerializer(Instant.class, ToStringSerializer.instance))
            .build();

    static String write(Object value) {
      try {
        return MAPPER.writeValueAsString(value);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private Json() {}

  /** Null if the text is no JSON object. */
  public static @Nullable JsonObject parse(String text) {
    try {
      return CODEC.fromString(text, Object.class) instanceof JsonObject object ? object : null;
    } catch (DecodeException e) {
      return null;
    }
  }

  public static <T> T bind(JsonObject json, Class<T> type) {
    return Binding.MAPPER.convertValue(json.getMap(), type);
  }

  public static String write(Object value) {
    return value instanceof JsonObject || value instanceof String
        ? CODEC.toString(value, false)
        : Binding.write(value);
  }

  /** Empty if the field is absent. */
  public static List<JsonObject> objects(JsonObject parent, String field) {
    JsonArray array = parent.getJsonArray(field);
    return array == null
        ? List.of()
        : IntStream.range(0, array.size()).mapToObj(array::getJsonObject).toList();
  }

  public static List<String> strings(JsonObject parent, String field) {
    JsonArray array = parent.getJsonArray(field);
    return array == null ? List.of() : array.stream().map(String::valueOf).toList();
  }

  /** A table's name as people type it: {@code shop.orders}. */
  public static String nameOf(JsonObject key) {
    return ContentKey.of(strings(key, "elements")).toCanonicalString();
  }

  public static JsonObject keyOf(String name) {
    try {
      return JsonObject.of("elements", ContentKey.fromPathString(name.strip()).getElements());
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new CommandFailure(
          CommandFailure.Reason.OTHER, "'" + name + "' is no name of a table: " + e.getMessage());
    }
  }
}
