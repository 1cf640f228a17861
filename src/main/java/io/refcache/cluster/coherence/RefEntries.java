package io.refcache.cluster.coherence;

import io.refcache.model.RefLookup;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The cached refs of one session. Safe for concurrent use, and free to forget. After {@code remove}
 * or {@code clear} returns, {@code get} must not give what was put before.
 */
public interface RefEntries {
  /** What is cached, and for how much longer. */
  record Entry(RefLookup lookup, Duration timeLeft) {}

  @Nullable RefLookup get(String name);

  /** A ref that exists, or null. Does not count as a use, and does not throw. */
  @Nullable Entry peek(String name);

  void put(String name, RefLookup lookup);

  /**
   * As {@link #put}, for a state that a write has made. It does not throw: the write has landed.
   */
  default void offer(String name, RefLookup written) {
    put(name, written);
  }

  /** Does not count as a use, and does not throw. */
  default boolean contains(String name) {
    return get(name) != null;
  }

  void remove(String name);

  void clear();
}
