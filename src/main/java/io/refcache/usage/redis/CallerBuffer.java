package io.refcache.usage.redis;

import io.refcache.model.usage.UsageSubject;
import io.refcache.support.telemetry.RateLimitedLog;
import io.refcache.usage.ByteBudget;
import io.refcache.usage.Requester;
import io.refcache.usage.StripedCounters;
import io.refcache.usage.Subjects;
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
public final class CallerBuffer {
  private static final RateLimitedLog LOG = new RateLimitedLog(CallerBuffer.class);

  /** Well within the life of a receipt. */
  private static final Duration REPEAT_FOR = Duration.ofMinutes(1);

  /**
   * One subject's requests by caller.
   *
   * @param stamp as {@code millis}, but it rises from each batch to the next whatever the clock
   *     does
   */
  public record Batch(
      UsageSubject subject, long millis, long stamp, Map<Requester, Long> requests) {}

  /** Shared by {@link #next} and {@link #failed}. */
  private final ByteBudget budget;

  private Map<UsageSubject, Map<Requester, Long>> next = new HashMap<>();
  private long lastStamp;

  /** A lock of its own, so that adding never waits for Redis. */
  private final Object sending = new Object();

  private List<Batch> failed = new ArrayList<>();

  public CallerBuffer(long bufferBytes) {
    this.budget = new ByteBudget(bufferBytes);
  }

  public static void warnOfFullBuffer() {
    LOG.warn("full", "Some callers are not recorded: refcache.usage.buffer-mb is full.");
  }

  public synchronized void add(UsageSubject subject, StripedCounters.Tally tally) {
    tally.forEachCaller(
        (requester, uses) -> {
          if (next.getOrDefault(subject, Map.of()).containsKey(requester)
              || reserve(subject, requester)) {
            next.computeIfAbsent(subject, key -> new HashMap<>()).merge(requester, uses, Long::sum);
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
  public boolean write(long nowMillis, UnaryOperator<List<Batch>> send) {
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
    Map<UsageSubject, Map<Requester, Long>> ready = next;
    next = new HashMap<>();
    for (Batch batch : failed) {
      Map<Requester, Long> heldBack = ready.remove(batch.subject());
      if (heldBack != null) {
        next.put(batch.subject(), heldBack);
      }
    }
    return ready.entrySet().stream()
        .map(entry -> new Batch(entry.getKey(), nowMillis, lastStamp, entry.getValue()))
        .toList();
  }

  private synchronized void recountRoom() {
    budget.clear();
    next.forEach(this::occupy);
    failed.forEach(batch -> occupy(batch.subject(), batch.requests()));
  }

  private void occupy(UsageSubject subject, Map<Requester, Long> requests) {
    requests.keySet().forEach(requester -> reserve(subject, requester));
  }

  private boolean reserve(UsageSubject subject, Requester requester) {
    return budget.take(Subjects.weight(subject.name()) + requester.weight());
  }
}
