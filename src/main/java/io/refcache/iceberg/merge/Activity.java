package io.refcache.iceberg.merge;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.refcache.catalog.merge.ContentMerger.Step;
import io.refcache.iceberg.tables.ScratchTable;
import io.refcache.iceberg.tables.SnapshotMarks;
import io.refcache.iceberg.tables.TableDiff;
import io.refcache.iceberg.warehouse.ManifestIO;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.IcebergTable;

/**
 * What a side did to the rows since the base. Its files do not tell: an overwrite of an empty
 * partition only adds some, and a compaction replaces some as an update does. The commits say which
 * snapshots the side made, and each snapshot names its operation. Whatever can no longer be read
 * counts as a rewrite of every partition in which the side's files differ.
 */
final class Activity {
  private record Made(TableMetadata table, Snapshot snapshot) {}

  private final FileChanges files;
  private final List<Made> rewrites = new ArrayList<>();
  private final Map<Long, Step.Commit> states = new HashMap<>();
  private boolean appends;
  private boolean compacts;
  private boolean uncompacts;
  private boolean rewritesAll;
  private boolean replaces;
  private boolean lacksHistory;

  /** That of a side which is known to have only appended. */
  Activity(FileChanges files) {
    this.files = files;
    this.appends = true;
  }

  /** {@code load} gives nothing for a state whose metadata file is gone. */
  Activity(FileChanges files, List<Step> steps, Function<Content, Optional<TableMetadata>> load) {
    this.files = files;
    TableMetadata known = files.side();
    for (Step step : steps) {
      if (step instanceof Step.Uncompacted) {
        compacts = true;
        uncompacts = true;
      } else if (step instanceof Step.Commit commit
          && commit.before() instanceof IcebergTable before
          && commit.after() instanceof IcebergTable after) {
        // One metadata file has the snapshots of all commits back to the last expiry.
        if (between(known, before.getSnapshotId(), after.getSnapshotId()) == null) {
          Optional<TableMetadata> then = load.apply(after);
          lacksHistory |= then.isEmpty();
          known = then.orElse(known);
        }
        note(known, before, after, commit);
      } else {
        rewritesAll = true;
      }
    }
    rewritesAll |=
        !compacts && rewrites.isEmpty() && (appends ? !files.onlyAdds() : !files.isEmpty());
  }

  /** Whether the side's own snapshots show, with no look at the commits, that it only appended. */
  static boolean showsOnlyAppends(TableMetadata base, TableMetadata side) {
    List<Snapshot> since =
        between(side, idOf(base.currentSnapshot()), idOf(side.currentSnapshot()));
    return since != null
        && since.stream()
            .allMatch(
                each ->
                    DataOperations.APPEND.equals(each.operation()) && !SnapshotMarks.isOurs(each));
  }

  boolean onlyAppends() {
    return !compacts && !rewrites();
  }

  boolean onlyCompacts() {
    return compacts && !appends && !rewrites();
  }

  /** Whether its files may hold the row ids of another lineage. */
  boolean uncompacts() {
    return uncompacts;
  }

  boolean rewrites() {
    return rewritesAll || !rewrites.isEmpty();
  }

  /** Whether some of its commits could not be read, and so may only have appended. */
  boolean lacksHistory() {
    return lacksHistory;
  }

  boolean replaces() {
    return replaces;
  }

  /** Whether the side has, since it got the base, had just the files of {@code other}. */
  boolean passedThrough(@Nullable Snapshot other) {
    Step.Commit commit = other == null ? null : states.get(SnapshotMarks.filesOf(other));
    return commit != null && commit.followsBase().getAsBoolean();
  }

  /** Whether it overwrote, deleted or updated rows in one of {@code partitions}. */
  boolean rewritesAny(Set<Partition> partitions, ManifestIO io) {
    Supplier<Boolean> anyChanged =
        Suppliers.memoize(() -> Partition.overlap(files.partitions(file -> true), partitions));
    if (rewritesAll && anyChanged.get()) {
      return true;
    }
    for (Made made : rewrites) {
      try (var memory = MemoryAccount.current().scope()) {
        if (Partition.overlap(io.keepingChanges(() -> partitionsOf(made, io)), partitions)) {
          return true;
        }
      } catch (UnreadableFileException collected) {
        if (anyChanged.get()) {
          return true;
        }
      }
    }
    return false;
  }

  private void note(
      TableMetadata table, IcebergTable before, IcebergTable after, Step.Commit commit) {
    boolean backwards = commit.backwards();
    List<Snapshot> made = between(table, before.getSnapshotId(), after.getSnapshotId());
    if (made == null) {
      rewritesAll = true;
      replaces |= !backwards && isReplacement(table, before, after);
      return;
    }
    // PyIceberg commits an overwrite or an upsert as a delete and an append.
    boolean rewrote =
        made.stream()
            .map(Snapshot::operation)
            .anyMatch(
                each ->
                    !DataOperations.APPEND.equals(each) && !DataOperations.REPLACE.equals(each));
    for (Snapshot snapshot : made) {
      if (DataOperations.REPLACE.equals(snapshot.operation())) {
        compacts = true;
      } else if (backwards) {
        rewritesAll = true;
      } else if (rewrote) {
        rewrites.add(new Made(table, snapshot));
      } else {
        appends = true;
      }
      if (!backwards) {
        states.putIfAbsent(SnapshotMarks.filesOf(snapshot), commit);
      }
    }
  }

  /** A replacement begins a new line of snapshots, where a rollback returns to an old one. */
  private static boolean isReplacement(
      TableMetadata table, IcebergTable before, IcebergTable after) {
    Snapshot left = table.snapshot(before.getSnapshotId());
    Snapshot root =
        Iterables.getLast(TableDiff.ancestors(table, table.snapshot(after.getSnapshotId())), null);
    return after.getSnapshotId() == -1
        || (left != null
            && root != null
            && root.parentId() == null
            && root.timestampMillis() > left.timestampMillis());
  }

  private static Set<Partition> partitionsOf(Made made, ManifestIO io) {
    // A copy, because a snapshot keeps the list that it has read.
    SnapshotChanges changes =
        SnapshotChanges.builderFor(new ScratchTable(made.table(), io).table())
            .snapshot(SnapshotParser.fromJson(SnapshotParser.toJson(made.snapshot())))
            .build();
    return Stream.<Iterable<? extends ContentFile<?>>>of(
            changes.addedDataFiles(),
            changes.removedDataFiles(),
            changes.addedDeleteFiles(),
            changes.removedDeleteFiles())
        .flatMap(Streams::stream)
        .map(file -> Partition.of(file, made.table()))
        .collect(toSet());
  }

  /** The snapshots that lead from one to another; null if the table knows no such way. */
  private static @Nullable List<Snapshot> between(TableMetadata table, long from, long to) {
    List<Snapshot> made = new ArrayList<>();
    for (long id = to; id != from; ) {
      Snapshot snapshot = table.snapshot(id);
      // Nothing keeps a writer from making a cycle.
      if (snapshot == null || made.size() > table.snapshots().size()) {
        return null;
      }
      made.add(snapshot);
      id = requireNonNullElse(snapshot.parentId(), -1L);
    }
    return made;
  }

  private static long idOf(@Nullable Snapshot snapshot) {
    return snapshot == null ? -1 : snapshot.snapshotId();
  }
}
