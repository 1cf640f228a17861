package io.refcache.cache;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;

/** Lets concurrent callers with one key share one load, and its failure. */
public final class SingleFlight<K, V> {
  private final ConcurrentMap<K, CompletableFuture<V>> flights = new ConcurrentHashMap<>();

  /** Shares a load under way. Only for values that cannot change under their key. */
  public V run(K key, Supplier<V> load) {
    var mine = new CompletableFuture<V>();
    CompletableFuture<V> other = flights.putIfAbsent(key, mine);
    if (other != null) {
      try {
        return other.join();
      } catch (CompletionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
    }
    try {
      V value = load.get();
      flights.remove(key);
      mine.complete(value);
      return value;
    } catch (RuntimeException | Error e) {
      flights.remove(key);
      mine.completeExceptionally(e);
      throw e;
    }
  }

  /**
   * Shares only a load that starts after this call does, so its value is no older than the call. It
   * waits out the one under way, whose value it does not use.
   */
  V runFresh(K key, Supplier<V> load) {
    CompletableFuture<V> earlier = flights.get(key);
    if (earlier != null) {
      earlier.handle((value, failure) -> true).join();
    }
    return run(key, load);
  }
}
