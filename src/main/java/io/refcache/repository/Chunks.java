package io.refcache.repository;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * An iterator that is loaded in chunks. They start small and grow to a bound, so that a short page
 * reads little and a long listing takes few round trips. The size of an item shows only once it is
 * loaded, so each chunk is sized by the items of the one before.
 */
final class Chunks<T> implements Iterator<T> {
  private static final int MOST_ITEMS = 256;
  private static final long MOST_BYTES = 512 * 1024;

  /** {@code heapBytes} is what was loaded for the items. */
  record Chunk<T>(Iterator<T> items, long heapBytes) {}

  private final IntFunction<Optional<Chunk<T>>> load;
  private Iterator<T> chunk = Collections.emptyIterator();
  private int size = 4;

  /** {@code load} gives the next chunk of at most the given size, and nothing after the last. */
  Chunks(IntFunction<Optional<Chunk<T>>> load) {
    this.load = load;
  }

  /** Converts those items of {@code source} that pass {@code filter}, a chunk at a time. */
  static <S, T> Iterator<T> convert(
      Iterator<S> source, Predicate<S> filter, Function<List<S>, Chunk<T>> conversion) {
    return new Chunks<>(
        size -> {
          var items = new ArrayList<S>(size);
          while (items.size() < size && source.hasNext()) {
            S item = source.next();
            if (filter.test(item)) {
              items.add(item);
            }
          }
          return items.isEmpty() ? Optional.empty() : Optional.of(conversion.apply(items));
        });
  }

  @Override
  public boolean hasNext() {
    while (!chunk.hasNext()) {
      Optional<Chunk<T>> next = load.apply(size);
      if (next.isEmpty()) {
        return false;
      }
      chunk = next.get().items();
      long fitting = size * MOST_BYTES / Math.max(1, next.get().heapBytes());
      size = (int) Math.max(1, Math.min(fitting, Math.min(MOST_ITEMS, size * 4)));
    }
    return true;
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return chunk.next();
  }
}
