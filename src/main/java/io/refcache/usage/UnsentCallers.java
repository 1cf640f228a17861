package io.refcache.usage;

import io.refcache.logging.RateLimitedLog;
import io.refcache.model.UsageSubject;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The callers that Redis has not acknowledged: a batch that failed, if any, and the next one. */
final class UnsentCallers {
  private static final RateLimitedLog LOG = new RateLimitedLog(UnsentCallers.class);

  /** Bounded, or one key that Redis always refuses would hold up all later batches. */
  private static final Duration REPEAT_FOR = Duration.ofMinutes(1);

  /**
   * Requests by subject and caller.
   *
   * @param stamp as {@code millis}, but it rises from each batch to the next whatever the clock
   *     does
   */
  record Batch(long millis, long stamp, Map<UsageSubject, Map<Visitor, Long>> requests) {}

  private final Room room;
  private Map<UsageSubject, Map<Visitor, Long>> next = new HashMap<>();
  private long lastStamp;

  /** A lock of its own, so that adding never waits for Redis. */
  private final Object sending = new Object();

  private @Nullable Batch failed;

  UnsentCallers(long bufferBytes) {
    this.room = new Room(bufferBytes);
  }

  synchronized void add(UsageSubject subject, Tallies.Tally tally) {
    tally.forEachCaller(
        (visitor, uses) -> {
          if (next.getOrDefault(subject, Map.of()).containsKey(visitor)
              || room.take(Subjects.weight(subject.name()) + visitor.weight())) {
            next.computeIfAbsent(subject, key -> new HashMap<>()).merge(visitor, uses, Long::sum);
          } else {
            LOG.warn("full", "Some callers are not recorded: refcache.usage.buffer-mb is full.");
          }
        });
  }

  /**
   * False if something is left to write.
   *
   * @param send says whether all of a batch arrived. It may get a batch again, unchanged.
   */
  boolean write(long nowMillis, Predicate<Batch> send) {
    synchronized (sending) {
      if (failed != null && Math.abs(nowMillis - failed.millis()) >= REPEAT_FOR.toMillis()) {
        LOG.warn("expired", "Some callers are not recorded: Redis did not take them for a minute.");
      } else if (failed != null && !send.test(failed)) {
        return false;
      }
      Batch batch = take(nowMillis);
      failed = send.test(batch) ? null : batch;
      return failed == null;
    }
  }

  private synchronized Batch take(long nowMillis) {
    lastStamp = Math.max(lastStamp + 1, nowMillis);
    var batch = new Batch(nowMillis, lastStamp, next);
    next = new HashMap<>();
    room.clear();
    return batch;
  }
}
