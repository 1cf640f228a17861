package io.refcache.iceberg.merge;

import io.refcache.iceberg.manifests.ManifestCache;
import io.refcache.iceberg.manifests.Manifests;
import io.refcache.iceberg.tables.Stored;
import io.refcache.iceberg.tables.TableDiff;
import io.refcache.iceberg.tables.TableDiff.Count;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.ManifestIO;
import io.refcache.iceberg.warehouse.Warehouses;
import java.util.Collection;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.TableMetadata;

/**
 * Counts how two states of a table differ by comparing their files. The snapshots' summaries tell
 * nothing after an expiry, and count twice what both sides of a fork have removed.
 */
public record FileCounts(Warehouses warehouses, ManifestCache cache, int maxBytes) {
  /**
   * Reads manifests only where {@code rough} may be too high, and keeps it where it is lower, as
   * after a compaction.
   */
  public TableDiff refine(
      TableDiff rough, UUID table, Stored<TableMetadata> from, Stored<TableMetadata> to) {
    if (Objects.equals(rough.rows().added(), 0L) || Objects.equals(rough.rows().removed(), 0L)) {
      return rough;
    }
    Set<Location> directories = new HashSet<>(from.directories());
    directories.addAll(to.directories());
    var io = new ManifestIO(warehouses, maxBytes, file -> ManifestIO.requireIn(directories, file));
    FileChanges changes =
        FileChanges.between(
            from.metadata(), to.metadata(), new Manifests(table, cache, io), Set.of());
    Collection<ContentFile<?>> came = changes.added().values();
    Collection<ContentFile<?>> went = changes.removed().values();
    long gone =
        records(went, FileContent.DATA)
            + records(came, FileContent.POSITION_DELETES)
            - records(went, FileContent.POSITION_DELETES);
    return new TableDiff(
        lower(
            rough.rows(), records(came, FileContent.DATA) + Math.max(0, -gone), Math.max(0, gone)),
        lower(
            rough.files(),
            came.stream().filter(FileChanges::isData).count(),
            went.stream().filter(FileChanges::isData).count()),
        records(came, FileContent.EQUALITY_DELETES),
        rough.columns(),
        rough.columnsMoved(),
        rough.partitioningChanged(),
        rough.properties());
  }

  private static long records(Collection<ContentFile<?>> files, FileContent kind) {
    return files.stream()
        .filter(file -> file.content() == kind)
        .mapToLong(ContentFile::recordCount)
        .sum();
  }

  private static Count lower(Count rough, long added, long removed) {
    return rough.added() != null && rough.added() <= added
        ? rough
        : new Count(rough.from(), rough.to(), added, removed);
  }
}
