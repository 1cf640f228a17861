package io.refcache.iceberg.merge;

import static java.util.Comparator.comparing;

import io.refcache.iceberg.tables.AddedFiles;
import io.refcache.iceberg.tables.ScratchTable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.Schema;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** What the counts and bounds of files rule out. Where a file has none, nothing is ruled out. */
final class Statistics {
  private record Range(Object lower, Object upper) {}

  private Statistics() {}

  /** Whether a side's new rows may have a value in a column, or in one below it. */
  static boolean mayHaveValues(Side side, Types.NestedField column) {
    if (side.files().added(FileContent.DATA).isEmpty()) {
      return false;
    }
    MetricsConfig tracked =
        MetricsConfig.forTable(new ScratchTable(side.metadata(), new InMemoryFileIO()).table());
    for (Types.NestedField leaf : TypeUtil.indexById(Types.StructType.of(column)).values()) {
      String name = side.metadata().schema().findColumnName(leaf.fieldId());
      if (name == null || leaf.type().isNestedType()) {
        continue;
      }
      // Writers keep no counts for what lies in a list or a map.
      boolean counted =
          !tracked.columnMode(name).equals(MetricsModes.None.get())
              && side.metadata().schema().accessorForField(leaf.fieldId()) != null;
      if (side.newRows().stream()
          .anyMatch(file -> !counted || AddedFiles.mayHaveValues(file, leaf.fieldId()))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether one of {@code columns} shows that no row of {@code one} equals one of {@code other} in
   * all.
   */
  static boolean areDisjoint(
      List<ContentFile<?>> one,
      List<ContentFile<?>> other,
      Collection<Integer> columns,
      Schema schema) {
    return one.isEmpty()
        || other.isEmpty()
        || columns.stream()
            .map(schema::findField)
            .anyMatch(column -> column != null && areDisjoint(one, other, column));
  }

  private static boolean areDisjoint(
      List<ContentFile<?>> one, List<ContentFile<?>> other, Types.NestedField column) {
    // Bounds leave out NaN, and writers order UUIDs in two ways.
    if (!column.type().isPrimitiveType()
        || Set.of(Type.TypeID.FLOAT, Type.TypeID.DOUBLE, Type.TypeID.UUID)
            .contains(column.type().typeId())) {
      return false;
    }
    List<Range> left = ranges(one, column);
    List<Range> right = ranges(other, column);
    if (left.size() < one.size() || right.size() < other.size()) {
      return false;
    }
    Comparator<Object> order = Comparators.forType(column.type().asPrimitiveType());
    left.sort(comparing(Range::lower, order));
    right.sort(comparing(Range::lower, order));
    for (int i = 0, j = 0; i < left.size() && j < right.size(); ) {
      if (order.compare(left.get(i).upper(), right.get(j).lower()) < 0) {
        i++;
      } else if (order.compare(right.get(j).upper(), left.get(i).lower()) < 0) {
        j++;
      } else {
        return false;
      }
    }
    return true;
  }

  /** Leaves out the files whose bounds are missing, or do not cover their nulls. */
  private static List<Range> ranges(List<ContentFile<?>> files, Types.NestedField column) {
    List<Range> ranges = new ArrayList<>();
    for (ContentFile<?> file : files) {
      ByteBuffer lower = valueOf(file.lowerBounds(), column);
      ByteBuffer upper = valueOf(file.upperBounds(), column);
      if (lower != null
          && upper != null
          && (column.isRequired() || Objects.equals(valueOf(file.nullValueCounts(), column), 0L))) {
        ranges.add(
            new Range(
                Conversions.fromByteBuffer(column.type(), lower),
                Conversions.fromByteBuffer(column.type(), upper)));
      }
    }
    return ranges;
  }

  private static <T> @Nullable T valueOf(
      @Nullable Map<Integer, T> byColumn, Types.NestedField column) {
    return byColumn == null ? null : byColumn.get(column.fieldId());
  }
}
