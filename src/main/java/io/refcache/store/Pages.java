package io.refcache.store;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a long listing by its keys, one short statement at a time. */
public final class Pages {
  private Pages() {}

  /**
   * The pages, of which none is empty. Each is read when the caller asks for it, so they are not of
   * one moment.
   *
   * @param full a page with fewer rows is the last; 1 where only an empty page tells the end
   * @param start the key before the first row
   * @param readAfter gives the rows that follow a key, in order
   */
  public static <K, T> Iterable<List<T>> of(
      int full, K start, Function<K, List<T>> readAfter, Function<T, K> keyOf) {
    return () ->
        new AbstractIterator<>() {
          private @Nullable K after = start;

          @Override
          protected @Nullable List<T> computeNext() {
            List<T> page = after == null ? List.of() : readAfter.apply(after);
            after = page.size() < full ? null : keyOf.apply(page.get(page.size() - 1));
            return page.isEmpty() ? endOfData() : page;
          }
        };
  }

  /** The rows of those pages. */
  public static <K, T> Iterable<T> rows(
      int full, K start, Function<K, List<T>> readAfter, Function<T, K> keyOf) {
    return Iterables.concat(of(full, start, readAfter, keyOf));
  }
}
