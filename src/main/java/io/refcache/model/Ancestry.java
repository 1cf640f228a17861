package io.refcache.model;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * A commit's place in history. Its <em>span</em> is the commit and its first-parent ancestors down
 * to, but without, {@code jump}. Spans have the sizes of skew-binary digits (1, 3, 7, 15 and so
 * on), which puts any ancestor a logarithmic number of steps away (Myers, 1983).
 *
 * @param parent the empty hash for a first commit
 * @param jump the first-parent ancestor at {@link #jumpDepth}
 * @param depth the number of commits on the first-parent chain, this one included
 * @param generation the commit time in microseconds, raised where needed to exceed every parent's
 * @param earliestTime the earliest commit time in the span
 * @param lowestGeneration no commit that this one reaches, and {@code jump} does not, is below this
 */
public record Ancestry(
    Hash parent,
    List<Hash> mergeParents,
    Hash jump,
    long depth,
    long generation,
    Instant earliestTime,
    long lowestGeneration) {

  /** The size of the span of any commit at {@code depth}, which is 1 or more. */
  public static long spanAt(long depth) {
    long rest = depth;
    long digit = 0;
    while (rest > 0) {
      digit = Long.highestOneBit(rest + 1) - 1;
      rest -= digit;
    }
    return digit;
  }

  /** The first and the merged ones, without the empty hash. */
  public List<Hash> parents() {
    return Stream.concat(Stream.of(parent), mergeParents.stream())
        .filter(id -> !id.isEmpty())
        .toList();
  }

  public long jumpDepth() {
    return depth - spanAt(depth);
  }
}
