package io.refcache.catalog.reads;

import io.refcache.model.OverloadedException;
import io.refcache.model.TooLargeException;
import io.refcache.support.MemoryAccount;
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
 * loaded, so each chunk is sized by the items of the one before. The present chunk is charged to
 * the memory account.
 */
public final class ChunkedIterator<T> implements Iterator<T> {
  private static final int MOST_ITEMS = 256;
  private static final long MOST_BYTES = 512 * 1024;

  /** For an item itself, and for the index nodes that its source reads ahead. */
  private static final int BYTES_PER_ITEM = 2048;

  /** {@code heapBytes} is what was loaded for the items. */
  public record Chunk<T>(Iterator<T> items, long heapBytes) {}

  private final IntFunction<Optional<Chunk<T>>> load;
  private Iterator<T> chunk = Collections.emptyIterator();
  private int size = 4;
  private long charged;

  /**
   * {@code load} gives the next chunk of at most the given size, and nothing after the last. If it
   * throws, it must be able to start again.
   */
  ChunkedIterator(IntFunction<Optional<Chunk<T>>> load) {
    this.load = load;
  }

  /** Converts those items of {@code source} that pass {@code filter}, a chunk at a time. */
  public static <S, T> Iterator<T> convert(
      Iterator<S> source, Predicate<S> filter, Function<List<S>, Chunk<T>> conversion) {
    var taken = new ArrayList<S>();
    return new ChunkedIterator<>(
        size -> {
          while (taken.size() < size && source.hasNext()) {
            S item = source.next();
            if (filter.test(item)) {
              taken.add(item);
            }
          }
          List<S> items = taken.subList(0, Math.min(size, taken.size()));
          Optional<Chunk<T>> chunk =
              items.isEmpty()
                  ? Optional.empty()
                  : Optional.of(conversion.apply(List.copyOf(items)));
          items.clear();
          return chunk;
        });
  }

  @Override
  public boolean hasNext() {
    while (!chunk.hasNext()) {
      MemoryAccount memory = MemoryAccount.current();
      chunk = Collections.emptyIterator();
      memory.release(charged);
      charged = 0;
      Optional<Chunk<T>> next = loadWhatFits();
      if (next.isEmpty()) {
        return false;
      }
      long bytes = next.get().heapBytes() + (long) BYTES_PER_ITEM * size;
      memory.charge(bytes);
      charged = bytes;
      chunk = next.get().items();
      long fitting = size * MOST_BYTES / Math.max(1, next.get().heapBytes());
      size = (int) Math.max(1, Math.min(fitting, Math.min(MOST_ITEMS, size * 4)));
    }
    return true;
  }

  /** Small items may be followed by many large ones. */
  private Optional<Chunk<T>> loadWhatFits() {
    try {
      return load.apply(size);
    } catch (TooLargeException | OverloadedException e) {
      if (size == 1) {
        throw e;
      }
      size = 1;
      return load.apply(size);
    }
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return chunk.next();
  }
}
