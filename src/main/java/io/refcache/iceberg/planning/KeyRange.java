package io.refcache.iceberg.planning;

import io.refcache.iceberg.manifests.FileEntry;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * What a file's statistics say of a column by which rows are deleted. A bound is null if unknown.
 */
record KeyRange(
    boolean mayHaveNull,
    boolean hasOnlyNulls,
    @Nullable Object lower,
    @Nullable Object upper,
    Comparator<Object> order) {
  static KeyRange of(NestedField column, FileEntry<?> file) {
    Long nulls = of(column, file.nullValueCounts());
    boolean isOrdered = !(column.type() instanceof Types.UUIDType);
    try {
      return new KeyRange(
          column.isOptional() && !Objects.equals(nulls, 0L),
          column.isOptional() && nulls != null && nulls.equals(of(column, file.valueCounts())),
          isOrdered
              ? Conversions.fromByteBuffer(column.type(), of(column, file.lowerBounds()))
              : null,
          isOrdered
              ? Conversions.fromByteBuffer(column.type(), of(column, file.upperBounds()))
              : null,
          Comparators.forType(column.type().asPrimitiveType()));
    } catch (RuntimeException e) {
      throw FileSelector.damagedBounds(file);
    }
  }

  private static <T> @Nullable T of(NestedField column, @Nullable Map<Integer, T> statistic) {
    return statistic == null ? null : statistic.get(column.fieldId());
  }

  boolean mayShareValue(KeyRange other) {
    return (mayHaveNull && other.mayHaveNull)
        || !(hasOnlyNulls || other.hasOnlyNulls || endsBefore(other) || other.endsBefore(this));
  }

  private boolean endsBefore(KeyRange other) {
    return upper != null && other.lower != null && order.compare(upper, other.lower) < 0;
  }
}
