package io.refcache.usage;

import io.refcache.logging.RateLimitedLog;
import io.refcache.model.UsageSubject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The callers that Redis has not acknowledged. A subject's batch that failed holds back that
 * subject's next one, and no other.
 */
final class UnsentCallers {
  private static final RateLimitedLog LOG = new RateLimitedLog(UnsentCallers.class);

  /** Well within the life of a receipt. */
  private static final Duration REPEAT_FOR = Duration.ofMinutes(1);

  /**
   * One subject's requests by caller.
   *
   * @param stamp as {@code millis}, but it rises from each batch to the next whatever the clock
   *     does
   */
  record Batch(UsageSubject subject, long millis, long stamp, Map<Visitor, Long> requests) {}

  /** Shared by {@link #next} and {@link #failed}. */
  private final Room room;

  private Map<UsageSubject, Map<Visitor, Long>> next = new HashMap<>();
  private long lastStamp;

  /** A lock of its own, so that adding never waits for Redis. */
  private final Object sending = new Object();

  private List<Batch> failed = new ArrayList<>();

  UnsentCallers(long bufferBytes) {
    this.room = new Room(bufferBytes);
  }

  static void warnOfFullBuffer() {
    LOG.warn("full", "Some callers are not recorded: refcache.usage.buffer-mb is full.");
  }

  synchronized void add(UsageSubject subject, Tallies.Tally tally) {
    tally.forEachCaller(
        (visitor, uses) -> {
          if (next.getOrDefault(subject, Map.of()).containsKey(visitor)
              || takeRoom(subject, visitor)) {
            next.computeIfAbsent(subject, key -> new HashMap<>()).merge(visitor, uses, Long::sum);
          } else {
            warnOfFullBuffer();
          }
        });
  }

  /**
   * False if something failed.
   *
   * @param send returns the batches that may not have arrived. It gets those again, unchanged.
   */
  boolean write(long nowMillis, UnaryOperator<List<Batch>> send) {
    synchronized (sending) {
      if (failed.removeIf(batch -> Math.abs(nowMillis - batch.millis()) >= REPEAT_FOR.toMillis())) {
        LOG.warn("expired", "Some callers are not recorded: Redis did not take them for a minute.");
      }
      failed = new ArrayList<>(send.apply(failed));
      failed.addAll(send.apply(take(nowMillis)));
      recountRoom();
      return failed.isEmpty();
    }
  }

  private synchronized List<Batch> take(long nowMillis) {
    lastStamp = Math.max(lastStamp + 1, nowMillis);
    Map<UsageSubject, Map<Visitor, Long>> ready = next;
    next = new HashMap<>();
    for (Batch batch : failed) {
      Map<Visitor, Long> heldBack = ready.remove(batch.subject());
      if (heldBack != null) {
        next.put(batch.subject(), heldBack);
      }
    }
    return ready.entrySet().stream()
        .map(entry -> new Batch(entry.getKey(), nowMillis, lastStamp, entry.getValue()))
        .toList();
  }

  private synchronized void recountRoom() {
    room.clear();
    next.forEach(this::occupy);
    failed.forEach(batch -> occupy(batch.subject(), batch.requests()));
  }

  private void occupy(UsageSubject subject, Map<Visitor, Long> requests) {
    requests.keySet().forEach(visitor -> takeRoom(subject, visitor));
  }

  private boolean takeRoom(UsageSubject subject, Visitor visitor) {
    return room.take(Subjects.weight(subject.name()) + visitor.weight());
  }
}
