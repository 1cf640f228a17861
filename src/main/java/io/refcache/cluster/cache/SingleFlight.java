package io.refcache.cluster.cache;

import io.refcache.support.MemoryAccount;
import io.refcache.support.NonBlocking;
import io.refcache.support.telemetry.MissTrail;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent callers with one key share one load, and its failure. A load that has taken long
 * may be stuck, so later callers start another.
 */
public final class SingleFlight<K, V> {
  public static final Duration MAX_WAIT = Duration.ofSeconds(1);

  private static final class Flight<V> {
    final CompletableFuture<V> result = new CompletableFuture<>();
    final MissTrail misses = new MissTrail();
    final long overdueAt = System.nanoTime() + MAX_WAIT.toNanos();

    long nanosLeft() {
      return overdueAt - System.nanoTime();
    }
  }

  private final ConcurrentMap<K, Flight<V>> flights = new ConcurrentHashMap<>();

  /** Shares a load under way. Only for values that cannot change under their key. */
  public V run(K key, Supplier<V> load) {
    return run(key, load, value -> true);
  }

  /** The same, but a caller to whom another's value is not {@code usable} loads its own. */
  public V run(K key, Supplier<V> load, Predicate<V> usable) {
    return run(key, load, usable, null);
  }

  /**
   * Shares only a load that starts after this call does, so its value is no older than the call. It
   * waits for the one under way, whose value it does not use, until that is overdue.
   */
  V runFresh(K key, Supplier<V> load) {
    NonBlocking.beforeBlocking();
    Flight<V> earlier = flights.get(key);
    if (earlier != null) {
      earlier
          .result
          .handle((value, failure) -> true)
          .completeOnTimeout(false, earlier.nanosLeft(), TimeUnit.NANOSECONDS)
          .join();
    }
    return run(key, load, value -> true, earlier);
  }

  private V run(K key, Supplier<V> load, Predicate<V> usable, @Nullable Flight<V> tooOld) {
    NonBlocking.beforeBlocking();
    var mine = new Flight<V>();
    Flight<V> shared =
        flights.merge(
            key, mine, (other, own) -> other == tooOld || other.nanosLeft() <= 0 ? own : other);
    if (shared != mine) {
      try {
        V value = shared.result.join();
        if (usable.test(value)) {
          return value;
        }
      } catch (CompletionException | CancellationException e) {
        RuntimeException failure =
            e instanceof CompletionException && e.getCause() instanceof RuntimeException cause
                ? cause
                : e;
        if (!MemoryAccount.isRefusal(failure)) {
          throw failure;
        }
      } finally {
        MissTrail.current().add(shared.misses);
      }
      return load.get();
    }
    try {
      V value = mine.misses.supply(load);
      flights.remove(key, mine);
      mine.result.complete(value);
      return value;
    } catch (RuntimeException | Error e) {
      flights.remove(key, mine);
      mine.result.completeExceptionally(e);
      throw e;
    } finally {
      MissTrail.current().add(mine.misses);
    }
  }
}
