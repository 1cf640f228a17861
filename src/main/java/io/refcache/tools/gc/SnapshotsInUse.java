package io.refcache.tools.gc;

import static java.util.stream.Collectors.toCollection;

import io.refcache.iceberg.tables.Checkpoints;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/** The snapshots that a job may still come back for, and that a count alone must not expire. */
final class SnapshotsInUse {
  private SnapshotsInUse() {}

  /** Those that are staged, and each streaming writer's last, if made since then. */
  static Set<Long> since(long millis, TableMetadata table) {
    Set<Long> inUse =
        table.snapshots().stream()
            .filter(snapshot -> snapshot.timestampMillis() >= millis)
            .map(Snapshot::snapshotId)
            .collect(toCollection(HashSet::new));
    Set<Long> checkpoints = new HashSet<>();
    for (SnapshotRef ref : table.refs().values()) {
      Set<String> writers = new HashSet<>();
      // A writer looks for its checkpoint along the parents, so none between may go.
      List<Long> path = new ArrayList<>();
      for (Snapshot snapshot : SnapshotUtil.ancestorsOf(ref.snapshotId(), table::snapshot)) {
        inUse.remove(snapshot.snapshotId());
        path.add(snapshot.snapshotId());
        String writer = Checkpoints.writerOf(snapshot);
        if (ref.isBranch()
            && !writer.isEmpty()
            && writers.add(writer)
            && snapshot.timestampMillis() >= millis) {
          checkpoints.addAll(path);
          path.clear();
        }
      }
    }
    inUse.addAll(checkpoints);
    return inUse;
  }
}
