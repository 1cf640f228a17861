package io.refcache.cluster.cache;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.refcache.support.telemetry.MissCause;
import io.refcache.support.telemetry.MissTrail;
import io.refcache.support.telemetry.RateLimitedLog;
import java.util.function.Supplier;

/** The metrics that every cache has, under one label. */
public final class CacheMetrics {
  private static final RateLimitedLog LOG = new RateLimitedLog(CacheMetrics.class);

  private final MeterRegistry meters;
  private final String cache;
  private final Counter hits;
  private final Counter misses;
  private final Counter errors;
  private final Timer loads;

  public CacheMetrics(MeterRegistry meters, String cache) {
    this.meters = meters;
    this.cache = cache;
    this.hits = meters.counter("refcache.cache.hits", "cache", cache);
    this.misses = meters.counter("refcache.cache.misses", "cache", cache);
    this.errors = meters.counter("refcache.cache.errors", "cache", cache);
    this.loads = meters.timer("refcache.cache.load", "cache", cache);
  }

  public void hit() {
    hits.increment();
  }

  public void miss(MissCause cause) {
    misses.increment();
    MissTrail.current().missed(cause);
  }

  public <T> T timeLoad(Supplier<T> load) {
    return requireNonNull(loads.record(load));
  }

  /** Reports a fault of the cache itself, which the caller then bypasses. */
  public void failed(RuntimeException fault) {
    errors.increment();
    LOG.warn(cache, "The cache of " + cache + " failed, and is bypassed: " + fault);
  }

  /** Publishes the size of a cache that weighs its entries in bytes. */
  void watch(Supplier<Number> entries, Supplier<Number> bytes, Supplier<Number> capacity) {
    gauge("refcache.cache.entries", entries);
    gauge("refcache.cache.size.bytes", bytes);
    gauge("refcache.cache.capacity.bytes", capacity);
  }

  static long weight(Cache<?, ?> entries) {
    return entries.policy().eviction().map(policy -> policy.weightedSize().orElse(0)).orElse(0L);
  }

  private void gauge(String name, Supplier<Number> value) {
    Gauge.builder(name, value).tag("cache", cache).register(meters);
  }
}
