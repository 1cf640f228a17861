package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;
import static org.apache.iceberg.TableProperties.MAX_REF_AGE_MS;
import static org.apache.iceberg.TableProperties.MIN_SNAPSHOTS_TO_KEEP;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Which snapshots a table may lose, by the rules of Iceberg's specification.
 *
 * @param ageMillis and {@code count} apply to the branches that set none of their own
 */
public record SnapshotRetention(TableMetadata table, long now, long ageMillis, int count) {
  /** Each restart of a Flink job leaves a writer that never comes back, so the wait must end. */
  private static final Duration PATIENCE = Duration.ofDays(30);

  /** With the table's own count. */
  public static SnapshotRetention of(TableMetadata table, long ageMillis, int leastCount) {
    int count = Math.max(leastCount, table.propertyAsInt(MIN_SNAPSHOTS_TO_KEEP, 1));
    return new SnapshotRetention(table, System.currentTimeMillis(), ageMillis, count);
  }

  /** The table's own branches and tags that have outlived their age. */
  public Set<String> expiredRefs() {
    long usual = table.propertyAsLong(MAX_REF_AGE_MS, Long.MAX_VALUE);
    return Maps.filterEntries(
            table.refs(),
            ref ->
                !ref.getKey().equals(SnapshotRef.MAIN_BRANCH)
                    && ageOf(table.snapshot(ref.getValue().snapshotId()))
                        > requireNonNullElse(ref.getValue().maxRefAgeMs(), usual))
        .keySet();
  }

  /** Oldest first, once the refs {@code gone} have gone. */
  public List<Snapshot> expired(Set<String> gone) {
    Set<Long> kept = new HashSet<>();
    Set<Long> ofBranches = new HashSet<>();
    for (SnapshotRef ref : Maps.filterKeys(table.refs(), name -> !gone.contains(name)).values()) {
      kept.add(ref.snapshotId());
      long age = requireNonNullElse(ref.maxSnapshotAgeMs(), ageMillis);
      int left = requireNonNullElse(ref.minSnapshotsToKeep(), count);
      boolean keeping = true;
      for (Snapshot each : ref.isBranch() ? ancestors(ref) : List.<Snapshot>of()) {
        keeping &= left-- > 0 || ageOf(each) <= age;
        (keeping ? kept : ofBranches).add(each.snapshotId());
      }
    }
    return table.snapshots().stream()
        .filter(each -> !kept.contains(each.snapshotId()))
        .filter(each -> ofBranches.contains(each.snapshotId()) || ageOf(each) > ageMillis)
        .sorted(Comparator.comparingLong(Snapshot::timestampMillis))
        .toList();
  }

  /** Leaves out those that a job may still come back for. */
  public List<Snapshot> unused(List<Snapshot> expired) {
    if (expired.isEmpty()) {
      return expired;
    }
    Set<Long> wereCurrent =
        table.snapshotLog().stream()
            .map(HistoryEntry::snapshotId)
            .collect(toCollection(HashSet::new));
    Set<String> published = new HashSet<>();
    Set<Long> needed = new HashSet<>();
    for (SnapshotRef ref : table.refs().values()) {
      Set<String> writers = new HashSet<>();
      // A writer looks for its checkpoint along the parents, so none between may go.
      List<Long> path = new ArrayList<>();
      for (Snapshot each : ancestors(ref)) {
        wereCurrent.add(each.snapshotId());
        path.add(each.snapshotId());
        published.add(
            SnapshotMarks.summary(each).getOrDefault(SnapshotSummary.SOURCE_SNAPSHOT_ID_PROP, ""));
        String writer = Checkpoints.writerOf(each);
        if (ref.isBranch() && !writer.isEmpty() && writers.add(writer) && isAwaited(each)) {
          needed.addAll(path);
          path.clear();
        }
      }
    }
    return expired.stream()
        .filter(each -> !needed.contains(each.snapshotId()))
        .filter(
            each ->
                wereCurrent.contains(each.snapshotId())
                    || published.contains(Long.toString(each.snapshotId()))
                    || !isStaged(each))
        .toList();
  }

  /** Without an id for its audit, it may also be what a removed branch has left. */
  private boolean isStaged(Snapshot neverCurrent) {
    return isAwaited(neverCurrent)
        || SnapshotMarks.summary(neverCurrent).containsKey(SnapshotSummary.STAGED_WAP_ID_PROP);
  }

  private boolean isAwaited(Snapshot snapshot) {
    return ageOf(snapshot) - PATIENCE.toMillis() <= ageMillis;
  }

  private long ageOf(Snapshot snapshot) {
    return now - snapshot.timestampMillis();
  }

  /** The limit ends a circle of parents, which nothing keeps a client from sending. */
  private Iterable<Snapshot> ancestors(SnapshotRef ref) {
    return Iterables.limit(
        SnapshotUtil.ancestorsOf(ref.snapshotId(), table::snapshot), table.snapshots().size());
  }
}
