package io.refcache.usage.report;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Pages of a ranking in the database.
 *
 * @param <T> a row
 */
@FunctionalInterface
interface Ranking<T> {
  int SMALLEST_PAGE = 100;
  int LARGEST_PAGE = 50_000;

  List<T> page(@Nullable T after, int size);

  /**
   * The first {@code limit} rows that {@code select} keeps, each name once. Every page costs a
   * scan, so pages grow fast for a caller who may see little.
   */
  default List<T> first(int limit, Function<T, String> name, Function<List<T>, List<T>> select) {
    List<T> kept = new ArrayList<>();
    Set<String> names = new HashSet<>();
    T after = null;
    int size = Math.min(LARGEST_PAGE, Math.max(SMALLEST_PAGE, limit));
    while (kept.size() < limit) {
      List<T> page = page(after, size);
      for (T row : select.apply(page)) {
        if (kept.size() < limit && names.add(name.apply(row))) {
          kept.add(row);
        }
      }
      if (page.size() < size) {
        break;
      }
      after = page.get(size - 1);
      size = Math.min(LARGEST_PAGE, 10 * size);
    }
    return kept;
  }
}
