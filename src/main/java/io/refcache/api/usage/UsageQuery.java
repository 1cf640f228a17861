package io.refcache.api.usage;

import static io.refcache.api.http.ApiException.badRequest;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.api.http.Query;
import io.refcache.settings.Parsers;
import io.refcache.support.MemoryAccount;
import java.time.Duration;
import java.util.Base64;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parameters of rankings. */
final class UsageQuery {
  private static final int MOST_RECORDS = 10_000;
  private static final int BYTES_PER_RECORD = 2048;

  private UsageQuery() {}

  static int limit(Query query, int absent) {
    long limit = query.count("max-records", absent);
    if (limit < 1 || limit > MOST_RECORDS) {
      throw badRequest("The parameter 'max-records' must be from 1 to " + MOST_RECORDS);
    }
    MemoryAccount.current().charge(BYTES_PER_RECORD * limit);
    return (int) limit;
  }

  static Duration idleFor(Query query) {
    String text = query.get("for");
    // The settings' parser reads "30" as seconds, which nobody means here.
    if (text == null || text.matches("[0-9]*")) {
      throw badRequest("The parameter 'for' needs a duration with a unit, such as 30d or 12h");
    }
    try {
      return Parsers.duration(text);
    } catch (IllegalArgumentException e) {
      throw badRequest("The parameter 'for' is not valid: " + e.getMessage());
    }
  }

  static String token(String position) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(position.getBytes(UTF_8));
  }

  /** The position in the request's token, or null if it has none. */
  static <T> @Nullable T position(Query query, Function<String, T> parser) {
    String token = query.get("page-token");
    try {
      return token == null
          ? null
          : parser.apply(new String(Base64.getUrlDecoder().decode(token), UTF_8));
    } catch (RuntimeException e) {
      throw badRequest("The page-token is not one that this route has given out");
    }
  }
}
