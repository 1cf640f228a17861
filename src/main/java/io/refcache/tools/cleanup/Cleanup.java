package io.refcache.tools.cleanup;

import io.refcache.cluster.node.Stores;
import io.refcache.model.Hash;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.store.postgres.ObjectRows.Row;
import io.refcache.store.postgres.maintenance.CleanupStatements;
import io.refcache.tools.CommitEntry;
import io.refcache.tools.CommitScan;
import io.refcache.tools.Exclusive;
import io.refcache.tools.ObjectLoader;
import io.refcache.tools.ObjectWalk;
import io.refcache.tools.Progress;
import io.refcache.tools.StatementBatcher;
import io.refcache.tools.disk.Codec;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.DiskSorter;
import io.refcache.tools.disk.TempFiles;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/**
 * Deletes the objects that nothing has reached within a grace period, while commits go on.
 *
 * <p>It keeps one rule at every moment, also if it is killed: <em>if a commit is stored, so is all
 * that it reaches.</em> A write relies on old objects only through a ref's tip or through a commit
 * that it adopts, which the database checks; every other object it writes anew, and so stamps with
 * the epoch. So commits go first, children before parents, each batch only if no write has adopted
 * a condemned one. After that no write can come to rely on the other objects without stamping them.
 */
public final class Cleanup {
  /** Page tokens and unsettled writes need the log, however short the grace period. */
  private static final Duration SHORTEST_LOG = Duration.ofDays(1);

  private static final Epoch NO_EPOCH = new Epoch(Long.MAX_VALUE, Long.MAX_VALUE);

  private static final Codec<Row> ROW_CODEC =
      new Codec<>(
          (out, row) -> {
            Codec.writeBytes(out, row.id().toBytes());
            out.writeBoolean(row.isCommit());
            out.writeBoolean(row.isYoung());
            out.writeInt(row.bytes());
          },
          in -> new Row(Codec.readHash(in), in.readBoolean(), in.readBoolean(), in.readInt()));

  /** What was deleted or, in a dry run, would be. {@code objects} includes the commits. */
  public record Report(boolean dryRun, long commits, long objects, long bytes, long reachable) {}

  private final Stores stores;
  private final Epoch epoch;
  private final TempFiles files;
  private final Progress progress;
  private final CleanupStatements sweeps;
  private final ObjectRows rows;
  private final ObjectWalk live;

  // Old rows that had not been reached when they were listed. They may have been since.
  private final DiskQueue<Row> unreachedCommits;
  private final DiskQueue<Row> unreachedOthers;

  private long commits;
  private long objects;
  private long bytes;

  private Cleanup(Stores stores, Epoch epoch, TempFiles files, Progress progress) {
    this.stores = stores;
    this.epoch = epoch;
    this.files = files;
    this.progress = progress;
    this.sweeps = new CleanupStatements(stores.database());
    this.rows = new ObjectRows(stores.database());
    this.live = new ObjectWalk(files, ObjectLoader.refusingDamage(stores), ObjectWalk::allLinks);
    this.unreachedCommits = new DiskQueue<>(files, ROW_CODEC);
    this.unreachedOthers = new DiskQueue<>(files, ROW_CODEC);
  }

  /** Keeps the log of refs at least as long as the objects. */
  public static Report run(
      Stores stores, Duration grace, Duration logRetention, Progress progress) {
    return Exclusive.run(
        stores,
        (epoch, files) -> new Cleanup(stores, epoch, files, progress).delete(grace, logRetention));
  }

  public static Report dryRun(Stores stores, Duration grace, Progress progress) {
    try (var files = new TempFiles()) {
      return new Cleanup(stores, NO_EPOCH, files, progress).plan(grace);
    }
  }

  private Report plan(Duration grace) {
    mark(grace);
    for (DiskQueue<Row> unreached : List.of(unreachedCommits, unreachedOthers)) {
      while (!unreached.isEmpty()) {
        nextGarbage(unreached).forEach(row -> count(row.isCommit(), row.bytes()));
      }
    }
    return new Report(true, commits, objects, bytes, live.reached());
  }

  private Report delete(Duration grace, Duration logRetention) {
    mark(grace);
    deleteCommits(condemnCommits());
    if (commits > 0) {
      // No cache may serve a commit whose contents are gone.
      stores.flushCaches().run();
    }
    boolean deleted = deleteOthers();
    boolean trimmed =
        sweeps.trimLog(rows.timeAgo(Collections.max(List.of(grace, logRetention, SHORTEST_LOG))));
    if (deleted || trimmed) {
      stores.flushCaches().run();
    }
    return new Report(false, commits, objects, bytes, live.reached());
  }

  private void mark(Duration grace) {
    OffsetDateTime start = rows.timeAgo(grace);
    // In this order: a ref that moves before its page of tips is read is in the log by then.
    sweeps.readTips(tips -> live.add(tips, null));
    sweeps.readFormerTips(start, epoch.lastVersion(), tips -> live.add(tips, null));
    keep(List.of());

    long listed = 0;
    for (List<Row> page : rows.list(start, epoch.number())) {
      // Young commits may be those of an import that will be resumed.
      keep(page.stream().filter(row -> row.isYoung() && row.isCommit()).map(Row::id).toList());
      page.stream()
          .filter(row -> !row.isYoung() && !live.hasReached(row.id()))
          .forEach(row -> (row.isCommit() ? unreachedCommits : unreachedOthers).add(row));
      listed += page.size();
      progress.report(listed, "objects listed");
    }
  }

  /** Returns them with children before their parents. One that cannot be read counts as newest. */
  private DiskQueue<CommitEntry> condemnCommits() {
    var sorter = new DiskSorter<>(files, CommitEntry.CODEC, CommitEntry.PARENTS_FIRST.reversed());
    var scan = new CommitScan(new ObjectLoader(rows, damage -> {}));
    long condemned = 0;
    while (!unreachedCommits.isEmpty()) {
      List<Row> batch = nextGarbage(unreachedCommits);
      Map<Hash, Long> generations = new HashMap<>();
      List<Hash> ids = batch.stream().map(Row::id).toList();
      scan.load(
          ids, (commit, size) -> generations.put(commit.id(), commit.ancestry().generation()));
      for (Row row : batch) {
        long generation = generations.getOrDefault(row.id(), Long.MAX_VALUE);
        sorter.add(new CommitEntry(row.id(), generation, row.bytes()));
      }
      sweeps.condemn(epoch, ids);
      condemned += batch.size();
      progress.report(condemned, "commits condemned");
    }
    return sorter.sorted();
  }

  private void deleteCommits(DiskQueue<CommitEntry> condemned) {
    long version = epoch.lastVersion();
    long done = 0;
    while (!condemned.isEmpty()) {
      List<CommitEntry> batch = condemned.poll(StatementBatcher.SIZE);
      List<CommitEntry> dead;
      CleanupStatements.CommitSweep sweep;
      do {
        dead = batch.stream().filter(commit -> !live.hasReached(commit.id())).toList();
        sweep = sweeps.deleteCommits(epoch, version, dead.stream().map(CommitEntry::id).toList());
        version = sweep.lastVersion();
        keep(sweep.spared());
      } while (!sweep.spared().isEmpty());
      dead.forEach(commit -> count(true, commit.bytes()));
      done += batch.size();
      progress.report(done, "commits swept");
    }
  }

  /** Returns whether any may have been deleted: a repeated statement reports none. */
  private boolean deleteOthers() {
    boolean tried = false;
    while (!unreachedOthers.isEmpty()) {
      List<Row> batch = nextGarbage(unreachedOthers);
      if (!batch.isEmpty()) {
        var gone = new HashSet<>(sweeps.deleteObjects(epoch, batch.stream().map(Row::id).toList()));
        batch.stream()
            .filter(row -> gone.contains(row.id()))
            .forEach(row -> count(false, row.bytes()));
        progress.report(objects, "objects deleted");
        tried = true;
      }
    }
    return tried;
  }

  private List<Row> nextGarbage(DiskQueue<Row> unreached) {
    return unreached.poll(StatementBatcher.SIZE).stream()
        .filter(row -> !live.hasReached(row.id()))
        .toList();
  }

  /** Marks these commits, those added before, and all that they reach. */
  private void keep(Collection<Hash> roots) {
    live.add(roots, null);
    live.visit(found -> progress.report(live.reached(), "reachable objects found"));
  }

  private void count(boolean isCommit, int size) {
    commits += isCommit ? 1 : 0;
    objects++;
    bytes += size;
  }
}
