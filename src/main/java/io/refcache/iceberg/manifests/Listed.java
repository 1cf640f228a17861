package io.refcache.iceberg.manifests;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.UUID;
import org.apache.iceberg.ManifestFile;
import org.jspecify.annotations.Nullable;

/**
 * A manifest as a list has it.
 *
 * @param name all that its files inherit from the list. It has the table's id, since a hit in the
 *     cache checks no directory.
 */
public record Listed(ManifestFile file, String name) {
  public static Listed of(UUID table, ManifestFile file) {
    return new Listed(
        file,
        table
            + " "
            + file.length()
            + " "
            + file.content().id()
            + " "
            + file.snapshotId()
            + " "
            + file.sequenceNumber()
            + " "
            + file.firstRowId()
            + " "
            + file.path().length()
            + " "
            + file.path());
  }

  /** Null where the list does not say, as in format 1. */
  public @Nullable Long liveFiles() {
    return file.addedFilesCount() == null || file.existingFilesCount() == null
        ? null
        : (long) file.addedFilesCount() + file.existingFilesCount();
  }

  long heapBytes() {
    long bytes =
        400 + 4L * name.length() + (file.keyMetadata() == null ? 0 : file.keyMetadata().capacity());
    for (var range :
        requireNonNullElse(file.partitions(), List.<ManifestFile.PartitionFieldSummary>of())) {
      bytes +=
          160L
              + (range.lowerBound() == null ? 0 : range.lowerBound().capacity())
              + (range.upperBound() == null ? 0 : range.upperBound().capacity());
    }
    return bytes;
  }
}
