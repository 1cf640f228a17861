package io.refcache.model;

/** A compare-and-set on one shared value. The empty text stands for none. */
public record ValueUpdate(String name, String expected, String wanted) {
  /** Refs and shared values are held and cached by name, and no ref's name begins like this. */
  public static final String PREFIX = "#";

  public ValueUpdate {
    if (!name.startsWith(PREFIX)) {
      throw new IllegalArgumentException("The name of a shared value begins with " + PREFIX);
    }
  }
}
