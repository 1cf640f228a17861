package io.refcache.tools;

import com.google.common.collect.Lists;
import java.util.List;

/** Splits work into statements of a bounded size. */
public final class StatementBatcher {
  public static final int SIZE = 500;

  private StatementBatcher() {}

  public static <T> List<List<T>> of(List<T> items) {
    return Lists.partition(items, SIZE);
  }
}
