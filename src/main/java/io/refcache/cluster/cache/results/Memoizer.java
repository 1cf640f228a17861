package io.refcache.cluster.cache.results;

import io.refcache.support.NonBlocking;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps values that never change under their key in the result cache, on this node alone. Callers
 * that miss at the same time share one load.
 */
public final class Memoizer<V> {
  private record Entry(Object value, int heapBytes) implements Result {}

  private final ResultCache<Result> results;
  private final ResultKind kind;
  private final ToIntFunction<V> heapBytes;

  public Memoizer(ResultCache<Result> results, String kind, ToIntFunction<V> heapBytes) {
    this.results = results;
    this.kind = new ResultKind(kind, 1, ResultKind.Source.COMMITS, ResultKind.Cost.ONE_KEY);
    this.heapBytes = heapBytes;
  }

  /** Blocks only on a miss. A failure is not kept. */
  @SuppressWarnings("unchecked") // The kind is this instance's own.
  public V get(String name, Supplier<V> load) {
    ResultKey key = key(name);
    Result result = results.peek(key);
    if (result == null) {
      NonBlocking.beforeBlocking();
      result =
          ((Computed.Complete<Result>)
                  results.get(key, () -> new Computed.Complete<>(entry(load.get()))))
              .result();
    }
    return (V) ((Entry) result).value();
  }

  /** Null if it is not here. Never blocks. */
  @SuppressWarnings("unchecked") // The kind is this instance's own.
  public @Nullable V peek(String name) {
    return results.peek(key(name)) instanceof Entry entry ? (V) entry.value() : null;
  }

  /** As {@link #get}, for a value that is computed without blocking, by each who misses it. */
  public V compute(String name, Supplier<V> function) {
    V value = peek(name);
    if (value == null) {
      value = function.get();
      put(name, value);
    }
    return value;
  }

  public void put(String name, V value) {
    results.put(key(name), entry(value));
  }

  private ResultKey key(String name) {
    return new ResultKey(kind, List.of(), null, name, "");
  }

  private Result entry(V value) {
    return new Entry(value, 32 + heapBytes.applyAsInt(value));
  }
}
