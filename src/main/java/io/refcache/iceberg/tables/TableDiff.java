package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * How two states of a table differ, from their metadata alone. A number is null if the snapshots'
 * summaries do not tell it.
 *
 * @param rows net of position deletes. A compaction counts as no change; an update by rewriting
 *     counts all rows of its files.
 * @param equalityDeletes how many were added. Each may remove any number of rows, which {@code
 *     rows} does not count.
 * @param columnsMoved whether the columns that both have are in another order
 * @param properties the names of those that differ
 */
public record TableDiff(
    Count rows,
    Count files,
    @Nullable Long equalityDeletes,
    List<TableChanges.Column> columns,
    boolean columnsMoved,
    boolean partitioningChanged,
    List<String> properties) {
  /**
   * {@code added} and {@code removed} are null where the snapshots between the two states have
   * expired.
   */
  public record Count(
      @Nullable Long from, @Nullable Long to, @Nullable Long added, @Nullable Long removed) {
    /**
     * What both sides have removed counts as added and as removed, and no more can come than is
     * there.
     */
    private Count withinTotals() {
      if (to == null || added == null || removed == null) {
        return this;
      }
      long excess = Math.max(0, Math.min(added - to, removed));
      return with(added - excess, removed - excess);
    }

    private Count with(@Nullable Long added, @Nullable Long removed) {
      return new Count(from, to, added, removed);
    }
  }

  /** Either is null if the table does not exist there. */
  public static TableDiff between(@Nullable TableMetadata from, @Nullable TableMetadata to) {
    Count rows = new Count(rows(from), rows(to), null, null);
    Count files = new Count(total(from, "data-files"), total(to, "data-files"), null, null);
    if (from == null || to == null) {
      return new TableDiff(
          rows.with(rows.to(), rows.from()),
          files.with(files.to(), files.from()),
          total(to, "equality-deletes"),
          TableChanges.ofColumns(
              from == null ? new Schema() : from.schema(), to == null ? new Schema() : to.schema()),
          false,
          false,
          List.of());
    }
    Long equalityDeletes = null;
    List<Snapshot> undone = ancestors(from);
    List<Snapshot> done = ancestors(to);
    // One id more than snapshots: that of the oldest one's parent, which may have expired, or be
    // none.
    List<Long> undoneIds = ids(undone);
    List<Long> doneIds = ids(done);
    Set<Long> ofFrom = new HashSet<>(undoneIds);
    int shared = Iterables.indexOf(doneIds, ofFrom::contains);
    if (shared >= 0) {
      done = done.subList(0, shared);
      undone = undone.subList(0, undoneIds.indexOf(doneIds.get(shared)));
      rows =
          rows.with(rowsAdded(done) + rowsRemoved(undone), rowsRemoved(done) + rowsAdded(undone));
      files =
          files.with(
              sum(done, "added-data-files") + sum(undone, "deleted-data-files"),
              sum(done, "deleted-data-files") + sum(undone, "added-data-files"));
      equalityDeletes = sum(done, "added-equality-deletes");
      if (!done.isEmpty() && !undone.isEmpty()) {
        rows = rows.withinTotals();
        files = files.withinTotals();
      }
    }
    return new TableDiff(
        rows,
        files,
        equalityDeletes,
        TableChanges.ofColumns(from.schema(), to.schema()),
        TableChanges.movesColumns(from.schema(), to.schema()),
        !from.spec().compatibleWith(to.spec()),
        TableChanges.ofProperties(from.properties(), to.properties()));
  }

  /** Newest first. Bounded, because nothing keeps a writer from making a cycle. */
  public static List<Snapshot> ancestors(TableMetadata table) {
    return ancestors(table, table.currentSnapshot());
  }

  public static List<Snapshot> ancestors(TableMetadata table, @Nullable Snapshot newest) {
    return Stream.iterate(
            newest,
            Objects::nonNull,
            each -> each.parentId() == null ? null : table.snapshot(each.parentId()))
        .limit(table.snapshots().size())
        .toList();
  }

  private static List<Long> ids(List<Snapshot> ancestors) {
    List<Long> ids = new ArrayList<>(ancestors.stream().map(Snapshot::snapshotId).toList());
    ids.add(
        ancestors.isEmpty()
            ? -1L
            : requireNonNullElse(ancestors.get(ancestors.size() - 1).parentId(), -1L));
    return ids;
  }

  private static long rowsAdded(List<Snapshot> snapshots) {
    return sum(withoutCompactions(snapshots), "added-records");
  }

  /** A new deletion vector repeats the positions of the one that it replaces. */
  private static long rowsRemoved(List<Snapshot> snapshots) {
    List<Snapshot> changes = withoutCompactions(snapshots);
    return Math.max(
        0,
        sum(changes, "deleted-records")
            + sum(changes, "added-position-deletes")
            - sum(changes, "removed-position-deletes"));
  }

  private static List<Snapshot> withoutCompactions(List<Snapshot> snapshots) {
    return snapshots.stream()
        .filter(each -> !DataOperations.REPLACE.equals(each.operation()))
        .toList();
  }

  private static long sum(List<Snapshot> snapshots, String field) {
    return snapshots.stream()
        .mapToLong(each -> requireNonNullElse(SnapshotMarks.number(each, field), 0L))
        .sum();
  }

  private static @Nullable Long rows(@Nullable TableMetadata table) {
    Long records = total(table, "records");
    return records == null
        ? null
        : Math.max(0, records - requireNonNullElse(total(table, "position-deletes"), 0L));
  }

  private static @Nullable Long total(@Nullable TableMetadata table, String what) {
    return table == null || table.currentSnapshot() == null
        ? Long.valueOf(0)
        : SnapshotMarks.number(table.currentSnapshot(), "total-" + what);
  }
}
