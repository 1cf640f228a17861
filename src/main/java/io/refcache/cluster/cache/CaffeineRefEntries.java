package io.refcache.cluster.cache;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.github.benmanes.caffeine.cache.Ticker;
import io.refcache.cluster.coherence.RefEntries;
import io.refcache.model.RefLookup;
import java.time.Duration;
import java.util.Iterator;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.EntriesResponse.Entry;

/**
 * The refs and shared values of one session. Missing names have a cache of their own, so that a
 * flood of them pushes out no live ref. TTLs count from the load.
 */
final class CaffeineRefEntries implements RefEntries {
  /** A cache node, a name, a ref and a hash, without the characters of the name. */
  private static final int ENTRY_BYTES = 280;

  private final Cache<String, RefLookup> found;
  private final Cache<String, RefLookup> missing;
  private final RefCacheFactory factory;

  CaffeineRefEntries(
      Cache<String, RefLookup> found, Cache<String, RefLookup> missing, RefCacheFactory factory) {
    this.found = found;
    this.missing = missing;
    this.factory = factory;
  }

  /** {@code gone} hears of each name that expires or is evicted. */
  static <V> Cache<String, V> newCache(
      long bytes, Duration ttl, Ticker ticker, BiConsumer<String, RemovalCause> gone) {
    // Eviction runs on the thread that inserts, so inserts cannot outrun it.
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .<String, V>evictionListener(
            (name, value, cause) -> gone.accept(requireNonNull(name), cause))
        .ticker(ticker)
        .expireAfterWrite(ttl)
        .maximumWeight(bytes)
        .<String, V>weigher(
            (name, value) ->
                ENTRY_BYTES
                    + 2 * name.length()
                    + (value instanceof RefLookup.Value shared ? shared.text().length() : 0))
        .build();
  }

  @Override
  public @Nullable RefLookup get(String name) {
    RefLookup lookup = found.getIfPresent(name);
    return lookup != null ? lookup : missing.getIfPresent(name);
  }

  @Override
  public @Nullable Entry peek(String name) {
    try {
      var entry = found.policy().getEntryIfPresentQuietly(name);
      return entry == null ? null : new Entry(entry.getValue(), entry.expiresAfter());
    } catch (RuntimeException e) {
      factory.metrics().failed(e);
      return null;
    }
  }

  @Override
  public void put(String name, RefLookup lookup) {
    boolean exists = !(lookup instanceof RefLookup.Missing);
    (exists ? missing : found).invalidate(name);
    factory.cached(name);
    (exists ? found : missing).put(name, lookup);
  }

  @Override
  public void offer(String name, RefLookup written) {
    try {
      factory.saw(name, written.toOptional());
      put(name, written);
    } catch (RuntimeException e) {
      factory.metrics().failed(e);
    }
  }

  @Override
  public boolean contains(String name) {
    try {
      return found.asMap().containsKey(name) || missing.asMap().containsKey(name);
    } catch (RuntimeException e) {
      factory.metrics().failed(e);
      return false;
    }
  }

  @Override
  public void remove(String name) {
    RefLookup last = found.asMap().remove(name);
    missing.invalidate(name);
    factory.dropped(name, last);
  }

  @Override
  public void clear() {
    found.asMap().keySet().forEach(this::remove);
    missing.invalidateAll();
  }

  /** All names, without counting as a use of them. Tolerates changes while it runs. */
  Iterator<String> names(boolean existing) {
    return (existing ? found : missing).asMap().keySet().iterator();
  }

  /** An existing ref, without counting as a use of it. */
  @Nullable RefLookup peekQuietly(String name) {
    return found.policy().getIfPresentQuietly(name);
  }

  /** Has the expired entries removed, which says why they are gone. */
  void cleanUp() {
    found.cleanUp();
    missing.cleanUp();
  }

  Cache<String, RefLookup> found() {
    return found;
  }

  long size() {
    return found.estimatedSize() + missing.estimatedSize();
  }

  long bytes() {
    return CacheMetrics.weight(found) + CacheMetrics.weight(missing);
  }
}
