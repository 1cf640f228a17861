package io.refcache.tools.nessie;

import io.refcache.catalog.Repository;
import io.refcache.cluster.node.Stores;
import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.store.ObjectStore;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.store.postgres.PostgresObjectStore;
import io.refcache.store.postgres.RepositoryRow;
import io.refcache.store.postgres.maintenance.ImportedRefs;
import io.refcache.store.postgres.maintenance.RepairStatements;
import io.refcache.tools.CommitEntry;
import io.refcache.tools.ConfigCopy;
import io.refcache.tools.ImportReport;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.Progress;
import io.refcache.tools.RefPlan;
import io.refcache.tools.StatementBatcher;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.TempFiles;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Copies a live Nessie, or what has changed in it since the last run. Refs move last, and only to
 * commits whose contents were found equal on both sides.
 */
public final class NessieImport {
  /** How to go on where commits that were made here stand in the way of a repair. */
  public static final String OWN_COMMITS =
      "With a token that may read everything, import into a new refcache.database.schema. Or give up"
          + " the commits that were made here: assign their refs back, run cleanup --grace 0s, and import again.";

  private static final String UNFINISHED =
      "Only some commits are repaired, so a commit or merge here can lose tables until an import succeeds.";
  private final Stores stores;
  private final NessieSource source;
  private final Epoch epoch;
  private final Progress progress;
  private final ObjectRows rows;
  private final RepairStatements repairs;
  private long repaired;

  private NessieImport(Stores stores, NessieSource source, Epoch epoch, Progress progress) {
    this.stores = stores;
    this.source = source;
    this.epoch = epoch;
    this.progress = progress;
    this.rows = new ObjectRows(stores.database());
    this.repairs = new RepairStatements(stores.database(), epoch);
  }

  public static ImportReport run(Stores stores, NessieSource source, Progress progress) {
    return Epoch.tryRun(
            stores.database(), epoch -> new NessieImport(stores, source, epoch, progress).copy())
        .orElseThrow(MaintenanceException::busy);
  }

  private ImportReport copy() {
    Map<String, String> configs = source.configs();
    List<NamedTip> refs = source.refs();
    List<Hash> tips = refs.stream().map(NamedTip::tip).toList();
    long commits;
    try (var files = new TempFiles()) {
      commits =
          new HistoryCopy(source, stores.objects(), new NewCommits(rows, epoch), files, progress)
              .copy(tips);
    }
    Set<Hash> incomplete = compareAndRepair(tips);

    var imported = new ImportedRefs(stores.database(), source.identity());
    imported.settle();
    var plan = new RefPlan(stores, refs, imported.all(), incomplete, source::lacks);
    StatementBatcher.of(plan.arriving()).forEach(imported::intend);
    StatementBatcher.of(plan.gone()).forEach(imported::intendToDelete);
    plan.apply(progress);
    imported.settle();
    List<String> keptConfigs = ConfigCopy.addMissing(stores.configs(), configs);
    new RepositoryRow(stores.database()).backdate(source.createdAt());
    plan.compareWith(source.refs());
    return plan.report(commits, repaired, keptConfigs);
  }

  /**
   * Returns the tips that differ in the end. Each run compares all, since an earlier one may have
   * had a token that saw less.
   */
  private Set<Hash> compareAndRepair(List<Hash> tips) {
    var comparison = new ContentComparison(stores.repository(), stores.objects(), source);
    if (!repairs.isUnfinished() && comparison.findDiffering(tips, 1, progress).isEmpty()) {
      return Set.of();
    }
    var uncached = new PostgresObjectStore(stores.database());
    try {
      repair(uncached);
    } catch (MaintenanceException e) {
      throw repairs.isUnfinished()
          ? new MaintenanceException(e.getMessage() + " " + UNFINISHED, e)
          : e;
    }
    if (repairs.isUnfinished()) {
      throw new MaintenanceException(
          "Someone has committed here since a repair began. " + UNFINISHED + " " + OWN_COMMITS);
    }
    return new ContentComparison(repositoryOn(uncached), uncached, source)
        .findDiffering(tips, tips.size(), progress);
  }

  private void repair(ObjectStore uncached) {
    try (var files = new TempFiles()) {
      DiskQueue<CommitEntry> commits = Repair.findCommits(rows, files).orElse(null);
      if (commits == null) {
        return;
      }
      var repair = new Repair(repositoryOn(uncached), rows, repairs, files);
      var copy = new HistoryCopy(source, uncached, repair, files, progress);
      while (!commits.isEmpty()) {
        copy.copy(commits.poll(StatementBatcher.SIZE).stream().map(CommitEntry::id).toList());
      }
      repaired = repair.replaced();
      if (repairs.isUnfinished()) {
        stores.flushCaches().run();
        Repair.findCommits(rows, files).ifPresent(noneMadeHere -> repairs.finish());
      }
    }
  }

  /** A repair changes stored objects, which a cache takes for immutable. */
  private Repository repositoryOn(ObjectStore objects) {
    return new Repository(
        stores.refs(), objects, stores.description().defaultBranch(), Clock.systemUTC(), 1);
  }
}
