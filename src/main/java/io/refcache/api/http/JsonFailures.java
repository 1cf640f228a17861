package io.refcache.api.http;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.google.common.base.Throwables;

/** Says where a request body is wrong, with the parser's or the model's own sentence. */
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
    Throwable root = Throwables.getRootCause(failure);
    String cause =
        root instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : root.getMessage();
    // The model's builders report a null by the name of the field alone.
    return "The request body is not valid%s: %s%s"
        .formatted(place, cause, root instanceof NullPointerException ? " must not be null" : "");
  }
}
