package io.refcache.usage;

import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.usage.UsageGaps;
import io.refcache.support.Timers;
import java.time.Duration;

/** Keeps telling the database that this node counts nothing, so that no ref passes for idle. */
public final class NotCounting {
  private static final Duration INTERVAL = Duration.ofMinutes(1);
  private static final Duration RETRY = Duration.ofSeconds(1);

  private final UsageGaps gaps;
  private final Timers timers = new Timers("refcache-usage");

  public NotCounting(Database database) {
    this.gaps = new UsageGaps(database);
    timers.repeat(Duration.ZERO, RETRY, () -> note() ? INTERVAL : RETRY);
  }

  /** Stops. False if the database may not know how long this node has served. */
  public boolean finish() {
    timers.close();
    return note();
  }

  private boolean note() {
    return gaps.note(UsageGaps.Cause.NOT_COUNTING, INTERVAL.multipliedBy(2));
  }
}
