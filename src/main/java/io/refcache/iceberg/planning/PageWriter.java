package io.refcache.iceberg.planning;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import io.refcache.iceberg.manifests.FileEntry;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * Writes a page as JSON. The library's writer has no form that PyIceberg reads for each partition.
 */
final class PageWriter {
  private static final Set<Integer> PATH_COLUMN =
      Set.of(MetadataColumns.DELETE_FILE_PATH.fieldId());

  private final Scan scan;
  private final Client client;
  private final JsonGenerator out;

  private PageWriter(Scan scan, Client client, JsonGenerator out) {
    this.scan = scan;
    this.client = client;
    this.out = out;
  }

  static void write(Scan scan, Page page, Client client, OutputStream to) {
    try (JsonGenerator out = JsonUtil.factory().createGenerator(to)) {
      new PageWriter(scan, client, out).write(page);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(Page page) throws IOException {
    out.writeStartObject();
    if (scan.request.slice() == null) {
      out.writeStringField("status", "completed");
      // The protocol requires one. Nothing is kept under it.
      out.writeStringField("plan-id", Long.toString(scan.source.snapshotId()));
    }
    var places = new IdentityHashMap<DeleteFile, Integer>();
    out.writeArrayFieldStart("delete-files");
    for (Task task : page.tasks) {
      for (DeleteFile deletes : task.deletes()) {
        if (places.putIfAbsent(deletes, places.size()) == null) {
          // By the bounds of its paths, Java knows a delete file that it can merge into a new one.
          write((FileEntry<?>) deletes, PATH_COLUMN);
        }
      }
    }
    out.writeEndArray();
    Map<Integer, SerializedString> residuals = new HashMap<>();
    out.writeArrayFieldStart("file-scan-tasks");
    for (Task task : page.tasks) {
      out.writeStartObject();
      out.writeFieldName("data-file");
      write(task.file(), scan.sentStatistics);
      if (!task.deletes().isEmpty()) {
        JsonUtil.writeIntegerArray(
            "delete-file-references", task.deletes().stream().map(places::get).toList(), out);
      }
      out.writeFieldName("residual-filter");
      if (task.isWhole()) {
        out.writeBoolean(true);
      } else {
        PartitionSpec spec = scan.selector(task.file()).spec;
        out.writeRawValue(residuals.computeIfAbsent(spec.specId(), id -> residual(spec)));
      }
      out.writeEndObject();
    }
    out.writeEndArray();
    JsonUtil.writeStringArray("plan-tasks", page.tokens, out);
    out.writeEndObject();
  }

  /** The whole filter will do, and comes back in the form that the client knows. */
  private SerializedString residual(PartitionSpec spec) {
    return new SerializedString(
        (client == Client.JAVA
                ? scan.filter.withoutSkipping(spec, scan.columns)
                : scan.filter.json())
            .toString());
  }

  private void write(FileEntry<?> file, Set<Integer> statistics) throws IOException {
    out.writeStartObject();
    out.writeNumberField("spec-id", file.specId());
    out.writeStringField(
        "content", file.content().name().toLowerCase(Locale.ROOT).replace('_', '-'));
    out.writeStringField("file-path", file.location());
    out.writeStringField("file-format", file.format().name().toLowerCase(Locale.ROOT));
    out.writeArrayFieldStart("partition");
    PartitionSpec spec = scan.selector(file).spec;
    for (int i = 0; i < file.partition().size(); i++) {
      writePartition(
          spec.fields().get(i),
          spec.partitionType().fields().get(i).type(),
          file.partition().get(i, Object.class));
    }
    out.writeEndArray();
    out.writeNumberField("file-size-in-bytes", file.fileSizeInBytes());
    out.writeNumberField("record-count", file.recordCount());
    if (!statistics.isEmpty()) {
      var some = (ContentFile<?>) file.copyWithStats(statistics);
      write("column-sizes", DataFile.COLUMN_SIZES, some.columnSizes());
      write("value-counts", DataFile.VALUE_COUNTS, some.valueCounts());
      write("null-value-counts", DataFile.NULL_VALUE_COUNTS, some.nullValueCounts());
      write("nan-value-counts", DataFile.NAN_VALUE_COUNTS, some.nanValueCounts());
      write("lower-bounds", DataFile.LOWER_BOUNDS, some.lowerBounds());
      write("upper-bounds", DataFile.UPPER_BOUNDS, some.upperBounds());
    }
    write("key-metadata", DataFile.KEY_METADATA, file.keyMetadata());
    write("split-offsets", DataFile.SPLIT_OFFSETS, file.splitOffsets());
    write("sort-order-id", DataFile.SORT_ORDER_ID, file.sortOrderId());
    write("first-row-id", DataFile.FIRST_ROW_ID, file.firstRowId());
    if (file instanceof DeleteFile deletes) {
      write("equality-ids", DataFile.EQUALITY_IDS, deletes.equalityFieldIds());
      write("referenced-data-file", DataFile.REFERENCED_DATA_FILE, deletes.referencedDataFile());
      write("content-offset", DataFile.CONTENT_OFFSET, deletes.contentOffset());
      write("content-size-in-bytes", DataFile.CONTENT_SIZE, deletes.contentSizeInBytes());
    }
    out.writeEndObject();
  }

  private void write(String name, Types.NestedField field, @Nullable Object value)
      throws IOException {
    if (value != null) {
      out.writeFieldName(name);
      SingleValueParser.toJson(field.type(), value, out);
    }
  }

  /**
   * PyIceberg converts no value, and uses one only in place of a column that an imported file
   * lacks.
   */
  private void writePartition(PartitionField field, Type type, @Nullable Object value)
      throws IOException {
    if (client != Client.PYICEBERG || value instanceof String || value instanceof Boolean) {
      SingleValueParser.toJson(type, value, out);
    } else if (value == null) {
      // It takes no null, but treats this as one.
      out.writeBoolean(false);
    } else if (value instanceof Integer || value instanceof Long) {
      out.writeNumber(((Number) value).longValue());
    } else if (field.transform().isIdentity()
        && scan.source.hasImportedFiles()
        && !isFinite(value)) {
      throw new UnplannableException(
          "PyIceberg cannot read a partition of the type " + type + " from a plan");
    } else {
      SingleValueParser.toJson(type, value, out);
    }
  }

  private static boolean isFinite(Object value) {
    return (value instanceof Float || value instanceof Double)
        && Double.isFinite(((Number) value).doubleValue());
  }
}
