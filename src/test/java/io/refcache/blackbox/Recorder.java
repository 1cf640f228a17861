package io.refcache.blackbox;

import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** Collects what all clients see. */
final class Recorder {
  /** A request to a ready node that got no answer, or one other than 200, 404 and 409. */
  record Failure(int node, long end, String description) {}

  private final Queue<Read> reads = new ConcurrentLinkedQueue<>();
  private final Queue<Write> writes = new ConcurrentLinkedQueue<>();
  private final Queue<Failure> failures = new ConcurrentLinkedQueue<>();
  private final AtomicLong operations = new AtomicLong();
  private final AtomicLongArray lastCommitStart = new AtomicLongArray(Cluster.SIZE);

  Recorder() {
    for (int node = 0; node < Cluster.SIZE; node++) {
      lastCommitStart.set(node, Long.MIN_VALUE);
    }
  }

  void add(Read read) {
    reads.add(read);
    operations.incrementAndGet();
  }

  void add(Write write) {
    writes.add(write);
    operations.incrementAndGet();
    if (write.kind() == Write.Kind.COMMIT && write.outcome() == Write.Outcome.ACKNOWLEDGED) {
      lastCommitStart.accumulateAndGet(write.node(), write.start(), Math::max);
    }
  }

  void add(Failure failure) {
    failures.add(failure);
  }

  long operations() {
    return operations.get();
  }

  /** Whether the node has acknowledged a commit that was sent after that instant. */
  boolean hasCommittedSince(int node, long instant) {
    return lastCommitStart.get(node) > instant;
  }

  /** Whether a write of each kind that was sent after that instant has been acknowledged. */
  boolean hasEveryKindOfWriteSince(long instant) {
    return writes.stream()
            .filter(
                write -> write.start() > instant && write.outcome() == Write.Outcome.ACKNOWLEDGED)
            .map(Write::kind)
            .distinct()
            .count()
        == Write.Kind.values().length;
  }

  List<Failure> failures() {
    return List.copyOf(failures);
  }

  History history(Map<String, History.Commit> commits, Map<String, String> finalTips) {
    return new History(List.copyOf(reads), List.copyOf(writes), commits, finalTips);
  }
}
