package io.refcache.cluster.cache.results;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.cache.CacheMetrics;
import io.refcache.cluster.cache.SingleFlight;
import io.refcache.support.NonBlocking;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computed results, bounded in bytes. Freshness rests on the keys alone (see {@link ResultKey});
 * dropping what depends on a changed ref only frees memory early.
 */
public final class ResultCache<R extends Result> {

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
    metrics.watch(
        () -> generation.sum(Region::entries), () -> generation.sum(Region::bytes), capacity);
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
   * The result, from the cache or from {@code loader}. Concurrent misses share one load, if its
   * result is complete.
   */
  public Computed<R> get(ResultKey key, Supplier<Computed<R>> loader) {
    if (capacity == 0) {
      return loader.get();
    }
    Generation current = generation;
    return current.loads.run(
        key,
        () -> {
          R cached = peek(key);
          return cached == null ? load(current, key, loader) : new Computed.Complete<>(cached);
        },
        shared -> shared instanceof Computed.Complete);
  }

  /**
   * As {@link #get}, but never blocks: empty if {@code loader} would have to. For results that take
   * less to compute than a hand-over to a worker does.
   *
   * @param keep false if the result is unlikely to be asked for again
   */
  public Optional<Computed<R>> getFromMemory(
      ResultKey key, boolean keep, Supplier<Computed<R>> loader) {
    Generation current = generation;
    Optional<Computed<R>> computed = capacity == 0 ? Optional.empty() : NonBlocking.attempt(loader);
    if (computed.isPresent()) {
      metrics.miss();
      if (keep) {
        keep(current, key, computed.get());
      }
    }
    return computed;
  }

  /** Keeps a result that the caller has at hand. */
  void put(ResultKey key, R result) {
    keep(generation, key, new Computed.Complete<>(result));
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

  private Computed<R> load(Generation into, ResultKey key, Supplier<Computed<R>> loader) {
    metrics.miss();
    Computed<R> computed =
        metrics.timeLoad(
            () -> sharedResults == null ? loader.get() : sharedResults.get(key, loader));
    keep(into, key, computed);
    return computed;
  }

  private void keep(Generation into, ResultKey key, Computed<R> computed) {
    try {
      if (computed instanceof Computed.Complete<R> complete) {
        into.regionOf(key).offer(key, complete.result());
      }
    } catch (RuntimeException e) {
      metrics.failed(e);
    }
  }

  /** All state, so that one write replaces it. */
  private final class Generation {
    final Region<R> missing = new Region<>(capacity / MISSING_SHARE);
    final Region<R> main = new Region<>(capacity - capacity / MISSING_SHARE);
    final SingleFlight<ResultKey, Computed<R>> loads = new SingleFlight<>();

    Region<R> regionOf(ResultKey key) {
      return key.kind().equals(ResultKind.MISSING_REF) ? missing : main;
    }

    long sum(ToLongFunction<Region<R>> measure) {
      return measure.applyAsLong(missing) + measure.applyAsLong(main);
    }
  }
}
