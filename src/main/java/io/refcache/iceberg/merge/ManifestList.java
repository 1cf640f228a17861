package io.refcache.iceberg.merge;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Writes the manifest list of a new snapshot. The library does that only inside its own operations,
 * none of which takes a sequence number for each file.
 */
final class ManifestList {
  private ManifestList() {}

  /** Returns how many row ids it gave out, from {@code firstRowId} on. */
  static long write(
      OutputFile file,
      int format,
      List<ManifestFile> manifests,
      Map<String, String> header,
      long sequenceNumber,
      long firstRowId) {
    Schema schema = schemaOf(format);
    long nextRowId = firstRowId;
    try (FileAppender<StructLike> out =
        InternalData.write(FileFormat.AVRO, file)
            .schema(schema)
            .named("manifest_file")
            .meta(header)
            .overwrite()
            .build()) {
      for (ManifestFile manifest : manifests) {
        Map<Types.NestedField, @Nullable Object> values = new HashMap<>();
        values.put(ManifestFile.PATH, manifest.path());
        values.put(ManifestFile.LENGTH, manifest.length());
        values.put(ManifestFile.SPEC_ID, manifest.partitionSpecId());
        values.put(ManifestFile.MANIFEST_CONTENT, manifest.content().id());
        // A new manifest has no numbers yet.
        values.put(
            ManifestFile.SEQUENCE_NUMBER,
            manifest.sequenceNumber() < 0 ? sequenceNumber : manifest.sequenceNumber());
        values.put(
            ManifestFile.MIN_SEQUENCE_NUMBER,
            manifest.minSequenceNumber() < 0 ? sequenceNumber : manifest.minSequenceNumber());
        values.put(ManifestFile.SNAPSHOT_ID, manifest.snapshotId());
        values.put(ManifestFile.ADDED_FILES_COUNT, manifest.addedFilesCount());
        values.put(ManifestFile.EXISTING_FILES_COUNT, manifest.existingFilesCount());
        values.put(ManifestFile.DELETED_FILES_COUNT, manifest.deletedFilesCount());
        values.put(ManifestFile.ADDED_ROWS_COUNT, manifest.addedRowsCount());
        values.put(ManifestFile.EXISTING_ROWS_COUNT, manifest.existingRowsCount());
        values.put(ManifestFile.DELETED_ROWS_COUNT, manifest.deletedRowsCount());
        values.put(ManifestFile.PARTITION_SUMMARIES, manifest.partitions());
        values.put(ManifestFile.KEY_METADATA, manifest.keyMetadata());
        values.put(ManifestFile.FIRST_ROW_ID, manifest.firstRowId());
        if (format >= 3
            && manifest.content() == ManifestContent.DATA
            && manifest.firstRowId() == null) {
          values.put(ManifestFile.FIRST_ROW_ID, nextRowId);
          nextRowId += manifest.existingRowsCount() + manifest.addedRowsCount();
        }
        GenericRecord entry = GenericRecord.create(schema);
        values.forEach(
            (field, value) -> {
              if (schema.findField(field.fieldId()) != null) {
                entry.setField(field.name(), value);
              }
            });
        out.add(entry);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return nextRowId - firstRowId;
  }

  /** As the specification has it for each format. */
  private static Schema schemaOf(int format) {
    List<Types.NestedField> fields =
        new ArrayList<>(List.of(ManifestFile.PATH, ManifestFile.LENGTH, ManifestFile.SPEC_ID));
    if (format >= 2) {
      Stream.of(
              ManifestFile.MANIFEST_CONTENT,
              ManifestFile.SEQUENCE_NUMBER,
              ManifestFile.MIN_SEQUENCE_NUMBER)
          .forEach(field -> fields.add(field.asRequired()));
    }
    Stream.of(
            ManifestFile.SNAPSHOT_ID,
            ManifestFile.ADDED_FILES_COUNT,
            ManifestFile.EXISTING_FILES_COUNT,
            ManifestFile.DELETED_FILES_COUNT,
            ManifestFile.ADDED_ROWS_COUNT,
            ManifestFile.EXISTING_ROWS_COUNT,
            ManifestFile.DELETED_ROWS_COUNT)
        .forEach(field -> fields.add(format >= 2 ? field.asRequired() : field));
    fields.add(ManifestFile.PARTITION_SUMMARIES);
    fields.add(ManifestFile.KEY_METADATA);
    if (format >= 3) {
      fields.add(ManifestFile.FIRST_ROW_ID);
    }
    return new Schema(fields);
  }
}
