package io.refcache.tools.gc;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Iterables;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.warehouse.StoredFile;
import io.refcache.model.Commit;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.Writers;
import io.refcache.tools.CommitEntry;
import io.refcache.tools.Exclusive;
import io.refcache.tools.Progress;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.TempFiles;
import io.refcache.tools.gc.Survey.Verdict;
import io.refcache.tools.gc.TableDirectories.Directory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/**
 * Finds the files that no kept commit needs and, if asked to, deletes them in two runs: the first
 * condemns a file, and a later one that still finds no use for it deletes it. The wait between them
 * covers readers under way, and writers that have yet to commit.
 */
public final class Collector {
  /**
   * What a run keeps, and where it may delete.
   *
   * @param grace how long a deleted or reset ref stays restorable, if that is longer than {@code
   *     keep}
   * @param includeRegistered also sweeps directories that the catalog did not start empty
   * @param ignoreOutside takes on trust that tables outside the warehouses use no file in them
   * @param dropped also collects what went without a purge
   * @param ignoreOtherCatalogs takes on trust that no other catalog uses the files
   * @param below sweeps only this table, or those in this namespace; null for all
   */
  public record Options(
      Duration keep,
      Duration grace,
      Duration delay,
      boolean delete,
      boolean includeRegistered,
      boolean ignoreOutside,
      boolean dropped,
      boolean ignoreOtherCatalogs,
      @Nullable ContentKey below) {}

  public record Amount(long files, long bytes) {
    static final Amount NONE = new Amount(0, 0);

    static Amount of(List<StoredFile> files) {
      return new Amount(files.size(), files.stream().mapToLong(StoredFile::bytes).sum());
    }

    public Amount minus(Amount part) {
      return new Amount(files - part.files, bytes - part.bytes);
    }

    Amount plus(Amount more) {
      return new Amount(files + more.files, bytes + more.bytes);
    }
  }

  /**
   * {@code deleted} is part of {@code unneeded}. The rest of that is condemned, unless it was a dry
   * run.
   */
  public record TableReport(String table, String directory, Amount unneeded, Amount deleted) {}

  /** Why files are left alone. */
  public enum Reason {
    OUTSIDE("It is in no warehouse, or has become a link."),
    NO_TABLE("A table was to be made or registered there, and none is known to have been."),
    REGISTERED(
        "The catalog did not start it empty. If nothing else uses it, add --include-registered."),
    DROPPED("Dropped without a purge. If nothing else uses the files, add --dropped."),
    UNREADABLE("Mend the file, or drop the table and let its commits expire."),
    NOT_CHOSEN("It is not among those of --table."),
    OTHER_CATALOG("If no other catalog uses the files, add --ignore-other-catalogs.");

    final String explanation;

    Reason(String explanation) {
      this.explanation = explanation;
    }
  }

  /** {@code dropped} is what only a dropped table keeps there, and else null. */
  public record LeftAlone(
      String table,
      String directory,
      Reason reason,
      String explanation,
      @Nullable Amount dropped) {}

  /**
   * What a run found and did.
   *
   * @param tables those that have unneeded files
   * @param skippedDirectories the size of {@code leftAlone}
   */
  public record Report(
      boolean dryRun,
      long keptCommits,
      long expiredCommits,
      Amount needed,
      Amount unneeded,
      Amount deleted,
      long skippedDirectories,
      List<TableReport> tables,
      List<LeftAlone> leftAlone) {
    public long countUnreadable() {
      return leftAlone.stream()
          .filter(each -> each.reason() == Reason.UNREADABLE)
          .map(LeftAlone::table)
          .distinct()
          .count();
    }
  }

  private final IcebergCatalog catalog;
  private final Options options;
  private final @Nullable Epoch epoch;
  private final TempFiles files;
  private final Progress progress;
  private final TableDirectories directories;
  private final HiddenFiles hidden;
  private final LiveFiles live;
  private final LiveFiles underWay;
  private final LiveFiles ofDropped;
  private final LiveFiles onceCommitted;
  private final TableFates fates;
  private final Retention retention;
  private final @Nullable Deletions deletions;
  private final Map<Directory, Amount> unneeded = new HashMap<>();
  private final Map<Directory, Amount> deleted = new HashMap<>();
  private final Map<Directory, Amount> dropped = new HashMap<>();
  private Amount needed = Amount.NONE;

  private Collector(
      IcebergCatalog catalog,
      Options options,
      @Nullable Epoch epoch,
      TempFiles files,
      Progress progress) {
    this.catalog = catalog;
    this.options = options;
    this.epoch = epoch;
    this.files = files;
    this.progress = progress;
    // Before the history, which then has every table that has confirmed a directory.
    this.directories = new TableDirectories(catalog, options);
    this.hidden = new HiddenFiles(directories);
    this.live =
        new LiveFiles(
            catalog,
            options.ignoreOutside(),
            hidden::learn,
            new UnreadTables(catalog.warehouses(), directories),
            files,
            progress,
            null);
    this.underWay = live.besides();
    this.ofDropped = live.besides();
    this.onceCommitted = live.besides();
    this.fates = new TableFates(catalog.stores().objects()::findAll);
    this.retention = new Retention(catalog.stores(), options, epoch, files, progress, live::add);
    this.deletions =
        epoch == null
            ? null
            : new Deletions(catalog, epoch, retention.began().minus(options.delay()));
  }

  public static Report run(IcebergCatalog catalog, Options options, Progress progress) {
    if (options.delete()) {
      return Exclusive.run(
          catalog.stores(),
          (epoch, files) -> new Collector(catalog, options, epoch, files, progress).collect());
    }
    try (var files = new TempFiles()) {
      return new Collector(catalog, options, null, files, progress).collect();
    }
  }

  private Report collect() {
    Set<Directory> chosen = mark();
    OtherCatalogs others =
        options.ignoreOtherCatalogs()
            ? null
            : new OtherCatalogs(catalog, retention.began().toInstant(), files);
    var survey = new Survey(catalog, directories, fates, others, files);

    survey.limitTo(chosen);
    survey.leaveUnread(live.unread().problems());
    if (deletions != null) {
      directories.remember(fates);
      chosen.stream()
          .filter(directory -> !survey.has(directory, Reason.OUTSIDE))
          .forEach(deletions::settle);
      deletions.begin(directories.all());
    }
    Listing listing = survey.list(hidden, progress);
    survey.judgeMetadata(
        retention.began(), hidden, underWay::addMetadata, onceCommitted::addMetadata);
    underWay.mark();
    onceCommitted.mark();
    survey.leaveAlone(
        ofDropped.unread().problems().keySet().stream()
            .collect(toMap(table -> table, table -> Verdict.of(Reason.DROPPED))));
    listing.forEachPage(
        (directory, page) -> {
          if (survey.verdictOn(directory) == null) {
            sweep(directory, page);
          } else if (survey.has(directory, Reason.DROPPED)) {
            count(dropped, directory, those(page, file -> !live.contains(file)));
          }
        });
    if (deletions != null) {
      for (Directory directory : directories.all()) {
        // What waits for a run with --dropped has not vanished.
        if (survey.verdictOn(directory) == null && !dropped.containsKey(directory)) {
          deletions.forgetVanished(directory, directories.inside(directory));
        }
      }
      deletions.finish(options.below() == null);
      Optional.ofNullable(others).ifPresent(OtherCatalogs::deleteOurOldSigns);
    }
    return report(survey);
  }

  /** Returns the directories that the run may sweep. */
  private Set<Directory> mark() {
    var writers = new Writers(catalog.stores().database());
    if (epoch != null) {
      writers.noticeCopy();
    }
    Instant copied = writers.copiedAt().orElse(Instant.MIN);
    var missing = new MissingHistory(catalog, files);
    DiskQueue<CommitEntry> expiring =
        retention.decide(
            fates,
            commit -> Commit.timeOf(commit.meta()).isBefore(copied) && missing.lacksFiles(commit));
    // First, so that a run that has to stop has changed nothing.
    markLive();
    ContentKey below = options.below();
    Set<Directory> chosen =
        below == null ? Set.copyOf(directories.all()) : directories.named(below, fates);
    if (!options.dropped()) {
      ofDropped.addContents(fates.droppedStates());
      ofDropped.mark();
    }
    if (epoch != null) {
      retention.expire(epoch, expiring);
      markLive();
    }
    return chosen;
  }

  private void markLive() {
    live.mark();
    live.unread().requireHarmless();
  }

  private void sweep(Directory directory, List<StoredFile> page) {
    List<StoredFile> unused = withoutNeeded(page);
    count(dropped, directory, those(unused, ofDropped::contains));
    List<StoredFile> garbage =
        those(
            unused,
            file ->
                !ofDropped.contains(file)
                    && (!hidden.isHidden(directory, file) || onceCommitted.contains(file)));
    if (deletions != null && !garbage.isEmpty()) {
      long known = live.size();
      int unread = live.unread().problems().size();
      retention.catchUp();
      markLive();
      if (live.unread().problems().size() > unread) {
        throw UnreadTables.stop(
            Iterables.getLast(live.unread().problems().values()) + " A new commit needs it.");
      }
      garbage = live.size() == known ? garbage : withoutNeeded(garbage);
      count(deleted, directory, deletions.condemnOrDelete(directory, garbage));
    }
    count(unneeded, directory, garbage);
  }

  private List<StoredFile> withoutNeeded(List<StoredFile> listed) {
    List<StoredFile> used = new ArrayList<>();
    List<StoredFile> unused = new ArrayList<>();
    for (StoredFile file : listed) {
      boolean isUsed = live.contains(file.location()) || underWay.contains(file.location());
      (isUsed ? used : unused).add(file);
    }
    needed = needed.plus(Amount.of(used));
    progress.report(needed.files(), "needed files seen");
    if (deletions != null) {
      deletions.spare(used);
    }
    return unused;
  }

  private Report report(Survey survey) {
    List<TableReport> tables = new ArrayList<>();
    List<LeftAlone> leftAlone = new ArrayList<>();
    for (Directory directory : directories.all()) {
      String location = directory.location().text();
      Amount garbage = unneeded.get(directory);
      if (garbage != null) {
        tables.add(
            new TableReport(
                directory.table(),
                location,
                garbage,
                deleted.getOrDefault(directory, Amount.NONE)));
      }
      Amount kept = dropped.get(directory);
      Verdict verdict = kept != null ? Verdict.of(Reason.DROPPED) : survey.verdictOn(directory);
      if (verdict != null
          && verdict.reason() != Reason.NOT_CHOSEN
          && (kept != null || verdict.reason() != Reason.DROPPED)) {
        leftAlone.add(
            new LeftAlone(
                directory.table(), location, verdict.reason(), verdict.explanation(), kept));
      }
    }
    return new Report(
        epoch == null,
        retention.keptCount(),
        retention.expiredCount(),
        needed,
        unneeded.values().stream().reduce(Amount.NONE, Amount::plus),
        deleted.values().stream().reduce(Amount.NONE, Amount::plus),
        leftAlone.size(),
        tables,
        leftAlone);
  }

  private static void count(
      Map<Directory, Amount> amounts, Directory directory, List<StoredFile> more) {
    if (!more.isEmpty()) {
      amounts.merge(directory, Amount.of(more), Amount::plus);
    }
  }

  private static List<StoredFile> those(List<StoredFile> listed, Predicate<String> test) {
    return listed.stream().filter(file -> test.test(file.location())).toList();
  }
}
