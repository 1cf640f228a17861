package io.refcache.iceberg.merge;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A table as rows and columns, with the operations that made it. It knows no files, snapshots or
 * merge base. What a merge may give is found by replaying one side's operations on the other's
 * rows.
 *
 * @param columns the names of the text columns, by a label that no rename changes
 * @param log in the order in which the table learnt of them
 */
record RowModel(
    String name, Map<Long, RowModel.Row> rows, Map<String, String> columns, List<RowModel.Op> log) {
  /**
   * One version of a row.
   *
   * @param labels those of the columns in which it has a value
   * @param imported for a row from a file without column ids, the names in that file by their
   *     labels
   */
  record Row(long uid, long key, Set<String> labels, Map<String, String> imported) {
    int part() {
      return (int) (key % 4);
    }
  }

  /** Compared by identity. */
  static final class Op {
    /** The rows that it removed where it first ran. */
    Set<Long> removed = Set.of();

    List<Row> added = List.of();

    /** Those that it would remove of the rows that it never saw. */
    Predicate<Row> hits = row -> false;

    /** It adds rows only in place of those that it finds. */
    boolean updates;

    Map<String, String> named = Map.of();
    Set<String> dropped = Set.of();
    String renamed;

    Op copy() {
      var copy = new Op();
      copy.removed = removed;
      copy.added = added;
      copy.hits = hits;
      copy.updates = updates;
      copy.named = named;
      copy.dropped = dropped;
      copy.renamed = renamed;
      return copy;
    }
  }

  /** What leads from one state to another, row by row: an undo, or the choice of a side. */
  static Op difference(RowModel from, RowModel to) {
    var op = new Op();
    op.removed = Set.copyOf(Sets.difference(from.rows.keySet(), to.rows.keySet()));
    op.added = to.rows.values().stream().filter(row -> !from.rows.containsKey(row.uid())).toList();
    op.named =
        Map.copyOf(
            Maps.filterEntries(
                to.columns,
                column -> !column.getValue().equals(from.columns.get(column.getKey()))));
    op.dropped = Set.copyOf(Sets.difference(from.columns.keySet(), to.columns.keySet()));
    op.renamed = from.name.equals(to.name) ? null : to.name;
    return op;
  }

  RowModel run(Op op) {
    return replay(List.of(op), row -> true);
  }

  /**
   * Runs the operations of {@code other} that this has not had. With {@code blind}, they spare all
   * rows that they never saw.
   */
  RowModel followedBy(RowModel other, List<Op> ops, boolean blind) {
    Set<Long> seen =
        other.log.stream().flatMap(op -> op.added.stream()).map(Row::uid).collect(toSet());
    return replay(ops, row -> blind || seen.contains(row.uid()));
  }

  List<Op> notIn(RowModel other) {
    Set<Op> known = new HashSet<>(other.log);
    return log.stream().filter(op -> !known.contains(op)).toList();
  }

  /**
   * This state, chosen over {@code other} in a merge: its operations are known from now on, and
   * undone.
   */
  RowModel chosenOver(RowModel other) {
    RowModel both = followedBy(other, other.notIn(this), true);
    return both.run(difference(both, this));
  }

  private RowModel replay(List<Op> ops, Predicate<Row> seen) {
    var nextRows = new TreeMap<>(rows);
    var nextColumns = new TreeMap<>(columns);
    String nextName = name;
    for (Op op : ops) {
      boolean found = nextRows.keySet().containsAll(op.removed);
      nextRows
          .values()
          .removeIf(row -> seen.test(row) ? op.removed.contains(row.uid()) : op.hits.test(row));
      if (found || !op.updates) {
        op.added.forEach(row -> nextRows.put(row.uid(), row));
      }
      nextColumns.putAll(op.named);
      nextColumns.keySet().removeAll(op.dropped);
      nextName = requireNonNullElse(op.renamed, nextName);
    }
    return new RowModel(
        nextName, nextRows, nextColumns, Stream.concat(log.stream(), ops.stream()).toList());
  }

  @Override
  public String toString() {
    return name + " " + rows.keySet() + " " + columns.values();
  }
}
