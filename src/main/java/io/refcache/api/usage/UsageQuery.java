package io.refcache.api.usage;

import static io.refcache.api.http.ApiException.badRequest;

import io.refcache.api.http.Paging;
import io.refcache.api.http.Query;
import io.refcache.settings.Parsers;
import io.refcache.support.MemoryAccount;
import java.time.Duration;

/** The parameters of rankings. */
final class UsageQuery {
  private static final int MOST_RECORDS = 10_000;
  private static final int BYTES_PER_RECORD = 2048;

  private UsageQuery() {}

  static int limit(Query query, int absent) {
    int limit = Paging.size(query, absent, MOST_RECORDS);
    MemoryAccount.current().charge((long) BYTES_PER_RECORD * limit);
    return limit;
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
}
