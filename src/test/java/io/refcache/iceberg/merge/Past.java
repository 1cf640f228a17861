package io.refcache.iceberg.merge;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/** What a table on one branch must keep through every merge and undo. */
record Past(TableMetadata table) {
  static Past of(Table table) {
    return new Past(((HasTableOperations) table).operations().current());
  }

  /** {@code expired} has the snapshots that any branch has expired. */
  void assertKeptBy(Past later, Set<Long> expired) {
    TableMetadata next = later.table;
    for (Snapshot snapshot : table.snapshots()) {
      if (next.snapshot(snapshot.snapshotId()) != null
          || !expired.contains(snapshot.snapshotId())) {
        assertThat(next.snapshot(snapshot.snapshotId()))
            .as("the snapshot %s", snapshot)
            .isNotNull();
        assertThat(next.snapshot(snapshot.snapshotId()).manifestListLocation())
            .isEqualTo(snapshot.manifestListLocation());
      }
    }
    // Time travel: the log may begin later, but nothing in it has changed.
    List<HistoryEntry> earlier =
        next.snapshotLog().stream()
            .filter(entry -> entry.timestampMillis() <= lastChange())
            .toList();
    assertThat(earlier)
        .as("the log of snapshots")
        .isEqualTo(
            table
                .snapshotLog()
                .subList(
                    Math.max(0, table.snapshotLog().size() - earlier.size()),
                    table.snapshotLog().size()));
    if (earlier.size() < table.snapshotLog().size()) {
      assertThat(expired).as("what shortened the log").isNotEmpty();
    }
    assertThat(next.schemasById().keySet()).containsAll(table.schemasById().keySet());
    table
        .specs()
        .forEach(spec -> assertThat(next.spec(spec.specId()).fields()).isEqualTo(spec.fields()));
    assertThat(next.lastSequenceNumber()).isGreaterThanOrEqualTo(table.lastSequenceNumber());
    assertThat(next.lastColumnId()).isGreaterThanOrEqualTo(table.lastColumnId());
    assertThat(next.lastAssignedPartitionId())
        .isGreaterThanOrEqualTo(table.lastAssignedPartitionId());
    assertThat(next.nextRowId()).isGreaterThanOrEqualTo(table.nextRowId());
    checkpoints()
        .forEach(
            (job, checkpoint) ->
                assertThat(later.checkpoints().get(job))
                    .as("the checkpoint of %s", job)
                    .isNotNull()
                    .isGreaterThanOrEqualTo(checkpoint));
  }

  /** As Flink finds them. */
  Map<String, Long> checkpoints() {
    Map<String, Long> found = new HashMap<>();
    Set<Long> seen = new HashSet<>();
    for (Snapshot each = table.currentSnapshot();
        each != null;
        each = each.parentId() == null ? null : table.snapshot(each.parentId())) {
      assertThat(seen.add(each.snapshotId())).as("no snapshot is its own ancestor").isTrue();
      if (each.summary().containsKey("flink.job-id")) {
        found.putIfAbsent(
            each.summary().get("flink.job-id"),
            Long.valueOf(each.summary().get("flink.max-committed-checkpoint-id")));
      }
    }
    return found;
  }

  private long lastChange() {
    return table.snapshotLog().isEmpty()
        ? 0
        : Iterables.getLast(table.snapshotLog()).timestampMillis();
  }
}
