package io.refcache.cluster.cache.results;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A share of the result cache's memory, with an index from refs to the results that follow them.
 */
final class Region<R extends Result> {
  private final Cache<ResultKey, R> results;
  private final long hardCap;
  private final AtomicLong bytes = new AtomicLong();
  private final Map<String, Set<ResultKey>> byRef = new ConcurrentHashMap<>();
  private final Set<ResultKey> byRefSet = ConcurrentHashMap.newKeySet();

  Region(long capacity) {
    hardCap = capacity + capacity / 10;
    results =
        Caffeine.newBuilder()
            // Upkeep is brief and skipped while another thread does it; waking a pool costs more.
            .executor(Runnable::run)
            .maximumWeight(capacity)
            .<ResultKey, R>weigher(Region::weight)
            .<ResultKey, R>evictionListener(
                (key, result, cause) -> forget(requireNonNull(key), requireNonNull(result)))
            .build();
  }

  @Nullable R get(ResultKey key) {
    return results.getIfPresent(key);
  }

  /** Eviction lags behind writers, so a result that would pass the hard cap is refused. */
  void offer(ResultKey key, R result) {
    results.asMap().computeIfAbsent(key, absent -> admit(key, result) ? result : null);
  }

  void dropDependentsOf(String name) {
    byRef.getOrDefault(name, Set.of()).forEach(this::drop);
    byRefSet.forEach(this::drop);
  }

  long entries() {
    return results.estimatedSize();
  }

  long bytes() {
    return bytes.get();
  }

  private void drop(ResultKey key) {
    results
        .asMap()
        .computeIfPresent(
            key,
            (present, result) -> {
              forget(key, result);
              return null;
            });
  }

  // Both admit and forget run while Caffeine locks the key, so the index matches the cache.
  private boolean admit(ResultKey key, R result) {
    int weight = weight(key, result);
    if (bytes.addAndGet(weight) > hardCap) {
      bytes.addAndGet(-weight);
      return false;
    }
    if (key.kind().followsRefSet()) {
      byRefSet.add(key);
    } else if (key.kind().followsRefs()) {
      for (RefState ref : key.refs()) {
        byRef.compute(
            ref.name(),
            (name, present) -> {
              Set<ResultKey> keys = present == null ? ConcurrentHashMap.newKeySet(1) : present;
              keys.add(key);
              return keys;
            });
      }
    }
    return true;
  }

  private void forget(ResultKey key, R result) {
    bytes.addAndGet(-weight(key, result));
    if (key.kind().followsRefSet()) {
      byRefSet.remove(key);
    } else if (key.kind().followsRefs()) {
      for (RefState ref : key.refs()) {
        byRef.computeIfPresent(
            ref.name(), (name, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
      }
    }
  }

  private static int weight(ResultKey key, Result result) {
    return key.heapBytes() + result.heapBytes();
  }
}
