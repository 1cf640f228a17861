package io.refcache.tools.gc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import com.google.common.collect.Iterables;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.tables.DeletedFiles.Watch;
import io.refcache.iceberg.warehouse.FileKeys;
import io.refcache.iceberg.warehouse.StoredFile;
import io.refcache.store.SharedValues;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.maintenance.CondemnedFiles;
import io.refcache.store.postgres.maintenance.ExpiredCommits;
import io.refcache.store.postgres.maintenance.MetadataRows;
import io.refcache.tools.gc.TableDirectories.Directory;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Condemns files, deletes those that are due, and keeps the record of both. */
final class Deletions {
  private static final Duration RECORD_KEPT = Duration.ofDays(90);

  private final IcebergCatalog catalog;
  private final Epoch epoch;
  private final OffsetDateTime dueFrom;
  private final CondemnedFiles record;
  private final Set<Directory> changed = new HashSet<>();
  private boolean deleting;

  Deletions(IcebergCatalog catalog, Epoch epoch, OffsetDateTime dueFrom) {
    this.catalog = catalog;
    this.epoch = epoch;
    this.dueFrom = dueFrom;
    this.record = new CondemnedFiles(catalog.stores().database());
  }

  /**
   * Call before any listing. A commit that was not yet told to check its files has then written its
   * metadata file already, and the listing shows that.
   */
  void begin(Collection<Directory> directories) {
    watch(directories, before -> new Watch(before.newestMetadata(), false));
  }

  /** Asks the store about the files that a run was deleting when it failed or was killed. */
  void settle(Directory directory) {
    Map<Boolean, List<String>> byPresence =
        record.unconfirmed(directory.path).stream()
            .collect(partitioningBy(catalog.warehouses()::exists));
    byPresence.forEach(
        (present, files) -> {
          if (present && !files.isEmpty()) {
            record.release(files);
          } else if (!files.isEmpty()) {
            record.confirm(files);
          }
        });
  }

  void spare(List<StoredFile> files) {
    if (!files.isEmpty()) {
      record.spare(locations(files));
    }
  }

  /** Returns those that it has deleted. */
  List<StoredFile> condemnOrDelete(Directory directory, List<StoredFile> garbage) {
    changed.add(directory);
    Set<String> due =
        record.condemn(
            directory.table(),
            garbage.stream()
                .map(
                    file ->
                        new CondemnedFiles.Candidate(
                            file.location(),
                            // In a folder, the last key is where its links lead.
                            FileKeys.fingerprint(
                                requireNonNull(Iterables.getLast(FileKeys.of(file.location())))),
                            file.bytes(),
                            file.modifiedMillis()))
                .toList(),
            dueFrom);
    if (due.isEmpty()) {
      return List.of();
    }
    if (!deleting) {
      deleting = true;
      new ExpiredCommits(catalog.stores().database()).makeFinal(dueFrom);
    }
    Set<String> claimed = record.claim(epoch, due);
    List<StoredFile> doomed =
        garbage.stream().filter(file -> claimed.contains(file.location())).toList();
    catalog.warehouses().of(directory.path).delete(locations(doomed));
    record.confirm(claimed);
    return doomed;
  }

  /**
   * Call after a whole directory was swept: a file that was due and still waits was not there. Its
   * row would make later commits final too early.
   */
  void forgetVanished(Directory directory, List<String> inner) {
    record.forgetWaiting(directory.path, dueFrom, inner);
  }

  /** {@code whole} is false if the run passed over directories that were not chosen. */
  void finish(boolean whole) {
    watch(changed, before -> before);
    record.trim(dueFrom.minus(RECORD_KEPT));
    if (whole) {
      new MetadataRows(catalog.stores().database()).trimFormer(dueFrom.minus(RECORD_KEPT));
    }
  }

  /** Has the tables' watches cover the record, and what {@code kept} leaves of the earlier ones. */
  private void watch(Collection<Directory> directories, UnaryOperator<Watch> kept) {
    Map<UUID, Watch> watches = new HashMap<>();
    for (Directory directory : directories) {
      CondemnedFiles.Summary summary = record.summarize(directory.path, dueFrom);
      var watch = new Watch(summary.newestMetadata(), summary.losesOthers());
      directory.tables().forEach(table -> watches.merge(table, watch, Deletions::both));
    }
    SharedValues values = catalog.stores().values();
    watches.forEach(
        (table, found) ->
            values.update(
                Watch.nameOf(table),
                before -> both(found, kept.apply(Watch.parse(before))).text()));
  }

  private static Watch both(Watch one, Watch other) {
    return new Watch(
        Math.max(one.newestMetadata(), other.newestMetadata()),
        one.losesOthers() || other.losesOthers());
  }

  private static List<String> locations(List<StoredFile> files) {
    return files.stream().map(StoredFile::location).toList();
  }
}
