package io.refcache.cluster.cache.shared;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.model.Hash;
import io.refcache.support.MemoryAccount;
import io.refcache.support.telemetry.RateLimitedLog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Values of one kind in Redis, by name. Whatever goes wrong there is a miss. */
public final class SharedCache {
  private static final RateLimitedLog LOG = new RateLimitedLog(SharedCache.class);

  private final String prefix;
  private final RedisLink redis;
  private final Supplier<@Nullable UUID> generation;
  private final WriteBehind writes;
  private final WriteBehind.Outcomes outcomes;
  private final Counter hits;
  private final Counter misses;
  private final Counter damaged;
  private final Counter unavailable;

  SharedCache(
      String name,
      int format,
      RedisLink redis,
      Supplier<@Nullable UUID> generation,
      WriteBehind writes,
      MeterRegistry meters) {
    this.prefix = redis.key(name + format + ":");
    this.redis = redis;
    this.generation = generation;
    this.writes = writes;
    this.outcomes = WriteBehind.Outcomes.of(name, meters);
    String reads = "refcache.shared.reads";
    this.hits = meters.counter(reads, "cache", name, "outcome", "hit");
    this.misses = meters.counter(reads, "cache", name, "outcome", "miss");
    this.damaged = meters.counter(reads, "cache", name, "outcome", "damaged");
    this.unavailable = meters.counter(reads, "cache", name, "outcome", "unavailable");
  }

  /**
   * Call this before loading, computing or storing what is to be offered. A value from before a
   * cleanup then goes under the old generation's keys, which nobody reads afterwards.
   */
  public Visit begin() {
    return new Visit(generation.get());
  }

  /** Reads and writes under the generation in which it began. Without one it does neither. */
  public final class Visit {
    private final @Nullable UUID began;

    private Visit(@Nullable UUID began) {
      this.began = began;
    }

    /**
     * The values that are there and whole, in a map that the caller may change. Their bytes are
     * charged to the current memory account until they are decoded.
     */
    public <V> Map<Hash, V> findAll(List<Hash> names, BiFunction<Hash, byte[], V> decoder) {
      Map<Hash, V> found = new HashMap<>();
      int[] answered = {0};
      if (began != null && !redis.isDown()) {
        new ValueReader(
                redis,
                this::key,
                (name, value) -> {
                  answered[0]++;
                  V decoded = decode(name, value, decoder);
                  if (decoded != null) {
                    found.put(name, decoded);
                  }
                })
            .read(names);
      }
      unavailable.increment(names.size() - answered[0]);
      return found;
    }

    /** Writes later, if at all. {@code heapBytes} is what {@code content} keeps alive till then. */
    public void offer(Hash name, int heapBytes, Supplier<byte[]> content) {
      if (began != null) {
        writes.offer(key(name), heapBytes, content, outcomes);
      }
    }

    private <V> @Nullable V decode(Hash name, byte[] value, BiFunction<Hash, byte[], V> decoder) {
      try {
        if (value.length == 0) {
          misses.increment();
          return null;
        }
        V decoded = decoder.apply(name, Checksums.verify(key(name), value));
        hits.increment();
        return decoded;
      } catch (RuntimeException e) {
        if (MemoryAccount.isRefusal(e)) {
          throw e;
        }
        damaged.increment();
        LOG.warn("damaged", "Ignoring " + key(name) + " in Redis: " + e.getMessage());
        return null;
      }
    }

    private String key(Hash name) {
      return prefix + began + ":" + name;
    }
  }
}
