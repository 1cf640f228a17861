package io.refcache.usage;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The time that a stopping node gives to a write that keeps failing. It runs from construction. */
final class ShutdownRetries {
  private static final Duration PAUSE = Duration.ofMillis(250);

  private final long began = System.nanoTime();
  private final Duration limit;

  ShutdownRetries(Duration limit) {
    this.limit = limit;
  }

  boolean outOfTime() {
    return System.nanoTime() - began > limit.toNanos();
  }

  /** Pauses before another attempt. False, at once, if there is no time for one. */
  boolean awaitNext() {
    if (outOfTime()) {
      return false;
    }
    LockSupport.parkNanos(PAUSE.toNanos());
    return true;
  }
}
