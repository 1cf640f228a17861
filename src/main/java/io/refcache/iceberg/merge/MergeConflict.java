package io.refcache.iceberg.merge;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Two sides' changes cannot be combined. The message is a clause for a data engineer. */
final class MergeConflict extends RuntimeException {
  MergeConflict(String reason) {
    super(reason, null, false, false);
  }

  /** The value of the side that changed it. {@code what} names it, in case both did. */
  static <T extends @Nullable Object> T threeWay(T base, T one, T other, String what) {
    if (Objects.equals(one, other) || Objects.equals(base, other)) {
      return one;
    } else if (Objects.equals(base, one)) {
      return other;
    }
    throw new MergeConflict("both sides changed " + what);
  }
}
