package io.refcache.iceberg.warehouse;

import java.util.List;

/**
 * What one caller may do with the files of one table, as lists of directories. Nobody may delete
 * them, since other branches use them too.
 *
 * @param createOnly an upload must not replace a file. Only a signature can enforce that.
 * @param whyReadOnly what a caller with no {@code writes} is told
 */
public record Grant(
    String principal,
    List<Location> reads,
    List<Location> lists,
    List<Location> writes,
    boolean createOnly,
    String whyReadOnly) {
  /** For the session that signs reads. Without the listing, Amazon hides that a key is missing. */
  Grant onlyReads() {
    return new Grant(principal, reads, reads, List.of(), false, "");
  }

  /** For the session that signs uploads, which no unsigned header can then turn into a copy. */
  Grant onlyWrites() {
    return new Grant(principal, List.of(), List.of(), writes, false, "");
  }
}
