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

  /** Requests by subject and caller. {@code millis} rises from each batch to the next. */
  record Batch(long millis, Map<UsageSubject, Map<Visitor, Long>> requests) {}

  private final Room room;
  private Map<UsageSubject, Map<Visitor, Long>> next = new HashMap<>();
  private long lastMillis;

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

  /** {@code send} says whether all of a batch arrived. It may get a batch again, unchanged. */
  void write(long nowMillis, Predicate<Batch> send) {
    synchronized (sending) {
      boolean repeat = failed != null && nowMillis - failed.millis() < REPEAT_FOR.toMillis();
      if (repeat && !send.test(failed)) {
        return;
      }
      Batch batch = take(nowMillis);
      failed = send.test(batch) ? null : batch;
    }
  }

  private synchronized Batch take(long nowMillis) {
    lastMillis = Math.max(lastMillis + 1, nowMillis);
    var batch = new Batch(lastMillis, next);
    next = new HashMap<>();
    room.clear();
    return batch;
  }
}
