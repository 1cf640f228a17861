package io.refcache.iceberg.manifests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.jspecify.annotations.Nullable;

/** One file of a {@link PackedManifest}, in the form that Iceberg's library takes. */
public abstract class FileEntry<F> implements ContentFile<F> {
  static final List<FileFormat> FORMATS = List.of(FileFormat.values());

  final ManifestFile manifest;
  final Map<Field, Object> fields;
  private final PartitionValues partition;
  private final Map<Integer, Map<Field, Object>> columns;

  private FileEntry(
      ManifestFile manifest,
      Map<Field, Object> fields,
      PartitionValues partition,
      Map<Integer, Map<Field, Object>> columns) {
    this.manifest = manifest;
    this.fields = fields;
    this.partition = partition;
    this.columns = columns;
  }

  static final class Data extends FileEntry<DataFile> implements DataFile {
    Data(
        ManifestFile manifest,
        Map<Field, Object> fields,
        PartitionValues partition,
        Map<Integer, Map<Field, Object>> columns) {
      super(manifest, fields, partition, columns);
    }

    @Override
    public DataFile copyWithStats(Set<Integer> ids) {
      return new Data(manifest, fields, partition(), statisticsOf(ids));
    }
  }

  static final class Deletes extends FileEntry<DeleteFile> implements DeleteFile {
    Deletes(
        ManifestFile manifest,
        Map<Field, Object> fields,
        PartitionValues partition,
        Map<Integer, Map<Field, Object>> columns) {
      super(manifest, fields, partition, columns);
    }

    @Override
    public DeleteFile copyWithStats(Set<Integer> ids) {
      return new Deletes(manifest, fields, partition(), statisticsOf(ids));
    }

    @Override
    public @Nullable String referencedDataFile() {
      return fields.containsKey(Field.REFERENCED) ? text(Field.REFERENCED) : null;
    }

    @Override
    public @Nullable Long contentOffset() {
      return (Long) fields.get(Field.OFFSET);
    }

    @Override
    public @Nullable Long contentSizeInBytes() {
      return (Long) fields.get(Field.LENGTH);
    }
  }

  /** The snapshot that added it. */
  public long snapshotId() {
    return number(Field.SNAPSHOT);
  }

  /** False if the manifest only carries it over from an earlier one. */
  public boolean isAdded() {
    return number(Field.STATUS) == ManifestPacker.ADDED;
  }

  public long heapBytes() {
    long bytes =
        256 + 64L * partition.size() + heapBytes(partition.values()) + heapBytes(fields.values());
    for (Map<Field, Object> column : columns.values()) {
      bytes += 224 + heapBytes(column.values());
    }
    return bytes;
  }

  private static long heapBytes(Collection<?> values) {
    long bytes = 0;
    for (Object value : values) {
      bytes +=
          value instanceof ByteBuffer buffer
              ? 80 + buffer.capacity()
              : value instanceof CharSequence text
                  ? 48 + 2L * text.length()
                  : value instanceof List<?> list ? 48 + 8L * list.size() : 24;
    }
    return bytes;
  }

  @Override
  public String manifestLocation() {
    return manifest.path();
  }

  @Override
  public @Nullable Long pos() {
    return null;
  }

  @Override
  public int specId() {
    return manifest.partitionSpecId();
  }

  @Override
  public FileContent content() {
    return FileContent.fromId((int) number(Field.CONTENT));
  }

  @Deprecated
  @Override
  public String path() {
    return text(Field.PATH);
  }

  @Override
  public FileFormat format() {
    return FORMATS.get((int) number(Field.FORMAT));
  }

  @Override
  public PartitionValues partition() {
    return partition;
  }

  @Override
  public long recordCount() {
    return number(Field.RECORDS);
  }

  @Override
  public long fileSizeInBytes() {
    return number(Field.SIZE);
  }

  @Override
  public @Nullable Map<Integer, Long> columnSizes() {
    return statistic(Field.COLUMN_SIZE, Long.class);
  }

  @Override
  public @Nullable Map<Integer, Long> valueCounts() {
    return statistic(Field.VALUES, Long.class);
  }

  @Override
  public @Nullable Map<Integer, Long> nullValueCounts() {
    return statistic(Field.NULLS, Long.class);
  }

  @Override
  public @Nullable Map<Integer, Long> nanValueCounts() {
    return statistic(Field.NANS, Long.class);
  }

  @Override
  public @Nullable Map<Integer, ByteBuffer> lowerBounds() {
    return statistic(Field.LOWER, ByteBuffer.class);
  }

  @Override
  public @Nullable Map<Integer, ByteBuffer> upperBounds() {
    return statistic(Field.UPPER, ByteBuffer.class);
  }

  @Override
  public @Nullable ByteBuffer keyMetadata() {
    return (ByteBuffer) fields.get(Field.KEY);
  }

  @SuppressWarnings("unchecked") // The field holds such lists.
  @Override
  public @Nullable List<Long> splitOffsets() {
    return (List<Long>) fields.get(Field.SPLITS);
  }

  @Override
  public @Nullable List<Integer> equalityFieldIds() {
    return fields.get(Field.EQUALITY_IDS) instanceof List<?> ids
        ? ids.stream().map(id -> ((Long) id).intValue()).toList()
        : null;
  }

  @Override
  public @Nullable Integer sortOrderId() {
    return fields.get(Field.SORT_ORDER) instanceof Long id ? id.intValue() : null;
  }

  @Override
  public Long dataSequenceNumber() {
    return number(Field.SEQUENCE);
  }

  @Override
  public @Nullable Long fileSequenceNumber() {
    return (Long) fields.get(Field.FILE_SEQUENCE);
  }

  @Override
  public @Nullable Long firstRowId() {
    return (Long) fields.get(Field.FIRST_ROW);
  }

  @Override
  public F copy() {
    return copyWithStats(columns.keySet());
  }

  @Override
  public F copyWithoutStats() {
    return copyWithStats(Set.of());
  }

  Map<Integer, Map<Field, Object>> statisticsOf(Set<Integer> ids) {
    return ids.isEmpty() ? Map.of() : Map.copyOf(Maps.filterKeys(columns, ids::contains));
  }

  String text(Field field) {
    return new String(((ByteBuffer) requireNonNull(fields.get(field))).array(), UTF_8);
  }

  private long number(Field field) {
    return (Long) requireNonNull(fields.get(field));
  }

  private <T> @Nullable Map<Integer, T> statistic(Field field, Class<T> type) {
    Map<Integer, T> values = new HashMap<>();
    columns.forEach(
        (id, column) -> {
          if (column.containsKey(field)) {
            values.put(id, type.cast(column.get(field)));
          }
        });
    return values.isEmpty() ? null : values;
  }
}
