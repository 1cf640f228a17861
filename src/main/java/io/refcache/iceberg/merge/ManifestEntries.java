package io.refcache.iceberg.merge;

import static java.util.Objects.requireNonNullElse;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Reads which snapshots a manifest's files are from. The library's reader of manifests takes a
 * partition value of the type {@code fixed} for one of any length, and loses its place even where
 * it only skips it.
 */
final class ManifestEntries {
  private static final NestedField STATUS = required(0, "status", Types.IntegerType.get());
  private static final int DELETED = 2;

  private ManifestEntries() {}

  /**
   * For each live file, the snapshot that added it. The library reads that, but does not show it.
   */
  static List<Long> snapshots(ManifestFile manifest, FileIO io) {
    List<Long> ids = new ArrayList<>();
    var field = NestedField.optional(1, "snapshot_id", Types.LongType.get());
    try (CloseableIterable<StructLike> entries =
        Avro.read(io.newInputFile(manifest.path()))
            .project(new Schema(STATUS, field))
            .createResolvingReader(PlannedDataReader::create)
            .build()) {
      for (StructLike entry : entries) {
        if (entry.get(0, Integer.class) != DELETED) {
          ids.add(requireNonNullElse(entry.get(1, Long.class), manifest.snapshotId()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ids;
  }
}
