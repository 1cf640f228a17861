package io.refcache.tools;

/** Hears how far long work has come. It may be called for every item. */
@FunctionalInterface
public interface Progress {
  /** {@code what} says what was counted, such as "objects read". */
  void report(long count, String what);
}
