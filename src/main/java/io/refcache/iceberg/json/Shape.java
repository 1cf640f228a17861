package io.refcache.iceberg.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** What a JSON value must look like. Unknown fields pass, since later specifications add some. */
@FunctionalInterface
public interface Shape {
  Shape TEXT = that(JsonNode::isTextual, "text in double quotes");
  Shape FLAG = that(JsonNode::isBoolean, "true or false");
  Shape OBJECT = that(JsonNode::isObject, "an object, in { }");
  Shape LIST = that(JsonNode::isArray, "a list, in [ ]");
  Shape INT =
      that(
          value -> value.isIntegralNumber() && value.canConvertToInt(),
          "a whole number of up to 32 bits, with no quotes, point or exponent");
  Shape LONG =
      that(
          value -> value.isIntegralNumber() && value.canConvertToLong(),
          "a whole number of up to 64 bits, with no quotes, point or exponent");

  /** A member of an object. One that is null counts as absent, and is removed. */
  record Field(String name, Shape shape, boolean required) {
    void checkIn(ObjectNode object) {
      JsonNode value = object.get(name);
      try {
        if (value != null && !value.isNull()) {
          shape.check(value);
        } else if (required) {
          throw new Mismatch("is required");
        } else if (value != null) {
          object.remove(name);
        }
      } catch (Mismatch e) {
        throw e.under(name);
      }
    }
  }

  /** Throws a {@link Mismatch}, or leaves the value as Iceberg's library takes it. */
  void check(JsonNode value);

  /** Goes on with an object that has this shape. */
  default Shape then(Consumer<ObjectNode> next) {
    return value -> {
      check(value);
      next.accept((ObjectNode) value);
    };
  }

  static Field required(String name, Shape shape) {
    return new Field(name, shape, true);
  }

  static Field optional(String name, Shape shape) {
    return new Field(name, shape, false);
  }

  static Shape that(Predicate<JsonNode> test, String expected) {
    return value -> {
      if (!test.test(value)) {
        throw new Mismatch("must be " + expected);
      }
    };
  }

  /** Text that {@code parser} does not throw at. */
  static Shape parsedBy(Consumer<String> parser, String expected) {
    return value -> {
      TEXT.check(value);
      try {
        parser.accept(value.textValue());
      } catch (RuntimeException e) {
        throw new Mismatch("must be " + expected);
      }
    };
  }

  /** In any case of letters. */
  static Shape oneOf(String... words) {
    List<String> all = List.of(words);
    return that(
        value -> value.isTextual() && all.contains(value.textValue().toLowerCase(Locale.ROOT)),
        (words.length > 1 ? "one of " : "") + String.join(", ", all));
  }

  static Shape object(Field... fields) {
    return OBJECT.then(
        object -> {
          for (Field field : fields) {
            field.checkIn(object);
          }
        });
  }

  /** An object whose field {@code tag} says which shape it has. */
  static Shape union(String tag, Map<String, Shape> kinds) {
    return object(required(tag, oneOf(new TreeSet<>(kinds.keySet()).toArray(String[]::new))))
        .then(
            object -> {
              String kind = object.get(tag).textValue().toLowerCase(Locale.ROOT);
              requireNonNull(kinds.get(kind)).check(object.put(tag, kind));
            });
  }

  static Shape listOf(Shape element) {
    return list -> {
      LIST.check(list);
      for (int i = 0; i < list.size(); i++) {
        try {
          element.check(list.get(i));
        } catch (Mismatch e) {
          throw e.under(i);
        }
      }
    };
  }

  static Shape mapOf(Shape value) {
    return OBJECT.then(
        map ->
            map.forEachEntry(
                (name, each) -> {
                  try {
                    value.check(each);
                  } catch (Mismatch e) {
                    throw e.under(name);
                  }
                }));
  }
}
