package io.refcache.cluster.cache.results;

import io.refcache.cluster.cache.Pool;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Results in a pool, with an index from refs to the results that follow them. */
final class Region<R extends Result> {
  final Pool.Share<ResultKey, R> results;
  private final Map<String, Set<ResultKey>> byRef = new ConcurrentHashMap<>();
  private final Set<ResultKey> byRefSet = ConcurrentHashMap.newKeySet();

  Region(Pool pool) {
    results =
        pool
        .new Share<ResultKey, R>(
            (key, result) -> key.heapBytes() + result.heapBytes(), this::index, this::forget);
  }

  void dropDependentsOf(String name) {
    byRef.getOrDefault(name, Set.of()).forEach(results::drop);
    byRefSet.forEach(results::drop);
  }

  private void index(ResultKey key) {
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
  }

  private void forget(ResultKey key) {
    if (key.kind().followsRefSet()) {
      byRefSet.remove(key);
    } else if (key.kind().followsRefs()) {
      for (RefState ref : key.refs()) {
        byRef.computeIfPresent(
            ref.name(), (name, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
      }
    }
  }
}
