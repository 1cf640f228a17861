package io.refcache.cli;

import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.core.json.jackson.JacksonCodec;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/** JSON without data binding, which would take a third of a second to load. */
final class Json {
  private static final JacksonCodec CODEC = new JacksonCodec();

  private Json() {}

  /** Null if the text is no JSON object. */
  static @Nullable JsonObject parse(String text) {
    try {
      return CODEC.fromString(text, Object.class) instanceof JsonObject object ? object : null;
    } catch (DecodeException e) {
      return null;
    }
  }

  static String write(Object value) {
    return CODEC.toString(value, false);
  }

  /** Empty if the field is absent. */
  static List<JsonObject> objects(JsonObject parent, String field) {
    JsonArray array = parent.getJsonArray(field);
    return array == null
        ? List.of()
        : IntStream.range(0, array.size()).mapToObj(array::getJsonObject).toList();
  }

  static List<String> strings(JsonObject parent, String field) {
    JsonArray array = parent.getJsonArray(field);
    return array == null ? List.of() : array.stream().map(String::valueOf).toList();
  }

  /** A table's name as people type it: {@code shop.orders}. */
  static String nameOf(JsonObject key) {
    return ContentKey.of(strings(key, "elements")).toCanonicalString();
  }

  static JsonObject keyOf(String name) {
    try {
      return JsonObject.of("elements", ContentKey.fromPathString(name.strip()).getElements());
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new CommandFailure(
          CommandFailure.Reason.OTHER, "'" + name + "' is no name of a table: " + e.getMessage());
    }
  }
}
