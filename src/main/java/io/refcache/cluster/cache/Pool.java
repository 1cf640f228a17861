package io.refcache.cluster.cache;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.refcache.support.telemetry.MissCause;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/** One cache for several kinds of entries, so that how often each is used decides what stays. */
public final class Pool {
  private record Entry(Share<?, ?> share, Object value, int weight) {}

  private final Cache<Object, Entry> entries;
  private final MissHistory evicted;
  private final AtomicLong bytes = new AtomicLong();
  private volatile long capacity;

  public Pool(long capacity) {
    this.capacity = capacity;
    this.evicted = new MissHistory(capacity);
    this.entries =
        Caffeine.newBuilder()
            // Upkeep is brief and skipped while another thread does it; waking a pool costs more.
            .executor(Runnable::run)
            .maximumWeight(capacity)
            .<Object, Entry>weigher((key, entry) -> entry.weight())
            .<Object, Entry>evictionListener(
                (key, entry, cause) -> {
                  evicted.put(requireNonNull(key).hashCode(), MissCause.EVICTION);
                  requireNonNull(entry).share().forget(key, entry.weight());
                })
            .build();
  }

  long bytes() {
    return bytes.get();
  }

  void resize(long newCapacity) {
    if (capacity != newCapacity) {
      capacity = newCapacity;
      entries.policy().eviction().orElseThrow().setMaximum(newCapacity);
    }
  }

  /** One kind of entries. No key may equal one of another kind. */
  public final class Share<K, V> {
    private final ToIntBiFunction<K, V> weigher;
    private final Consumer<K> added;
    private final Consumer<K> removed;
    private final LongAdder count = new LongAdder();
    private final LongAdder ownBytes = new LongAdder();

    /** Both listeners run while the key is locked, so an index that they keep matches the cache. */
    public Share(ToIntBiFunction<K, V> weigher, Consumer<K> added, Consumer<K> removed) {
      this.weigher = weigher;
      this.added = added;
      this.removed = removed;
    }

    @SuppressWarnings("unchecked") // Only this share has such keys.
    public @Nullable V get(K key) {
      Entry entry = entries.getIfPresent(key);
      return entry == null ? null : (V) entry.value();
    }

    public MissCause whyMissing(K key) {
      return evicted.get(key.hashCode());
    }

    public void offer(K key, V value) {
      entries.asMap().computeIfAbsent(key, absent -> admit(key, value));
    }

    public void drop(K key) {
      entries
          .asMap()
          .computeIfPresent(
              key,
              (present, entry) -> {
                forget(key, entry.weight());
                return null;
              });
    }

    public long entries() {
      return count.sum();
    }

    public long bytes() {
      return ownBytes.sum();
    }

    /** Eviction lags behind writers, so an entry that would pass a hard cap is refused. */
    private @Nullable Entry admit(K key, V value) {
      int weight = weigher.applyAsInt(key, value);
      if (bytes.addAndGet(weight) > capacity + capacity / 10) {
        bytes.addAndGet(-weight);
        evicted.put(key.hashCode(), MissCause.EVICTION);
        return null;
      }
      count.increment();
      ownBytes.add(weight);
      added.accept(key);
      return new Entry(this, value, weight);
    }

    @SuppressWarnings("unchecked") // The entry names this share.
    private void forget(Object key, int weight) {
      bytes.addAndGet(-weight);
      count.decrement();
      ownBytes.add(-weight);
      removed.accept((K) key);
    }
  }
}
