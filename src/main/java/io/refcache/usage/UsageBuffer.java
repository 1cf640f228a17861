package io.refcache.usage;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.model.usage.Usage;
import io.refcache.model.usage.UsageShare;
import io.refcache.model.usage.UsageSubject;
import io.refcache.support.telemetry.RateLimitedLog;
import io.refcache.usage.redis.CallerBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/**
 * All that this node has counted and the database has not acknowledged: the tallies, and the batch.
 * Refs have room of their own, so that a flood of tables cannot make a ref look idle.
 */
public final class UsageBuffer {
  private static final RateLimitedLog LOG = new RateLimitedLog(UsageBuffer.class);

  /**
   * The batch, valid until the next call of {@link #collect}.
   *
   * @param changed the subjects that this collection added to
   */
  public record Batch(
      UUID writer, long number, Map<UsageSubject, Usage> amounts, Set<UsageSubject> changed) {}

  private final UUID writer = UUID.randomUUID();
  private final StripedCounters tallies;
  private final ByteBudget refRoom;
  private final ByteBudget tableRoom;
  private final CallerBuffer callers;
  private final Counter dropped;

  private long number = 1;
  private boolean refsDropped;
  private Map<UsageSubject, Usage> amounts = new HashMap<>();

  UsageBuffer(long bufferBytes, CallerBuffer callers, MeterRegistry meters) {
    this.tallies = new StripedCounters(bufferBytes / 4, bufferBytes);
    this.refRoom = new ByteBudget(bufferBytes / 4);
    this.tableRoom = new ByteBudget(bufferBytes);
    this.callers = callers;
    this.dropped =
        Counter.builder("refcache.usage.dropped")
            .description("Reads and commits that were not counted, because the buffer was full")
            .register(meters);
  }

  /** Never waits for the batch or for I/O. */
  void count(
      boolean commit, @Nullable String ref, List<ContentKey> keys, @Nullable Requester requester) {
    int withoutRoom = tallies.add(commit, ref, keys, requester);
    if (withoutRoom > 0) {
      drop(withoutRoom);
    }
  }

  /** Moves the tallies into the batch. Only one thread may call this and {@link #acknowledged}. */
  synchronized Batch collect() {
    Set<UsageSubject> changed = new HashSet<>();
    boolean noRoom =
        tallies.drain(
            (subject, tally) -> {
              add(subject, tally.usage(), changed);
              callers.add(subject, tally);
            });
    refsDropped |= noRoom;
    return new Batch(writer, number, Collections.unmodifiableMap(amounts), changed);
  }

  /** Whether the batch lacks uses of refs that found no room. */
  synchronized boolean lacksRefs() {
    return refsDropped;
  }

  /** Begins the next batch. */
  synchronized void acknowledged() {
    number++;
    refsDropped = false;
    amounts = new HashMap<>();
    refRoom.clear();
    tableRoom.clear();
  }

  /** What the batch would hold for {@code subject} after a collection. */
  synchronized UsageShare shareOf(UsageSubject subject) {
    Usage fresh = tallies.peek(subject);
    return new UsageShare(writer, number, amounts.getOrDefault(subject, Usage.NONE).plus(fresh));
  }

  UUID writer() {
    return writer;
  }

  private void add(UsageSubject subject, Usage usage, Set<UsageSubject> changed) {
    ByteBudget budget = subject.kind() == UsageSubject.Kind.REF ? refRoom : tableRoom;
    if (amounts.containsKey(subject) || budget.take(Subjects.weight(subject.name()))) {
      amounts.merge(subject, usage, Usage::plus);
      changed.add(subject);
    } else {
      refsDropped |= subject.kind() == UsageSubject.Kind.REF;
      drop(usage.uses());
    }
  }

  private void drop(long uses) {
    dropped.increment((double) uses);
    LOG.warn(
        "full",
        "Some reads and commits are not counted: refcache.usage.buffer-mb has no room for more"
            + " refs or tables.");
  }
}
