package io.refcache.tables.merge;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import io.refcache.tables.TableDiff;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What a side's snapshots say about its way from the base, which the files alone do not: a
 * compaction and an update both replace some. Where snapshots have expired, each answer is the
 * cautious one.
 */
final class Lineage {
  /** In the summary of a merge's snapshot: the source's snapshot. */
  static final String MERGED = "refcache.merged-snapshot-id";

  /** Whether it has every row of that snapshot. */
  static final String KEEPS_SOURCE_ROWS = "refcache.keeps-source-rows";

  /** Whether it has every row of its parent. */
  static final String KEEPS_TARGET_ROWS = "refcache.keeps-target-rows";

  private final TableMetadata base;
  private final TableMetadata side;

  /** Newest first. */
  private final List<Snapshot> ancestors;

  /**
   * The ancestors that came after the base's snapshot, or after its merge; null if neither is
   * found.
   */
  private final @Nullable List<Snapshot> sinceBase;

  private final @Nullable Snapshot mergeOfBase;

  Lineage(TableMetadata base, TableMetadata side) {
    this.base = base;
    this.side = side;
    this.ancestors = TableDiff.ancestors(side);
    Long baseId = base.currentSnapshot() == null ? null : base.currentSnapshot().snapshotId();
    int at = Iterables.indexOf(ancestors, this::standsForBase);
    boolean follows =
        ancestors.isEmpty()
            ? baseId == null
            : Objects.equals(ancestors.get(ancestors.size() - 1).parentId(), baseId);
    sinceBase = at >= 0 ? ancestors.subList(0, at) : follows ? ancestors : null;
    mergeOfBase =
        at >= 0 && !Objects.equals(ancestors.get(at).snapshotId(), baseId)
            ? ancestors.get(at)
            : null;
  }

  /** Whether the side was rolled back past the base, or replaced. */
  boolean leftBase() {
    if (sinceBase != null) {
      return false;
    }
    Snapshot oldest = Iterables.getLast(ancestors, null);
    return side.snapshots().stream()
        .filter(this::standsForBase)
        .anyMatch(
            left ->
                oldest == null
                    || oldest.parentId() == null
                    || oldest.timestampMillis() <= left.timestampMillis());
  }

  /** Whether the side surely has every row of the base. */
  boolean keepsRows() {
    return sinceBase != null
        && (mergeOfBase == null || says(mergeOfBase, KEEPS_SOURCE_ROWS))
        && sinceBase.stream()
            .allMatch(
                each ->
                    is(each, DataOperations.APPEND)
                        || is(each, DataOperations.REPLACE)
                        || says(each, KEEPS_TARGET_ROWS));
  }

  /** Whether the side surely has just the rows of the base. */
  boolean onlyCompacts() {
    return sinceBase != null
        && mergeOfBase == null
        && sinceBase.stream().allMatch(each -> is(each, DataOperations.REPLACE));
  }

  /** Whether the side may have had a file that neither the base has nor it has now. */
  boolean mayHaveLostFiles() {
    for (Snapshot each : ancestors) {
      if (base.snapshot(each.snapshotId()) != null) {
        return false;
      } else if (!is(each, DataOperations.APPEND)) {
        return true;
      }
    }
    Snapshot oldest = Iterables.getLast(ancestors, null);
    return (oldest == null || oldest.parentId() == null)
        ? side.snapshots().size() > ancestors.size()
        : base.snapshot(oldest.parentId()) == null;
  }

  /**
   * The sequence numbers of the snapshots whose new files surely store no row ids. A merge adds no
   * others, unless it brings a compaction.
   */
  Set<Long> plainAppends() {
    return side.snapshots().stream()
        .filter(
            each ->
                is(each, DataOperations.APPEND)
                    || (summary(each).containsKey(MERGED) && !is(each, DataOperations.REPLACE)))
        .map(Snapshot::sequenceNumber)
        .collect(toSet());
  }

  /** The side's snapshots that neither the base nor {@code other} has. */
  List<Snapshot> ownSnapshots(TableMetadata other) {
    return side.snapshots().stream()
        .filter(
            each ->
                base.snapshot(each.snapshotId()) == null
                    && other.snapshot(each.snapshotId()) == null)
        .toList();
  }

  /** Whether none of them is staged, or on one of the table's own branches. */
  boolean areAncestors(List<Snapshot> snapshots) {
    return new HashSet<>(ancestors).containsAll(snapshots);
  }

  private boolean standsForBase(Snapshot snapshot) {
    Snapshot wanted = base.currentSnapshot();
    return wanted != null
        && (snapshot.snapshotId() == wanted.snapshotId()
            || Long.toString(wanted.snapshotId()).equals(summary(snapshot).get(MERGED)));
  }

  private static boolean is(Snapshot snapshot, String operation) {
    return operation.equals(snapshot.operation());
  }

  private static boolean says(Snapshot snapshot, String property) {
    return Boolean.parseBoolean(summary(snapshot).get(property));
  }

  private static Map<String, String> summary(Snapshot snapshot) {
    return requireNonNullElse(snapshot.summary(), Map.of());
  }
}
