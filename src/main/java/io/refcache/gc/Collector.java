package io.refcache.gc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import io.refcache.maintenance.CommitEntry;
import io.refcache.maintenance.MaintenanceException;
import io.refcache.maintenance.Progress;
import io.refcache.maintenance.disk.DiskQueue;
import io.refcache.maintenance.disk.TempFiles;
import io.refcache.store.postgres.CondemnedFiles;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.ExpiredCommits;
import io.refcache.store.postgres.PostgresOwnerStore;
import io.refcache.store.postgres.PostgresOwnerStore.Directory;
import io.refcache.store.postgres.Stores;
import io.refcache.warehouse.DirectoryScan;
import io.refcache.warehouse.Location;
import io.refcache.warehouse.StoredFile;
import io.refcache.warehouse.Warehouse;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files that no kept commit needs and, if asked to, deletes them in two runs: the first
 * condemns a file, and a later one that still finds no use for it deletes it. The wait between them
 * covers readers under way, and writers that have yet to commit.
 */
public final class Collector {
  private static final Duration RECORD_KEPT = Duration.ofDays(90);

  /**
   * What a run keeps, and where it may delete.
   *
   * @param grace how long a deleted or reset ref stays restorable, if that is longer than {@code
   *     keep}
   * @param includeRegistered also sweeps directories that the catalog did not start empty
   * @param ignoreOutside takes on trust that tables outside the warehouses use no file in them
   */
  public record Options(
      Duration keep,
      Duration grace,
      Duration delay,
      boolean delete,
      boolean includeRegistered,
      boolean ignoreOutside) {}

  public record Amount(long files, long bytes) {
    static final Amount NONE = new Amount(0, 0);

    public Amount minus(Amount part) {
      return new Amount(files - part.files, bytes - part.bytes);
    }

    Amount plus(List<StoredFile> more) {
      return new Amount(
          files + more.size(), bytes + more.stream().mapToLong(StoredFile::bytes).sum());
    }
  }

  /**
   * {@code deleted} is part of {@code unneeded}. The rest of that is condemned, unless it was a dry
   * run.
   */
  public record TableReport(String table, String directory, Amount unneeded, Amount deleted) {}

  /**
   * What a run found and did.
   *
   * @param tables those that have unneeded files
   * @param skippedDirectories those of registered and imported tables, and those in no warehouse
   */
  public record Report(
      boolean dryRun,
      long keptCommits,
      long expiredCommits,
      Amount needed,
      Amount unneeded,
      Amount deleted,
      long skippedDirectories,
      List<TableReport> tables) {}

  private final Lake lake;
  private final Options options;
  private final @Nullable Epoch epoch;
  private final Progress progress;
  private final LiveFiles live;
  private final Retention retention;
  private final PostgresOwnerStore owners;
  private final CondemnedFiles condemned;
  private final OffsetDateTime dueFrom;
  private Amount needed = Amount.NONE;
  private Amount unneeded = Amount.NONE;
  private Amount deleted = Amount.NONE;
  private boolean deleting;

  private Collector(
      Lake lake, Options options, @Nullable Epoch epoch, TempFiles files, Progress progress) {
    this.lake = lake;
    this.options = options;
    this.epoch = epoch;
    this.progress = progress;
    this.live = new LiveFiles(lake, options.ignoreOutside(), files, progress);
    this.retention = new Retention(lake.stores(), options, epoch, files, progress, live::add);
    this.owners = new PostgresOwnerStore(lake.stores().database());
    this.condemned = new CondemnedFiles(lake.stores().database());
    this.dueFrom = retention.began().minus(options.delay());
  }

  public static Report run(Lake lake, Options options, Progress progress) {
    try (var files = new TempFiles()) {
      return options.delete()
          ? Epoch.tryRun(
                  lake.stores().database(),
                  epoch -> new Collector(lake, options, epoch, files, progress).collect())
              .orElseThrow(MaintenanceException::busy)
          : new Collector(lake, options, null, files, progress).collect();
    }
  }

  private Report collect() {
    DiskQueue<CommitEntry> expiring = retention.decide();
    // First, so that a run that has to stop has changed nothing.
    live.mark();
    if (epoch != null) {
      retention.expire(epoch, expiring);
      live.mark();
    }
    List<TableReport> tables = new ArrayList<>();
    long skipped = 0;
    String swept = null;
    SortedMap<String, Directory> directories = directories();
    for (Directory directory : directories.values()) {
      Optional<Location> location = lake.warehouses().find(directory.location());
      if (swept != null && directory.location().startsWith(swept)) {
        continue;
      }
      // A directory that has become a link leads to files that are not known to be ours.
      if (!mayDeleteIn(directory)
          || !location.map(Location::asDirectory).equals(Optional.of(directory.location()))) {
        skipped++;
        continue;
      }
      swept = directory.location();
      List<String> foreign =
          directories.subMap(swept, swept + Character.MAX_VALUE).values().stream()
              .filter(inner -> !mayDeleteIn(inner))
              .map(Directory::location)
              .toList();
      skipped += foreign.size();
      TableReport table = sweep(directory.table(), location.orElseThrow(), foreign);
      if (table.unneeded().files() > 0) {
        tables.add(table);
      }
    }
    if (epoch != null) {
      condemned.trim(dueFrom.minus(RECORD_KEPT));
    }
    return new Report(
        epoch == null,
        retention.keptCount(),
        retention.expiredCount(),
        needed,
        unneeded,
        deleted,
        skipped,
        tables);
  }

  /**
   * Each before those in it. Tables that came through API v2 or an import have none on record until
   * someone looks for them.
   */
  private SortedMap<String, Directory> directories() {
    SortedMap<String, Directory> all = new TreeMap<>();
    if (options.includeRegistered()) {
      Stores stores = lake.stores();
      new DirectoryScan(
              stores.refs(),
              lake.repository(),
              stores.description().defaultBranch(),
              lake.warehouses(),
              users -> {
                users.forEach(
                    user ->
                        all.put(
                            user.directory(), new Directory(user.directory(), user.name(), false)));
                if (epoch != null) {
                  owners.addCandidates(users);
                }
              })
          .catchUp();
    }
    for (var page = owners.directoriesAfter("");
        !page.isEmpty();
        page = owners.directoriesAfter(page.get(page.size() - 1).location())) {
      page.forEach(directory -> all.put(directory.location(), directory));
    }
    return all;
  }

  private boolean mayDeleteIn(Directory directory) {
    return directory.created() || options.includeRegistered();
  }

  private TableReport sweep(String table, Location directory, List<String> except) {
    Amount unneededBefore = unneeded;
    Amount deletedBefore = deleted;
    Warehouse warehouse = lake.warehouses().of(directory.text());
    warehouse.list(
        directory,
        page -> {
          List<StoredFile> garbage =
              withoutNeeded(
                  page.stream()
                      .filter(file -> except.stream().noneMatch(file.location()::startsWith))
                      .toList());
          if (epoch != null && !garbage.isEmpty()) {
            garbage = condemnOrDelete(epoch, table, warehouse, garbage);
          }
          unneeded = unneeded.plus(garbage);
          progress.report(needed.files() + unneeded.files(), "files listed");
        });
    if (epoch != null) {
      condemned.forgetVanished(directory.asDirectory(), dueFrom);
    }
    return new TableReport(
        table, directory.text(), unneeded.minus(unneededBefore), deleted.minus(deletedBefore));
  }

  /** Returns those that are still unneeded. */
  private List<StoredFile> condemnOrDelete(
      Epoch own, String table, Warehouse warehouse, List<StoredFile> candidates) {
    retention.catchUp();
    live.mark();
    List<StoredFile> garbage = withoutNeeded(candidates);
    Set<String> due =
        condemned.condemn(
            table,
            locations(garbage),
            garbage.stream().mapToLong(StoredFile::bytes).toArray(),
            garbage.stream().mapToLong(StoredFile::modifiedMillis).toArray(),
            dueFrom);
    List<StoredFile> doomed =
        garbage.stream().filter(file -> due.contains(file.location())).toList();
    if (!doomed.isEmpty()) {
      if (!deleting) {
        deleting = true;
        new ExpiredCommits(lake.stores().database()).makeFinal(dueFrom);
      }
      condemned.recordDeletion(own, locations(doomed));
      warehouse.delete(locations(doomed));
      deleted = deleted.plus(doomed);
    }
    return garbage;
  }

  private List<StoredFile> withoutNeeded(List<StoredFile> files) {
    Map<Boolean, List<StoredFile>> byUse =
        files.stream().collect(partitioningBy(file -> live.contains(file.location())));
    List<StoredFile> used = requireNonNull(byUse.get(true));
    needed = needed.plus(used);
    if (epoch != null && !used.isEmpty()) {
      condemned.spare(locations(used));
    }
    return requireNonNull(byUse.get(false));
  }

  private static List<String> locations(List<StoredFile> files) {
    return files.stream().map(StoredFile::location).toList();
  }
}
