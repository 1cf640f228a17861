package io.refcache.cluster.coherence;

import java.time.Duration;

/** The monotonic clock. */
public interface Scheduler {
  long nanoTime();

  /** Runs {@code task}, which does not block, no sooner than after {@code delay}. */
  void schedule(Duration delay, Runnable task);
}
