package io.refcache.api.http;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.google.common.base.Throwables;
import com.google.common.primitives.Primitives;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says where a request body is wrong, and why. */
public final class JsonFailures {
  private JsonFailures() {}

  public static String explain(Exception failure) {
    var place = new StringBuilder();
    // Nessie's model reads commit metadata with a parser of its own, whose failure has the rest.
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof JsonMappingException mapping) {
        for (var step : mapping.getPath()) {
          place.append(place.isEmpty() ? " at $" : "");
          place.append(
              step.getIndex() >= 0 ? "[" + step.getIndex() + "]" : "." + step.getFieldName());
        }
      }
    }
    JsonLocation at = failure instanceof JsonProcessingException json ? json.getLocation() : null;
    if (at != null && at.getLineNr() > 0) {
      place.append(" (line %d, column %d)".formatted(at.getLineNr(), at.getColumnNr()));
    }
    return "The request body is not valid%s: %s"
        .formatted(place, cause(Throwables.getRootCause(failure)));
  }

  /** Jackson's mapping and the model's builders speak of Java's classes, which no client knows. */
  private static String cause(Throwable root) {
    String message = String.valueOf(root.getMessage());
    return root instanceof InvalidTypeIdException type
        ? (type.getTypeId() == null
            ? "its type is missing"
            : "there is no type '" + type.getTypeId() + "'")
        : root instanceof MismatchedInputException mismatch
            ? "expected " + kindOf(mismatch.getTargetType())
            : root instanceof JsonProcessingException json
                ? json.getOriginalMessage()
                : root instanceof NullPointerException
                    ? (message.matches("[\\w ]+") ? message : "a value") + " must not be null"
                    : root instanceof ClassCastException
                        ? "expected another kind of value"
                        : message.replace(" (as per java.time.Duration)", "");
  }

  private static String kindOf(@Nullable Class<?> type) {
    if (type == null) {
      return "another kind of value";
    } else if (type.isEnum()) {
      return "one of " + List.of(type.getEnumConstants());
    } else if (Number.class.isAssignableFrom(Primitives.wrap(type))) {
      return "a whole number";
    } else if (Primitives.wrap(type) == Boolean.class) {
      return "true or false";
    } else if (type == String.class) {
      return "text in double quotes";
    }
    return type.isArray() || Collection.class.isAssignableFrom(type)
        ? "a list, in [ ]"
        : "an object, in { }";
  }
}
