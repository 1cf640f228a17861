package io.refcache.model;

import org.jspecify.annotations.Nullable;

/**
 * A compare-and-set on one shared value. The empty text stands for none.
 *
 * @param document a large text that is stored with it, and not cached
 */
public record ValueUpdate(String name, String expected, String wanted, @Nullable String document) {
  /** Refs and shared values are held and cached by name, and no ref's name begins like this. */
  public static final String PREFIX = "#";

  public ValueUpdate {
    if (!name.startsWith(PREFIX)) {
      throw new IllegalArgumentException("The name of a shared value begins with " + PREFIX);
    }
  }

  public ValueUpdate(String name, String expected, String wanted) {
    this(name, expected, wanted, null);
  }
}
