package io.refcache.iceberg.manifests;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.refcache.iceberg.warehouse.ManifestIO;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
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
  private static final Field[] FIELDS = Field.values();
  private static final int PATH_COLUMN = MetadataColumns.DELETE_FILE_PATH.fieldId();
  private static final List<Field> REQUIRED =
      List.of(Field.STATUS, Field.SNAPSHOT, Field.SEQUENCE, Field.PATH, Field.RECORDS, Field.SIZE);

  private final ManifestFile manifest;
  private final Layout layout;
  private final boolean isData;
  private final Map<Field, @Nullable Object> entry = new EnumMap<>(Field.class);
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

  /** {@code values} are in the order of the fields. */
  void add(Object[] values) {
    for (int i = 0; i < FIELDS.length; i++) {
      entry.put(FIELDS[i], values[i]);
    }
    if (ManifestIO.DELETED.equals(entry.get(Field.STATUS))) {
      return;
    }
    inherit();
    REQUIRED.forEach(field -> requireNonNull(entry.get(field)));
    FileContent content =
        FileContent.fromId(Math.toIntExact((Long) requireNonNull(entry.get(Field.CONTENT))));
    checkArgument(isData == (content == FileContent.DATA));
    countsRows &= (Long) requireNonNull(entry.get(Field.RECORDS)) >= 0;
    entry.put(Field.FORMAT, formatOf((ByteBuffer) requireNonNull(entry.get(Field.FORMAT))));
    entry.put(Field.TARGET, content == FileContent.POSITION_DELETES ? targetOf() : null);
    if (content == FileContent.EQUALITY_DELETES) {
      ((List<?>) requireNonNull(entry.get(Field.EQUALITY_IDS)))
          .forEach(id -> equalityIds.add(Math.toIntExact((Long) id)));
    }
    Field.OF_FILE.forEach(field -> files.set(field, rows, entry.get(field)));
    for (int i = 0; i < partition.size(); i++) {
      Types.NestedField field = layout.partition.fields().get(i);
      ByteBuffer value = bytesOf(field.type(), mapOf(Field.PARTITION).get(field.fieldId()));
      partition.get(i).set(Field.PARTITION, rows, value);
      partition.get(i).set(Field.NULLS, rows, value == null ? 1L : 0L);
    }
    for (Field field : Field.OF_COLUMN) {
      mapOf(field)
          .forEach(
              (id, value) ->
                  statistics
                      .computeIfAbsent((Integer) id, absent -> new Columns.Builder())
                      .set(field, rows, value));
    }
    rows++;
  }

  private void inherit() {
    entry.putIfAbsent(Field.CONTENT, 0L);
    entry.putIfAbsent(Field.SNAPSHOT, manifest.snapshotId());
    // Format 1 has no sequence numbers.
    if (manifest.sequenceNumber() == 0 || Objects.equals(entry.get(Field.STATUS), ADDED)) {
      entry.putIfAbsent(Field.SEQUENCE, manifest.sequenceNumber());
      entry.putIfAbsent(Field.FILE_SEQUENCE, manifest.sequenceNumber());
    }
    if (nextRowId == null) {
      entry.put(Field.FIRST_ROW, null);
    } else if (entry.get(Field.FIRST_ROW) == null) {
      entry.put(Field.FIRST_ROW, nextRowId);
      nextRowId += (Long) requireNonNull(entry.get(Field.RECORDS));
    }
  }

  private static long formatOf(ByteBuffer name) {
    return FileEntry.FORMATS.indexOf(FileFormat.fromString(text(name)));
  }

  private @Nullable Long targetOf() {
    Object path = entry.get(Field.REFERENCED);
    Object lower = mapOf(Field.LOWER).get(PATH_COLUMN);
    if (path == null && Objects.equals(lower, mapOf(Field.UPPER).get(PATH_COLUMN))) {
      path = lower;
    }
    return path == null ? null : (long) text((ByteBuffer) path).hashCode();
  }

  private static String text(ByteBuffer bytes) {
    return new String(ByteBuffers.toByteArray(bytes), UTF_8);
  }

  private Map<?, ?> mapOf(Field field) {
    return requireNonNullElse((Map<?, ?>) entry.get(field), Map.of());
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
