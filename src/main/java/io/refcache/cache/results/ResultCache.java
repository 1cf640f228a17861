package io.refcache.cache.results;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cache.CacheMetrics;
import io.refcache.cache.FromMemory;
import io.refcache.cache.SingleFlight;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Computed results, bounded in bytes. Freshness rests on the keys alone (see {@link ResultKey});
 * dropping what depends on a changed ref only frees memory early.
 */
public final class ResultCache<R extends Result> {
  /** Anyone can make up names, so their results get a share of their own. */
  private static final int MISSING_SHARE = 32;

  private final long capacity;
  private final CacheMetrics metrics;
  private final @Nullable SharedResults<R> sharedResults;
  private volatile Generation generation;

  /** A cache that shares nothing with other nodes. */
  public ResultCache(long capacity, MeterRegistry registry) {
    this(capacity, null, registry);
  }

  /** A capacity of 0 turns the cache off. */
  public ResultCache(
      long capacity, @Nullable SharedResults<R> sharedResults, MeterRegistry registry) {
    this.sharedResults = sharedResults;
    this.capacity = capacity;
    this.metrics = new CacheMetrics(registry, "results");
    this.generation = new Generation();
    gauge(registry, "refcache.cache.entries", () -> generation.entries());
    gauge(registry, "refcache.cache.size.bytes", () -> generation.bytes());
    gauge(registry, "refcache.cache.capacity.bytes", () -> capacity);
  }

  /** The result if it is here. Never blocks. Counts a hit, never a miss. */
  public @Nullable R peek(ResultKey key) {
    try {
      R result = generation.regionOf(key).get(key);
      if (result != null) {
        metrics.hit();
      }
      return result;
    } catch (RuntimeException e) {
      metrics.failed(e);
      return null;
    }
  }

  /**
   * The result, from the cache or from {@code loader}. Concurrent misses share one load.
   *
   * @param loader returns null for a result that can be neither kept nor shared
   * @return null only if this call's own loader did
   */
  public @Nullable R get(ResultKey key, Supplier<@Nullable R> loader) {
    if (capacity == 0) {
      return loader.get();
    }
    Generation current = generation;
    var loadedHere = new AtomicBoolean();
    Optional<R> shared =
        current.loads.run(
            key,
            () -> {
              loadedHere.set(true);
              return Optional.ofNullable(peek(key)).or(() -> load(current, key, loader));
            });
    return shared.isPresent() || loadedHere.get() ? shared.orElse(null) : loader.get();
  }

  /**
   * As {@link #get}, but never blocks: null if {@code loader} needs an object that is not cached.
   * For results that take less to compute than a hand-over to a worker does.
   *
   * @param keep false if the result is unlikely to be asked for again
   */
  public @Nullable R getFromMemory(ResultKey key, boolean keep, Supplier<@Nullable R> loader) {
    Generation current = generation;
    R result = capacity == 0 ? null : FromMemory.attempt(loader);
    if (result != null) {
      metrics.miss();
      if (keep) {
        keep(current, key, result);
      }
    }
    return result;
  }

  /** Drops the results that depend on a ref, directly or through other results. */
  public void dropDependentsOf(String name) {
    try {
      generation.main.dropDependentsOf(name);
      generation.missing.dropDependentsOf(name);
    } catch (RuntimeException e) {
      metrics.failed(e);
    }
  }

  /** Drops everything. A load under way is neither kept nor shared with a later request. */
  public void clear() {
    generation = new Generation();
  }

  private Optional<R> load(Generation into, ResultKey key, Supplier<@Nullable R> loader) {
    metrics.miss();
    Optional<R> result =
        metrics.timeLoad(
            () ->
                Optional.ofNullable(
                    sharedResults == null ? loader.get() : sharedResults.get(key, loader)));
    result.ifPresent(loaded -> keep(into, key, loaded));
    return result;
  }

  private void keep(Generation into, ResultKey key, R result) {
    try {
      into.regionOf(key).offer(key, result);
    } catch (RuntimeException e) {
      metrics.failed(e);
    }
  }

  private static void gauge(MeterRegistry registry, String name, Supplier<Number> value) {
    Gauge.builder(name, value).tag("cache", "results").register(registry);
  }

  /** All state, so that one write replaces it. */
  private final class Generation {
    final Region<R> missing = new Region<>(capacity / MISSING_SHARE);
    final Region<R> main = new Region<>(capacity - capacity / MISSING_SHARE);
    final SingleFlight<ResultKey, Optional<R>> loads = new SingleFlight<>();

    Region<R> regionOf(ResultKey key) {
      return key.kind() == ResultKind.MISSING_REFERENCE ? missing : main;
    }

    long entries() {
      return missing.entries() + main.entries();
    }

    long bytes() {
      return missing.bytes() + main.bytes();
    }
  }
}
