package io.refcache.api.access;

import io.refcache.api.http.ApiException;
import io.refcache.settings.Parsers;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks fields of request bodies. */
final class Fields {
  private Fields() {}

  static <T> T required(String field, @Nullable T value) {
    if (value == null) {
      throw ApiException.badRequest("The field '" + field + "' is required");
    }
    return value;
  }

  static Duration duration(String field, String text) {
    try {
      return Parsers.durationWithUnit(text);
    } catch (IllegalArgumentException e) {
      throw ApiException.badRequest("The field '" + field + "': " + e.getMessage());
    }
  }
}
