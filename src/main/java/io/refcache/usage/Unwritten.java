package io.refcache.usage;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.logging.RateLimitedLog;
import io.refcache.model.Usage;
import io.refcache.model.UsageShare;
import io.refcache.model.UsageSubject;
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
final class Unwritten {
  private static final RateLimitedLog LOG = new RateLimitedLog(Unwritten.class);

  /**
   * The batch, valid until the next call of {@link #collect}.
   *
   * @param changed the subjects that this collection added to
   */
  record Batch(
      UUID writer, long number, Map<UsageSubject, Usage> amounts, Set<UsageSubject> changed) {}

  private final UUID writer = UUID.randomUUID();
  private final long tableRoom;
  private final long refRoom;
  private final Tallies<String> refs;
  private final Tallies<ContentKey> tables;
  private final Counter dropped;

  private long number = 1;
  private Map<UsageSubject, Usage> amounts = new HashMap<>();
  private long refBytes;
  private long tableBytes;

  Unwritten(long bufferBytes, MeterRegistry meters) {
    this.tableRoom = bufferBytes;
    this.refRoom = bufferBytes / 4;
    this.refs = new Tallies<>(refRoom, Subjects::weight);
    this.tables = new Tallies<>(tableRoom, Subjects::weight);
    this.dropped =
        Counter.builder("refcache.usage.dropped")
            .description("Reads and commits that were not counted, because the buffer was full")
            .register(meters);
  }

  /** Never waits for the batch or for I/O. */
  void count(boolean commit, @Nullable String ref, List<ContentKey> keys) {
    long now = System.currentTimeMillis();
    if (ref != null && !refs.add(ref, commit, now)) {
      drop(1);
    }
    for (ContentKey key : keys) {
      if (!tables.add(key, commit, now)) {
        drop(1);
      }
    }
  }

  /** Moves the tallies into the batch. Only one thread may call this and {@link #acknowledged}. */
  synchronized Batch collect() {
    Set<UsageSubject> changed = new HashSet<>();
    refs.drain((name, usage) -> add(UsageSubject.ref(name), usage, changed));
    tables.drain((key, usage) -> add(Subjects.table(key), usage, changed));
    return new Batch(writer, number, Collections.unmodifiableMap(amounts), changed);
  }

  /** Begins the next batch. */
  synchronized void acknowledged() {
    number++;
    amounts = new HashMap<>();
    refBytes = 0;
    tableBytes = 0;
  }

  /** What the batch would hold for {@code subject} after a collection. */
  synchronized UsageShare shareOf(UsageSubject subject) {
    Usage fresh =
        subject.kind() == UsageSubject.Kind.REF
            ? refs.peek(subject.name())
            : tables.peek(ContentKey.fromPathString(subject.name()));
    return new UsageShare(writer, number, amounts.getOrDefault(subject, Usage.NONE).plus(fresh));
  }

  UUID writer() {
    return writer;
  }

  private void add(UsageSubject subject, Usage usage, Set<UsageSubject> changed) {
    if (amounts.containsKey(subject) || reserve(subject)) {
      amounts.merge(subject, usage, Usage::plus);
      changed.add(subject);
    } else {
      drop(usage.uses());
    }
  }

  private boolean reserve(UsageSubject subject) {
    int weight = Subjects.weight(subject.name());
    if (subject.kind() == UsageSubject.Kind.REF) {
      refBytes += weight;
      return refBytes <= refRoom;
    }
    tableBytes += weight;
    return tableBytes <= tableRoom;
  }

  private void drop(long uses) {
    dropped.increment((double) uses);
    LOG.warn(
        "full",
        "Some reads and commits are not counted: refcache.usage.buffer-mb has no room for more"
            + " refs or tables.");
  }
}
