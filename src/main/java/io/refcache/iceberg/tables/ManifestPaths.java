package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNullElse;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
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
 * Reads which files a manifest holds. The library's reader of manifests takes a partition value of
 * the type {@code fixed} for one of any length, and loses its place even where it only skips it.
 */
public final class ManifestPaths {
  private static final NestedField STATUS = required(0, "status", Types.IntegerType.get());
  private static final int DELETED = 2;

  private ManifestPaths() {}

  /** The locations of its live data files or delete files. */
  public static void forEach(ManifestFile manifest, FileIO io, Consumer<String> action) {
    forEachLive(
        manifest,
        io,
        required(2, "data_file", Types.StructType.of(DataFile.FILE_PATH)),
        entry -> action.accept(entry.get(1, StructLike.class).get(0, String.class)));
  }

  /**
   * For each live file, the snapshot that added it. The library reads that, but does not show it.
   */
  public static List<Long> snapshots(ManifestFile manifest, FileIO io) {
    List<Long> ids = new ArrayList<>();
    forEachLive(
        manifest,
        io,
        NestedField.optional(1, "snapshot_id", Types.LongType.get()),
        entry -> ids.add(requireNonNullElse(entry.get(1, Long.class), manifest.snapshotId())));
    return ids;
  }

  /** Each entry has its status, and then {@code field}. */
  private static void forEachLive(
      ManifestFile manifest, FileIO io, NestedField field, Consumer<StructLike> action) {
    try (CloseableIterable<StructLike> entries =
        Avro.read(io.newInputFile(manifest.path()))
            .project(new Schema(STATUS, field))
            .createResolvingReader(PlannedDataReader::create)
            .build()) {
      for (StructLike entry : entries) {
        if (entry.get(0, Integer.class) != DELETED) {
          action.accept(entry);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
