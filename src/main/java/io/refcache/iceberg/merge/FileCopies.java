package io.refcache.iceberg.merge;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Describes a file under another table's ids. */
final class FileCopies {
  private FileCopies() {}

  /**
   * The same file, with no sequence number.
   *
   * @param unknown the columns whose statistics are left out
   */
  static ContentFile<?> of(
      ContentFile<?> file,
      PartitionSpec spec,
      @Nullable Integer sortOrder,
      @Nullable Long firstRowId,
      Set<Integer> unknown) {
    var metrics =
        new Metrics(
            file.recordCount(),
            without(file.columnSizes(), unknown),
            without(file.valueCounts(), unknown),
            without(file.nullValueCounts(), unknown),
            without(file.nanValueCounts(), unknown),
            without(file.lowerBounds(), unknown),
            without(file.upperBounds(), unknown));
    if (!(file instanceof DeleteFile deletes)) {
      return DataFiles.builder(spec)
          .withPath(file.location())
          .withFormat(file.format())
          .withFileSizeInBytes(file.fileSizeInBytes())
          .withPartition(widen(file, spec))
          .withMetrics(metrics)
          .withSplitOffsets(file.splitOffsets())
          .withSortOrderId(requireNonNullElse(sortOrder, SortOrder.unsorted().orderId()))
          .withFirstRowId(firstRowId)
          .build();
    }
    var copy =
        FileMetadata.deleteFileBuilder(spec)
            .withPath(file.location())
            .withFormat(file.format())
            .withFileSizeInBytes(file.fileSizeInBytes())
            .withPartition(widen(file, spec))
            .withMetrics(metrics)
            .withSplitOffsets(file.splitOffsets())
            .withReferencedDataFile(deletes.referencedDataFile());
    if (deletes.contentOffset() != null) {
      copy.withContentOffset(deletes.contentOffset())
          .withContentSizeInBytes(deletes.contentSizeInBytes());
    }
    return (file.content() == FileContent.EQUALITY_DELETES
            ? copy.ofEqualityDeletes(Ints.toArray(file.equalityFieldIds()))
            : copy.ofPositionDeletes())
        .build();
  }

  private static <T> @Nullable Map<Integer, T> without(
      @Nullable Map<Integer, T> byColumn, Set<Integer> columns) {
    return byColumn == null || columns.isEmpty()
        ? byColumn
        : new HashMap<>(Maps.filterKeys(byColumn, id -> !columns.contains(id)));
  }

  /** The other side may have widened a column that the file is partitioned by. */
  private static StructLike widen(ContentFile<?> file, PartitionSpec spec) {
    var partition = new PartitionData(spec.partitionType());
    for (int i = 0; i < spec.fields().size(); i++) {
      Object value = file.partition().get(i, Object.class);
      if (value instanceof Integer narrow && spec.javaClasses()[i] == Long.class) {
        value = narrow.longValue();
      } else if (value instanceof Float narrow && spec.javaClasses()[i] == Double.class) {
        value = narrow.doubleValue();
      }
      partition.set(i, value);
    }
    return partition;
  }
}
