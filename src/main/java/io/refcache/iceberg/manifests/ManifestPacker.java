package io.refcache.iceberg.manifests;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.refcache.iceberg.warehouse.ManifestIO;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Turns the entries of a manifest into a {@link PackedManifest}. It throws for a damaged one. */
final class ManifestPacker {
  static final long ADDED = 1;
  private static final int PATH_COLUMN = MetadataColumns.DELETE_FILE_PATH.fieldId();
  private static final List<Field> REQUIRED =
      List.of(Field.STATUS, Field.SNAPSHOT, Field.SEQUENCE, Field.PATH, Field.RECORDS, Field.SIZE);

  private final ManifestFile manifest;
  private final Layout layout;
  private final boolean isData;
  private final Columns.Builder files = new Columns.Builder();
  private final List<Columns.Builder> partition;
  private final Map<Integer, Columns.Builder> statistics = new HashMap<>();
  private final Set<Integer> equalityIds = new HashSet<>();

  private @Nullable Long nextRowId;
  private boolean countsRows = true;
  private int rows;

  ManifestPacker(ManifestFile manifest, Layout layout) {
    this.manifest = manifest;
    this.layout = layout;
    this.isData = manifest.content() == ManifestContent.DATA;
    this.partition =
        layout.partition.fields().stream().map(field -> new Columns.Builder()).toList();
    this.nextRowId = manifest.firstRowId();
    if (isData) {
      layout.columns.keySet().forEach(id -> statistics.put(id, new Columns.Builder()));
    }
  }

  boolean wants(int column) {
    return !isData || layout.columns.containsKey(column);
  }

  /** {@code entry} has a place for each {@link Field}. */
  void add(Object[] entry) {
    if (ManifestIO.DELETED.equals(entry[Field.STATUS.ordinal()])) {
      return;
    }
    inherit(entry);
    REQUIRED.forEach(field -> requireNonNull(entry[field.ordinal()]));
    FileContent content =
        FileContent.fromId(Math.toIntExact((Long) entry[Field.CONTENT.ordinal()]));
    checkArgument(isData == (content == FileContent.DATA));
    countsRows &= (Long) entry[Field.RECORDS.ordinal()] >= 0;
    entry[Field.FORMAT.ordinal()] = formatOf((ByteBuffer) entry[Field.FORMAT.ordinal()]);
    entry[Field.TARGET.ordinal()] =
        content == FileContent.POSITION_DELETES ? targetOf(entry) : null;
    if (content == FileContent.EQUALITY_DELETES) {
      ((List<?>) entry[Field.EQUALITY_IDS.ordinal()])
          .forEach(id -> equalityIds.add(Math.toIntExact((Long) id)));
    }
    Field.OF_FILE.forEach(field -> files.set(field, rows, entry[field.ordinal()]));
    for (int i = 0; i < partition.size(); i++) {
      Types.NestedField field = layout.partition.fields().get(i);
      ByteBuffer value = bytesOf(field.type(), mapOf(entry, Field.PARTITION).get(field.fieldId()));
      partition.get(i).set(Field.PARTITION, rows, value);
      partition.get(i).set(Field.NULLS, rows, value == null ? 1L : 0L);
    }
    for (Field field : Field.OF_COLUMN) {
      mapOf(entry, field)
          .forEach(
              (id, value) ->
                  statistics
                      .computeIfAbsent((Integer) id, absent -> new Columns.Builder())
                      .set(field, rows, value));
    }
    rows++;
  }

  private void inherit(Object[] entry) {
    fill(entry, Field.CONTENT, 0L);
    fill(entry, Field.SNAPSHOT, manifest.snapshotId());
    // Format 1 has no sequence numbers.
    if (manifest.sequenceNumber() == 0 || entry[Field.STATUS.ordinal()].equals(ADDED)) {
      fill(entry, Field.SEQUENCE, manifest.sequenceNumber());
      fill(entry, Field.FILE_SEQUENCE, manifest.sequenceNumber());
    }
    if (nextRowId == null) {
      entry[Field.FIRST_ROW.ordinal()] = null;
    } else if (entry[Field.FIRST_ROW.ordinal()] == null) {
      entry[Field.FIRST_ROW.ordinal()] = nextRowId;
      nextRowId += (Long) entry[Field.RECORDS.ordinal()];
    }
  }

  private static void fill(Object[] entry, Field field, @Nullable Long value) {
    if (entry[field.ordinal()] == null) {
      entry[field.ordinal()] = value;
    }
  }

  private static long formatOf(ByteBuffer name) {
    return FileFormat.fromString(text(name)).ordinal();
  }

  private static @Nullable Long targetOf(Object[] entry) {
    Object path = entry[Field.REFERENCED.ordinal()];
    Object lower = mapOf(entry, Field.LOWER).get(PATH_COLUMN);
    if (path == null && Objects.equals(lower, mapOf(entry, Field.UPPER).get(PATH_COLUMN))) {
      path = lower;
    }
    return path == null ? null : (long) text((ByteBuffer) path).hashCode();
  }

  private static String text(ByteBuffer bytes) {
    return new String(ByteBuffers.toByteArray(bytes), UTF_8);
  }

  private static Map<?, ?> mapOf(Object[] entry, Field field) {
    return requireNonNullElse((Map<?, ?>) entry[field.ordinal()], Map.of());
  }

  /** As a bound is stored. The column may have been widened, or dropped, since. */
  private static @Nullable ByteBuffer bytesOf(Type type, @Nullable Object value) {
    if (value == null || type.typeId() == Type.TypeID.UNKNOWN) {
      return null;
    }
    return switch (type.typeId()) {
      case INTEGER, DATE -> Conversions.toByteBuffer(type, Math.toIntExact((Long) value));
      case DOUBLE ->
          Conversions.toByteBuffer(
              type, value instanceof Float narrow ? narrow.doubleValue() : (Double) value);
      case STRING, BINARY, FIXED, UUID, DECIMAL -> {
        // Throws now what reading it would.
        Conversions.fromByteBuffer(type, (ByteBuffer) value);
        yield (ByteBuffer) value;
      }
      default -> Conversions.toByteBuffer(type, value);
    };
  }

  PackedManifest build() {
    Map<Integer, Ranges> columns = new HashMap<>();
    // A file with an unknown number of rows matches any filter, so its bounds must not exclude it.
    statistics.forEach(
        (id, values) ->
            columns.put(
                id,
                new Ranges(
                    values.build(rows),
                    rows,
                    isData && countsRows ? layout.columns.get(id) : null,
                    Field.LOWER,
                    Field.UPPER)));
    List<Ranges> fields = new ArrayList<>();
    for (Columns.Builder values : partition) {
      Type type = layout.partition.fields().get(fields.size()).type();
      fields.add(new Ranges(values.build(rows), rows, type, Field.PARTITION, Field.PARTITION));
    }
    return new PackedManifest(
        manifest,
        new PackedManifest.Files(
            rows, files.build(rows), fields, isData ? Map.of() : columns, Set.copyOf(equalityIds)),
        columns);
  }
}
