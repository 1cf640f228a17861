package io.refcache.iceberg.tables;

import static org.apache.iceberg.types.Types.NestedField.required;

import java.io.IOException;
import java.io.UncheckedIOException;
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

/**
 * Reads which files a manifest holds. The library's reader of manifests takes a partition value of
 * the type {@code fixed} for one of any length, and loses its place even where it only skips it.
 */
public final class ManifestPaths {
  private static final Schema ENTRY =
      new Schema(
          required(0, "status", Types.IntegerType.get()),
          required(2, "data_file", Types.StructType.of(DataFile.FILE_PATH)));
  private static final int DELETED = 2;

  private ManifestPaths() {}

  /** The locations of its live data files or delete files. */
  public static void forEach(ManifestFile manifest, FileIO io, Consumer<String> action) {
    try (CloseableIterable<StructLike> entries =
        Avro.read(io.newInputFile(manifest.path()))
            .project(ENTRY)
            .createResolvingReader(PlannedDataReader::create)
            .build()) {
      for (StructLike entry : entries) {
        if (entry.get(0, Integer.class) != DELETED) {
          action.accept(entry.get(1, StructLike.class).get(0, String.class));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
