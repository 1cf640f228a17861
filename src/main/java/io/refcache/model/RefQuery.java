package io.refcache.model;

import org.jspecify.annotations.Nullable;

/**
 * A page of refs, in byte order of their names. Every field narrows an index scan.
 *
 * @param type null for both types
 * @param prefix empty for all names
 * @param after the last name of the previous page; empty for the first page
 * @param snapshot that of the previous page; null for the present state
 */
public record RefQuery(
    @Nullable RefType type, String prefix, String after, @Nullable Long snapshot, int limit) {
  /** All refs on one page, which one statement reads. */
  public static final RefQuery ALL = new RefQuery(null, "", "", null, Integer.MAX_VALUE);
}
