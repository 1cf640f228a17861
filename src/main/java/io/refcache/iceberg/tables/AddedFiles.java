package io.refcache.iceberg.tables;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * What a new snapshot brings into a table. Files are read only when they are asked for, since a
 * usual commit reads none.
 */
public record AddedFiles(TableMetadata table, Snapshot snapshot, FileIO io) {
  /** For each snapshot that {@code before} lacks. That is null for a new table. */
  public static List<AddedFiles> between(
      @Nullable TableMetadata before, TableMetadata after, FileIO io) {
    return after.snapshots().stream()
        .filter(each -> before == null || before.snapshot(each.snapshotId()) == null)
        .map(each -> new AddedFiles(after, each, io))
        .toList();
  }

  /** Those that were written for this snapshot. */
  public List<ManifestFile> manifests() {
    return snapshot.allManifests(io).stream()
        .filter(each -> each.snapshotId() == null || each.snapshotId() == snapshot.snapshotId())
        .toList();
  }

  /** Data files and delete files. In format 1, also older ones whose manifests were merged in. */
  public void forEachFile(Consumer<ContentFile<?>> action) {
    for (ManifestFile manifest : manifests()) {
      if (manifest.hasAddedFiles()) {
        forEachFile(
            manifest,
            table,
            io,
            file -> {
              if (file.fileSequenceNumber() == null
                  || file.fileSequenceNumber() == snapshot.sequenceNumber()) {
                action.accept(file);
              }
            });
      }
    }
  }

  /** The live files of any manifest of a table. */
  public static void forEachFile(
      ManifestFile manifest, TableMetadata table, FileIO io, Consumer<ContentFile<?>> action) {
    try (CloseableIterable<? extends ContentFile<?>> files =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, io, table.specsById())
            : ManifestFiles.readDeleteManifest(manifest, io, table.specsById())) {
      files.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For a column whose values writers count, if they count any. */
  public static boolean mayHaveValues(ContentFile<?> file, int column) {
    if (file.valueCounts() == null || file.valueCounts().isEmpty()) {
      return true;
    }
    long nulls =
        file.nullValueCounts() == null ? 0 : file.nullValueCounts().getOrDefault(column, 0L);
    return file.valueCounts().getOrDefault(column, 0L) > nulls;
  }
}
