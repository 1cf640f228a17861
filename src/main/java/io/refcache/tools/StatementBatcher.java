package io.refcache.tools;

import java.util.List;
import java.util.stream.IntStream;

/** Splits work into statements of a bounded size. */
public final class StatementBatcher {
  public static final int SIZE = 500;

  private StatementBatcher() {}

  public static <T> List<List<T>> of(List<T> items) {
    return IntStream.iterate(0, start -> start < items.size(), start -> start + SIZE)
        .mapToObj(start -> items.subList(start, Math.min(items.size(), start + SIZE)))
        .toList();
  }
}
