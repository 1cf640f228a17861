package io.refcache.maintenance;

import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.node.Node;
import io.refcache.store.Epoch;
import io.refcache.store.ObjectRows;
import io.refcache.store.Sweeps;
import io.refcache.store.Sweeps.Row;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;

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

  /** What was deleted or, in a dry run, would be. {@code objects} includes the commits. */
  public record Report(boolean dryRun, long commits, long objects, long bytes, long reachable) {}

  private final Node node;
  private final Epoch epoch;
  private final Progress progress;
  private final Sweeps sweeps;
  private final ObjectRows rows;
  private final Walk live;

  private Cleanup(Node node, Epoch epoch, Progress progress) {
    this.node = node;
    this.epoch = epoch;
    this.progress = progress;
    this.sweeps = new Sweeps(node.database());
    this.rows = new ObjectRows(node.database());
    this.live = Walk.refusingDamage(rows, Walk::allLinks);
  }

  public static Report run(Node node, Duration grace, Progress progress) {
    return Epoch.tryRun(node.database(), epoch -> new Cleanup(node, epoch, progress).delete(grace))
        .orElseThrow(MaintenanceException::busy);
  }

  public static Report dryRun(Node node, Duration grace, Progress progress) {
    var cleanup = new Cleanup(node, NO_EPOCH, progress);
    return cleanup.report(true, cleanup.findGarbage(grace));
  }

  private Report delete(Duration grace) {
    List<Row> garbage = findGarbage(grace);
    deleteCommits(garbage.stream().filter(Row::isCommit).map(Row::id).toList());
    garbage.removeIf(row -> live.hasReached(row.id()));
    var deleted = new ArrayList<>(garbage.stream().filter(Row::isCommit).toList());
    if (!deleted.isEmpty()) {
      // No cache may serve a commit whose contents are gone.
      node.cluster().flushAll();
    }
    garbage.removeIf(Row::isCommit);
    for (List<Row> batch : Batches.of(garbage)) {
      var gone = new HashSet<>(sweeps.deleteObjects(epoch, batch.stream().map(Row::id).toList()));
      batch.stream().filter(row -> gone.contains(row.id())).forEach(deleted::add);
      progress.report(deleted.size(), "objects deleted");
    }
    if (!garbage.isEmpty()) {
      node.cluster().flushAll();
    }
    sweeps.trimLog(sweeps.timeAgo(grace.compareTo(SHORTEST_LOG) > 0 ? grace : SHORTEST_LOG));
    return report(false, deleted);
  }

  private List<Row> findGarbage(Duration grace) {
    OffsetDateTime start = sweeps.timeAgo(grace);
    // In this order: a tip that moves between the two reads is in the log by the second.
    var roots = new ArrayList<>(sweeps.tips());
    roots.addAll(sweeps.formerTips(start, epoch.lastVersion()));
    keep(roots);

    var garbage = new ArrayList<Row>();
    long listed = 0;
    List<Row> page = sweeps.rowsAfter(null, start, epoch.number());
    while (!page.isEmpty()) {
      // Young commits may be those of an import that will be resumed.
      keep(page.stream().filter(row -> row.isYoung() && row.isCommit()).map(Row::id).toList());
      page.stream()
          .filter(row -> !row.isYoung() && !live.hasReached(row.id()))
          .forEach(garbage::add);
      listed += page.size();
      progress.report(listed, "objects listed");
      page = sweeps.rowsAfter(page.get(page.size() - 1).id(), start, epoch.number());
    }
    garbage.removeIf(row -> live.hasReached(row.id()));
    return garbage;
  }

  private void deleteCommits(List<Hash> commits) {
    var generations = new Generations();
    var reading = new Walk(rows, object -> List.of(), d -> generations.addUnreadable(d.object()));
    for (List<Hash> batch : Batches.of(commits)) {
      reading.add(batch, null);
      reading.visit(found -> generations.add((Commit) found.object()));
      sweeps.condemn(epoch, batch);
      progress.report(generations.size(), "commits condemned");
    }
    long version = epoch.lastVersion();
    long done = 0;
    for (List<Hash> batch : Batches.of(generations.newestFirst())) {
      Sweeps.CommitSweep sweep;
      do {
        List<Hash> dead = batch.stream().filter(id -> !live.hasReached(id)).toList();
        sweep = sweeps.deleteCommits(epoch, version, dead);
        version = sweep.lastVersion();
        keep(sweep.pardoned());
      } while (!sweep.pardoned().isEmpty());
      done += batch.size();
      progress.report(done, "commits swept");
    }
  }

  private void keep(Collection<Hash> commits) {
    live.add(commits, null);
    live.visit(found -> progress.report(live.reached(), "reachable objects found"));
  }

  private Report report(boolean dryRun, List<Row> garbage) {
    return new Report(
        dryRun,
        garbage.stream().filter(Row::isCommit).count(),
        garbage.size(),
        garbage.stream().mapToLong(Row::bytes).sum(),
        live.reached());
  }
}
