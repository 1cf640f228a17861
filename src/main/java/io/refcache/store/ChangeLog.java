package io.refcache.store;

import io.refcache.model.Hash;
import io.refcache.model.RefLogEntry;
import io.refcache.model.RefMove;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every change of a ref, in the order of the versions. Calls may block. */
public interface ChangeLog {
  /**
   * A stretch of the log, from just after one place. A place is a version and, since one change can
   * hold several refs, a name.
   *
   * @param limit the last version to read, in the direction of the reading
   * @param ref null for all
   */
  record Range(
      long version,
      String name,
      long limit,
      boolean backwards,
      @Nullable String ref,
      boolean onlyDeletions) {
    /** Of all refs, the changes above {@code after} and up to {@code last}. */
    public static Range between(long after, long last) {
      return new Range(after + 1, "", last, false, null, false);
    }

    public Range ofAllChanges() {
      return new Range(version, name, limit, backwards, null, false);
    }

    public Range after(RefMove move) {
      return new Range(move.version(), move.name(), limit, backwards, ref, onlyDeletions);
    }
  }

  /**
   * The log holds every change above {@code trimmed} and up to {@code settled}, which includes all
   * that were acknowledged.
   *
   * @param settledAt the time in the mark of {@code settled}
   * @param besideOlderNode whether a node of version 0.2.0 is a member
   */
  record Extent(long trimmed, long settled, Instant settledAt, boolean besideOlderNode) {}

  /**
   * What tells the log up to a version from another with the same numbers, as after a restore.
   *
   * @param trimmed as in the extent
   * @param time that of the last change up to the version, or up to {@code trimmed} if that is
   *     higher
   */
  record Mark(long trimmed, Instant time) {}

  Extent extent();

  /** Unlike the extent, it never holds up a writer. */
  Mark mark(long version);

  /** The first changes of a range, about a megabyte at most; none only if it has none. */
  List<RefMove> read(Range range);

  /** All changes of a range, a page at a time. */
  default Iterable<List<RefMove>> pages(Range range) {
    return Pages.of(1, range, this::read, range::after);
  }

  /**
   * A version in the extent near which the changes of that time lie. Their times are only nearly in
   * order.
   */
  long versionAt(Instant time, Extent extent);

  /** The latest change that deleted the ref or assigned it another tip. */
  Optional<RefLogEntry> lastReset(String name);

  /** Up to two stored commits whose hashes begin with these hexadecimal digits. */
  List<Hash> commitsStartingWith(String digits);
}
