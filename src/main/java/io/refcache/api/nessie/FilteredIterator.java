package io.refcache.api.nessie;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The items of an iterator that pass a test, up to the first that is out of range. */
public final class FilteredIterator<T> implements Iterator<T> {
  private final Iterator<T> source;
  private final Predicate<T> inRange;
  private final Predicate<T> test;
  private @Nullable T next;
  private boolean ended;

  public FilteredIterator(Iterator<T> source, Predicate<T> inRange, Predicate<T> test) {
    this.source = source;
    this.inRange = inRange;
    this.test = test;
  }

  @Override
  public boolean hasNext() {
    while (next == null && !ended && source.hasNext()) {
      T item = source.next();
      ended = !inRange.test(item);
      next = !ended && test.test(item) ? item : null;
    }
    return next != null;
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    T item = requireNonNull(next);
    next = null;
    return item;
  }
}
