package io.refcache.coherence;

import io.refcache.model.RefLookup;
import org.jspecify.annotations.Nullable;

/**
 * The cached refs of one session. Safe for concurrent use, and free to forget. After {@code remove}
 * or {@code clear} returns, {@code get} must not give what was put before.
 */
public interface RefEntries {
  @Nullable RefLookup get(String name);

  void put(String name, RefLookup lookup);

  void remove(String name);

  void clear();
}
