package io.refcache.iceberg.tables;

import static java.util.stream.Collectors.toCollection;

import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.warehouse.FileKeys;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.ManifestIO;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.model.RepositoryException;
import io.refcache.model.ValueUpdate;
import io.refcache.store.DeletionRecord;
import io.refcache.store.SharedValues;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a write that names a file which {@code gc} has deleted, and saves the condemned files
 * that a write names. docs/internals/storage.md explains why that holds beside a running {@code
 * gc}.
 */
public final class DeletedFiles {
  private static final int FILES_PER_QUERY = 5000;

  /**
   * What {@code gc} tells the nodes of a table, so that a usual commit need not ask.
   *
   * @param newestMetadata the highest number of a condemned or deleted metadata file; -1 for none
   * @param losesOthers files that a snapshot may name are deleted, or about to be
   */
  public record Watch(long newestMetadata, boolean losesOthers) {
    public static final Watch NONE = new Watch(-1, false);

    public static String nameOf(UUID table) {
      return ValueUpdate.PREFIX + "gc/" + table;
    }

    public static Watch parse(String text) {
      return text.isEmpty()
          ? NONE
          : new Watch(Long.parseLong(text.split(" ", -1)[0]), text.contains(" others"));
    }

    public String text() {
      return equals(NONE) ? "" : newestMetadata + (losesOthers ? " others" : "");
    }
  }

  private final DeletionRecord record;
  private final SharedValues values;
  private final Warehouses warehouses;
  private final int limit;

  public DeletedFiles(
      DeletionRecord record, SharedValues values, Warehouses warehouses, int maxMetadataBytes) {
    this.record = record;
    this.values = values;
    this.warehouses = warehouses;
    this.limit = maxMetadataBytes;
  }

  Watch watchOf(UUID table) {
    return Watch.parse(values.get(Watch.nameOf(table)));
  }

  /**
   * Call between writing the file of {@code next} and committing it: a {@code gc} that begins later
   * finds that file, and keeps what it names.
   */
  <M> void checkWritten(UUID contentId, @Nullable Stored<M> base, Stored<M> next) {
    if (next.metadata() instanceof TableMetadata after) {
      var before = base == null ? null : (TableMetadata) base.metadata();
      if (!addedFiles(before, after).isEmpty()
          && (before == null ? isTouched(next.directories()) : watchOf(contentId).losesOthers())) {
        saveAdded(before, after, true);
      }
    }
  }

  /** For a metadata file that was there before the request. */
  void checkRegistered(String file, Object metadata, List<Location> directories) {
    record.announce(List.of(file));
    if (isTouched(directories)) {
      checkAnnounced(file, null, metadata);
    }
  }

  void checkAnnounced(String file, @Nullable TableMetadata before, Object metadata) {
    if (metadata instanceof TableMetadata table) {
      // What a file names is condemned no sooner than the file. Else only its newest files can be.
      saveAdded(before, table, before != null || record.has(fingerprints(List.of(file))));
    }
    // Last, so that the file is still condemned if the write is refused and sent again.
    save(List.of(file));
  }

  DeletionRecord record() {
    return record;
  }

  private boolean isTouched(List<Location> directories) {
    return !record.touched(directories.stream().map(Location::asDirectory).toList()).isEmpty();
  }

  private void saveAdded(
      @Nullable TableMetadata before, TableMetadata after, boolean allSnapshots) {
    save(addedFiles(before, after));
    var io = new ManifestIO(warehouses, limit, anyFile -> {});
    Set<String> seen = new HashSet<>();
    for (AddedFiles added : AddedFiles.between(before, after, io)) {
      Snapshot snapshot = added.snapshot();
      if (!allSnapshots && !snapshot.equals(after.currentSnapshot())) {
        continue;
      }
      if (before != null && snapshot.parentId() != null) {
        manifestsOf(before.snapshot(snapshot.parentId()), io)
            .forEach(inherited -> seen.add(inherited.path()));
      }
      // Not only its own: it may build on a snapshot that the table no longer has.
      List<ManifestFile> manifests =
          manifestsOf(snapshot, io).stream().filter(each -> seen.add(each.path())).toList();
      List<String> files =
          manifests.stream().map(ManifestFile::path).collect(toCollection(ArrayList::new));
      Consumer<String> collect =
          file -> {
            files.add(file);
            if (files.size() >= FILES_PER_QUERY) {
              save(files);
              files.clear();
            }
          };
      for (ManifestFile manifest : manifests) {
        ifPresent(
            manifest.path(),
            () -> io.forEachFile(manifest.path(), (file, size) -> collect.accept(file)));
      }
      save(files);
    }
  }

  private List<ManifestFile> manifestsOf(@Nullable Snapshot snapshot, ManifestIO io) {
    List<ManifestFile> manifests = new ArrayList<>();
    if (snapshot != null && snapshot.manifestListLocation() != null) {
      // A copy, because a snapshot keeps the list that it has read.
      ifPresent(
          snapshot.manifestListLocation(),
          () ->
              manifests.addAll(
                  SnapshotParser.fromJson(SnapshotParser.toJson(snapshot)).allManifests(io)));
    }
    return manifests;
  }

  /** Whether a missing file was deleted by {@code gc} is for the record to say. */
  private void ifPresent(String file, Runnable read) {
    try {
      if (warehouses.holds(file)) {
        read.run();
      }
    } catch (UnreadableFileException e) {
      if (!e.isMissing()) {
        throw RepositoryException.badRequest(String.valueOf(e.getMessage()));
      }
    }
  }

  private void save(Collection<String> files) {
    if (files.isEmpty()) {
      return;
    }
    for (DeletionRecord.Lost lost : record.save(fingerprints(files))) {
      String file = lost.location();
      // A job that is run again may write the same names.
      if (!lost.confirmed() || !warehouses.exists(file)) {
        // The folders' names hold partition values, which the caller need not be allowed to see.
        throw RepositoryException.badRequest(
            "This change needs the file %s, which 'refcache gc' has deleted. Nothing was changed. If a job wrote the file, run the job again, and make gc's --wait longer than any job."
                .formatted(file.substring(file.lastIndexOf('/') + 1)));
      }
    }
  }

  private static Set<String> addedFiles(@Nullable TableMetadata before, TableMetadata after) {
    return TableFormat.INSTANCE.addedFiles(before, after);
  }

  private static long[] fingerprints(Collection<String> files) {
    return files.stream()
        .flatMap(file -> FileKeys.of(file).stream())
        .mapToLong(FileKeys::fingerprint)
        .toArray();
  }
}
