package io.refcache.iceberg.tables;

import io.refcache.iceberg.format.Names;
import io.refcache.model.OverloadedException;
import io.refcache.model.TooLargeException;
import io.refcache.support.MemoryBudget;
import java.util.function.Supplier;
import org.projectnessie.model.ContentKey;

/** Says which table a node has no memory for, and what helps. */
public final class MemoryRefusals {
  private MemoryRefusals() {}

  /** For work on a table that the caller has named, and so may be told of. */
  public static <T> T naming(ContentKey key, Supplier<T> work) {
    try {
      return work.get();
    } catch (TooLargeException e) {
      throw new TooLargeException(e.limitBytes(), "The metadata of " + Names.of(key), remedy(key));
    } catch (MemoryBudget.Exhausted e) {
      throw new OverloadedException(
          "%s If this lasts, the metadata of %s may be too large. %s, or give the node a larger heap."
              .formatted(e.getMessage(), Names.of(key), remedy(key)));
    }
  }

  private static String remedy(ContentKey key) {
    return "Trim it with 'refcache expire-snapshots --table %s', which needs no node"
        .formatted(Names.of(key));
  }
}
