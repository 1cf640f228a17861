package io.refcache.api.serving;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.refcache.cluster.cache.RefCache;
import java.time.Duration;

/**
 * Knows which refs are changing ten times a second or more. A small result at such a tip is seldom
 * asked for again, and keeping it costs the garbage collector more than computing it does.
 */
final class BusyRefs {
  private static final int CHANGES_IN_A_ROW = 10;

  private final Cache<String, Integer> changes =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .expireAfterWrite(Duration.ofMillis(100))
          .maximumSize(1_000)
          .build();

  BusyRefs(RefCache refCache) {
    refCache.onRelease(
        name ->
            changes.asMap().merge(name, 1, (count, one) -> Math.min(count + 1, CHANGES_IN_A_ROW)));
  }

  boolean contains(String name) {
    Integer count = changes.getIfPresent(name);
    return count != null && count == CHANGES_IN_A_ROW;
  }
}
