package io.refcache.cluster.node;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.store.postgres.Housekeeping;
import io.refcache.store.postgres.Housekeeping.BufferCounts;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The share of blocks that PostgreSQL found in its buffers over the last five minutes. Its own
 * totals run from the server's start, and would hide a recent fall.
 */
final class BufferHitRatio {
  static final Duration SAMPLE_INTERVAL = Duration.ofSeconds(30);
  private static final int SAMPLES = 11;

  private final Housekeeping database;
  private final Deque<BufferCounts> samples = new ArrayDeque<>();
  private volatile double ratio = Double.NaN;

  BufferHitRatio(Housekeeping database, MeterRegistry meters) {
    this.database = database;
    Gauge.builder("refcache.database.buffer.hit.ratio", () -> ratio).register(meters);
  }

  void sample() {
    BufferCounts newest = database.bufferCounts();
    if (!samples.isEmpty() && newest.hits() < samples.getLast().hits()) {
      samples.clear();
    }
    BufferCounts oldest = samples.isEmpty() ? new BufferCounts(0, 0) : samples.getFirst();
    samples.addLast(newest);
    if (samples.size() == SAMPLES) {
      samples.removeFirst();
    }
    double hits = (double) (newest.hits() - oldest.hits());
    ratio = hits / (hits + (double) (newest.reads() - oldest.reads()));
  }
}
