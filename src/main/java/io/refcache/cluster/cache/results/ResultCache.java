package io.refcache.cluster.cache.results;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.cache.CacheBudget;
import io.refcache.cluster.cache.CacheMetrics;
import io.refcache.cluster.cache.MissHistory;
import io.refcache.cluster.cache.Pool;
import io.refcache.cluster.cache.SingleFlight;
import io.refcache.support.NonBlocking;
import io.refcache.support.telemetry.MissCause;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computed results, bounded in bytes. Freshness rests on the keys alone (see {@link ResultKey});
 * dropping what depends on a changed ref only frees memory early.
 */
public final class ResultCache<R extends Result> {

  private final CacheBudget budget;
  private final boolean off;
  private final CacheMetrics metrics;
  private final @Nullable SharedResults<R> sharedResults;
  private volatile Generation generation;

  /** A cache that shares nothing with other nodes. */
  public ResultCache(long capacity, MeterRegistry registry) {
    this(new CacheBudget(capacity), null, registry);
  }

  @SuppressWarnings("NullAway.Init") // The budget calls back at once.
  public ResultCache(
      CacheBudget budget, @Nullable SharedResults<R> sharedResults, MeterRegistry registry) {
    this.sharedResults = sharedResults;
    this.budget = budget;
    this.off = budget.capacity() == 0;
    this.metrics = new CacheMetrics(registry, "results");
    budget.usePool(pool -> generation = new Generation(pool));
    budget.watch(
        metrics,
        () -> generation.sum(Pool.Share::entries),
        () -> generation.sum(Pool.Share::bytes));
  }

  public long capacity() {
    return budget.capacity();
  }

  /** The result if it is here. Never blocks. Counts a hit, never a miss. */
  public @Nullable R peek(ResultKey key) {
    try {
      R result = generation.shareOf(key).get(key);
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
    if (off) {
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
    Optional<Computed<R>> computed = off ? Optional.empty() : NonBlocking.attempt(loader);
    if (computed.isPresent()) {
      metrics.miss(MissCause.FIRST_USE);
      if (keep) {
        keep(current, key, computed.get());
      }
    }
    return computed;
  }

  /** Tells a first use from a read that a commit has outdated. Only for statistics. */
  public MissCause whyComputed(ResultKey key) {
    return off ? MissCause.UNCACHED : generation.computed.get(key.hashWithoutCommits());
  }

  public void noteComputed(ResultKey key) {
    generation.computed.put(key.hashWithoutCommits(), MissCause.COMMIT);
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
    budget.flush();
  }

  private Computed<R> load(Generation into, ResultKey key, Supplier<Computed<R>> loader) {
    metrics.miss(into.shareOf(key).whyMissing(key));
    Computed<R> computed =
        metrics.timeLoad(
            () -> sharedResults == null ? loader.get() : sharedResults.get(key, loader));
    keep(into, key, computed);
    return computed;
  }

  private void keep(Generation into, ResultKey key, Computed<R> computed) {
    try {
      if (computed instanceof Computed.Complete<R> complete) {
        into.shareOf(key).offer(key, complete.result());
      }
    } catch (RuntimeException e) {
      metrics.failed(e);
    }
  }

  /** All state, so that one write replaces it. */
  private final class Generation {
    final Region<R> missing = new Region<>(new Pool(budget.missingAnswerBytes()));
    final Region<R> main;
    final MissHistory computed = new MissHistory(Math.min(budget.capacity(), 64 << 20));
    final SingleFlight<ResultKey, Computed<R>> loads = new SingleFlight<>();

    Generation(Pool pool) {
      main = new Region<>(pool);
    }

    Pool.Share<ResultKey, R> shareOf(ResultKey key) {
      return (key.kind().equals(ResultKind.MISSING_REF) ? missing : main).results;
    }

    long sum(ToLongFunction<Pool.Share<ResultKey, R>> measure) {
      return measure.applyAsLong(missing.results) + measure.applyAsLong(main.results);
    }
  }
}
