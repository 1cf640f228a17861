package io.refcache.cluster.cache.shared;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.redis.RedisLink;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the shared caches of a node have in common. */
public final class SharedTier implements AutoCloseable {
  private final RedisLink redis;
  private final Supplier<@Nullable UUID> generation;
  private final WriteBehind writes;
  private final MeterRegistry meters;

  /**
   * @param generation gives a new one only once this node's own caches hold nothing from before it
   */
  public SharedTier(
      RedisLink redis, Supplier<@Nullable UUID> generation, Duration ttl, MeterRegistry meters) {
    this.redis = redis;
    this.generation = generation;
    this.writes = new WriteBehind(redis, ttl);
    this.meters = meters;
  }

  /** Raise {@code format} whenever the bytes of the values change. */
  public SharedCache cache(String name, int format) {
    return new SharedCache(name, format, redis, generation, writes, meters);
  }

  @Override
  public void close() {
    writes.close();
  }
}
