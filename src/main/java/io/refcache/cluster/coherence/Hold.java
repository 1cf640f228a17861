package io.refcache.cluster.coherence;

import io.refcache.model.Change;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * "Drop these refs, and do not cache them until I release them."
 *
 * @param everything stands for all refs, where a list of names would be too long for a message
 * @param keys as {@link Change#keys}
 */
public record Hold(Id id, List<String> names, boolean everything, @Nullable List<Integer> keys) {
  private static final int MOST_NAMES = 256;

  /** A writer numbers its holds from zero. At most one change lands under each. */
  public record Id(UUID writer, long number) {}

  /** On all keys. */
  public Hold(Id id, List<String> names, boolean everything) {
    this(id, names, everything, null);
  }

  /** Null unless the hold is on exactly one ref. */
  public @Nullable String onlyName() {
    return names.size() == 1 && !everything ? names.get(0) : null;
  }

  static Hold on(Id id, Change change) {
    List<String> names = change.names();
    return names.size() > MOST_NAMES
        ? new Hold(id, List.of(), true)
        : new Hold(id, names, false, change.keys());
  }
}
