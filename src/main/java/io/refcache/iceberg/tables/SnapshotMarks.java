package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** What the summary of a snapshot that the server wrote says, beyond Iceberg's counts. */
public final class SnapshotMarks {
  /** On each: the snapshot whose changes it brings, or -1. */
  public static final String MERGED = "refcache.merged-snapshot-id";

  /** Another snapshot that has just the same files. */
  public static final String SAME_FILES = "refcache.same-files-as";

  /**
   * It changed which deletes apply to older files, in a way that a running compaction cannot see.
   */
  public static final String BARRIER = "refcache.changes-older-deletes";

  private SnapshotMarks() {}

  public static boolean isOurs(Snapshot snapshot) {
    return summary(snapshot).containsKey(MERGED);
  }

  /** The same number for all snapshots that are known to have the same files. */
  public static long filesOf(Snapshot snapshot) {
    return requireNonNullElse(number(snapshot, SAME_FILES), snapshot.snapshotId());
  }

  public static @Nullable Long number(Snapshot snapshot, String field) {
    return Longs.tryParse(summary(snapshot).getOrDefault(field, ""));
  }

  public static Map<String, String> summary(Snapshot snapshot) {
    return requireNonNullElse(snapshot.summary(), Map.of());
  }
}
