package io.refcache.maintenance.nessie;

import io.refcache.maintenance.ConfigCopy;
import io.refcache.maintenance.ImportReport;
import io.refcache.maintenance.MaintenanceException;
import io.refcache.maintenance.Progress;
import io.refcache.maintenance.RefPlan;
import io.refcache.maintenance.StatementBatcher;
import io.refcache.maintenance.disk.TempFiles;
import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.repository.CommitImporter;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.ImportedRefs;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.store.postgres.RepositoryRow;
import io.refcache.store.postgres.Stores;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Copies a live Nessie, or what has changed in it since the last run, and compares both sides. */
public final class NessieImport {
  private NessieImport() {}

  public static ImportReport run(Stores stores, NessieSource source, Progress progress) {
    return Epoch.tryRun(stores.database(), epoch -> copy(stores, source, epoch, progress))
        .orElseThrow(MaintenanceException::busy);
  }

  private static ImportReport copy(
      Stores stores, NessieSource source, Epoch epoch, Progress progress) {
    Map<String, String> configs = source.configs();
    List<NamedTip> refs = source.refs();
    var rows = new ObjectRows(stores.database());
    var importer = new CommitImporter(stores.objects()::findAll, made -> rows.stage(epoch, made));
    long commits;
    try (var files = new TempFiles()) {
      commits = new HistoryCopy(source, rows, importer, files, progress).copy(tipsOf(refs));
    }

    var imported = new ImportedRefs(stores.database(), source.identity());
    imported.settle();
    var plan = new RefPlan(stores, refs, imported.all());
    StatementBatcher.of(plan.arriving()).forEach(imported::intend);
    StatementBatcher.of(plan.gone()).forEach(imported::intendToDelete);
    plan.apply(progress);
    imported.settle();
    List<String> keptConfigs = ConfigCopy.addMissing(stores.configs(), configs);
    new RepositoryRow(stores.database()).backdate(source.createdAt());

    Set<Hash> differing =
        new ContentComparison(stores, source).findDiffering(tipsOf(plan.uncompared()), progress);
    plan.uncompared().stream()
        .filter(ref -> differing.contains(ref.tip()))
        .forEach(ref -> plan.note(ref.name(), ImportReport.Reason.CONTENTS_DIFFER, ref));
    StatementBatcher.of(plan.uncompared()).forEach(imported::markCompared);
    plan.compareWith(source.refs());
    return plan.report(commits, keptConfigs);
  }

  private static List<Hash> tipsOf(List<NamedTip> refs) {
    return refs.stream().map(NamedTip::tip).toList();
  }
}
