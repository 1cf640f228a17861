package io.refcache.tools.gc;

import static java.util.stream.Collectors.toSet;

import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.warehouse.MetadataFiles;
import io.refcache.iceberg.warehouse.StoredFile;
import io.refcache.store.postgres.maintenance.MetadataRows;
import io.refcache.support.Parallel;
import io.refcache.tools.Progress;
import io.refcache.tools.disk.TempFiles;
import io.refcache.tools.gc.Collector.Reason;
import io.refcache.tools.gc.TableDirectories.Directory;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which directories are left alone, and lists the others. All are listed before any is
 * swept, since a metadata file in one can speak for the files in another.
 */
final class Survey {
  /** Far longer than a write may take from its metadata file to its commit. */
  private static final Duration UNDER_WAY = Duration.ofMinutes(10);

  private static final Pattern TABLE_FILE =
      Pattern.compile(
          ".*\\.(parquet|orc|avro|puffin|stats|metadata\\.json(\\.gz)?)", Pattern.DOTALL);

  record Verdict(Reason reason, String explanation) {
    static Verdict of(Reason reason) {
      return new Verdict(reason, reason.explanation);
    }

    static Verdict sharedWith(String evidence) {
      return new Verdict(Reason.OTHER_CATALOG, evidence + " " + Reason.OTHER_CATALOG.explanation);
    }
  }

  private final IcebergCatalog catalog;
  private final TableDirectories directories;
  private final @Nullable OtherCatalogs others;
  private final TempFiles temporary;
  private final Map<Directory, Verdict> verdicts = new HashMap<>();
  private final Listing files;
  private final Listing metadata;

  /** Those with hidden files, and whether one of them is named as a table's file would be. */
  private final Map<UUID, Boolean> withHidden = new HashMap<>();

  /** With no {@code others}, their evidence is ignored. */
  Survey(
      IcebergCatalog catalog,
      TableDirectories directories,
      TableFates fates,
      @Nullable OtherCatalogs others,
      TempFiles temporary) {
    this.catalog = catalog;
    this.directories = directories;
    this.others = others;
    this.temporary = temporary;
    this.files = new Listing(temporary);
    this.metadata = new Listing(temporary);
    for (Directory directory : directories.all()) {
      directories
          .protection(directory, fates)
          .map(Verdict::of)
          .or(
              () ->
                  Optional.ofNullable(others)
                      .flatMap(evidence -> evidence.around(directory))
                      .map(Verdict::sharedWith))
          .ifPresent(verdict -> verdicts.put(directory, verdict));
    }
  }

  void limitTo(Set<Directory> chosen) {
    directories.all().stream()
        .filter(directory -> !chosen.contains(directory) && !has(directory, Reason.OUTSIDE))
        .forEach(directory -> verdicts.put(directory, Verdict.of(Reason.NOT_CHOSEN)));
  }

  /** With the directories inside theirs, since what could not be read may name files there. */
  void leaveUnread(Map<UUID, String> problems) {
    problems.forEach(
        (table, problem) -> {
          var verdict =
              new Verdict(Reason.UNREADABLE, problem + " " + Reason.UNREADABLE.explanation);
          directories.of(table).stream()
              .flatMap(own -> Stream.concat(Stream.of(own.path), directories.inside(own).stream()))
              .flatMap(path -> directories.holding(path).stream())
              .filter(
                  directory ->
                      !has(directory, Reason.NOT_CHOSEN) && !has(directory, Reason.OUTSIDE))
              .forEach(directory -> verdicts.put(directory, verdict));
        });
  }

  /** Null for a directory that is swept. */
  @Nullable Verdict verdictOn(Directory directory) {
    return verdicts.get(directory);
  }

  boolean has(Directory directory, Reason reason) {
    Verdict verdict = verdicts.get(directory);
    return verdict != null && verdict.reason() == reason;
  }

  /** Those of dropped tables are listed too, for the report. */
  Listing list(HiddenFiles hidden, Progress progress) {
    Set<UUID> swept =
        directories.all().stream()
            .filter(directory -> !verdicts.containsKey(directory))
            .flatMap(Directory::tables)
            .collect(toSet());
    List<Directory> wanted =
        directories.all().stream()
            .filter(
                directory ->
                    has(directory, Reason.DROPPED)
                        || (!has(directory, Reason.OUTSIDE)
                            && directory.tables().anyMatch(swept::contains)))
            .toList();
    Parallel.inCommand(
        wanted,
        directory -> {
          catalog
              .warehouses()
              .of(directory.path)
              .list(directory.location(), page -> note(directory, page, hidden, progress));
          return true;
        });
    return files;
  }

  private synchronized void note(
      Directory directory, List<StoredFile> page, HiddenFiles hidden, Progress progress) {
    List<String> inner = directories.inside(directory);
    for (StoredFile file : page) {
      if (inner.stream().noneMatch(file.location()::startsWith)) {
        files.add(directory, file);
        if (hidden.isHidden(directory, file.location())) {
          boolean mayBeOwn = TABLE_FILE.matcher(file.location()).matches();
          directory
              .tables()
              .forEach(table -> withHidden.merge(table, mayBeOwn, Boolean::logicalOr));
        }
        if (MetadataFiles.isMetadata(file.location())) {
          metadata.add(directory, file);
        }
      }
    }
    progress.report(files.size(), "files listed");
  }

  /**
   * Goes through the listed metadata files, and leaves alone the tables that have another
   * catalog's.
   *
   * @param underWay gets those that a write may be about to commit
   * @param committed gets those in swept directories that a commit names, or once named. That is
   *     only to tell which hidden files are a table's, so it gets none of a table that has none.
   */
  void judgeMetadata(
      OffsetDateTime began,
      HiddenFiles hidden,
      Consumer<String> underWay,
      Consumer<String> committed) {
    var rows = new MetadataRows(catalog.stores().database());
    OffsetDateTime recently = began.minus(UNDER_WAY);
    Map<String, Instant> announced = new HashMap<>(rows.announcedSince(recently));
    var known = new FileSet(temporary);
    if (metadata.size() > 0) {
      rows.forEachFormer(known::add);
      rows.forEachStored(
          pointer -> {
            known.add(pointer.file());
            announced.computeIfPresent(
                pointer.file(), (file, time) -> pointer.written().isAfter(time) ? null : time);
          });
    }
    announced.keySet().forEach(underWay);

    var ours = new Listing(temporary);
    var unknown = new Listing(temporary);
    metadata.forEach(
        (directory, file) -> {
          if (known.contains(file.location())) {
            ours.add(directory, file);
            Optional.ofNullable(others).ifPresent(all -> all.noteKnown(directory, file));
          } else if (!hidden.isHidden(directory, file.location())) {
            unknown.add(directory, file);
            if (file.modifiedMillis() > recently.toInstant().toEpochMilli()) {
              underWay.accept(file.location());
            }
          }
        });
    if (others != null) {
      leaveSharedTables(others, unknown);
    }
    // A stream's checkpoints must not have all of a busy table's former states read.
    Map<Directory, String> newest = new HashMap<>();
    ours.forEach(
        (directory, file) -> {
          if (verdicts.containsKey(directory)) {
            return;
          } else if (directory.tables().anyMatch(table -> withHidden.getOrDefault(table, false))) {
            committed.accept(file.location());
          } else if (directory.tables().anyMatch(withHidden::containsKey)) {
            newest.merge(
                directory,
                file.location(),
                BinaryOperator.maxBy(Comparator.comparingLong(MetadataFiles::numberOf)));
          }
        });
    newest.values().forEach(committed);
  }

  /** All of a table's directories, since its data may lie apart from its metadata. */
  void leaveAlone(Map<UUID, Verdict> tables) {
    for (Directory directory : directories.all()) {
      directory
          .tables()
          .filter(tables::containsKey)
          .forEach(table -> verdicts.putIfAbsent(directory, tables.get(table)));
    }
  }

  private void leaveSharedTables(OtherCatalogs evidence, Listing unknown) {
    evidence.readWriters();
    Map<UUID, Verdict> shared = new HashMap<>();
    unknown.forEach(
        (directory, file) -> {
          if (!directory.tables().allMatch(shared::containsKey)
              && evidence.isForeign(directory, file)) {
            var verdict =
                Verdict.sharedWith(
                    "Another catalog seems to have written %s.".formatted(file.location()));
            directory.tables().forEach(table -> shared.putIfAbsent(table, verdict));
          }
        });
    leaveAlone(shared);
  }
}
