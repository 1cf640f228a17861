package io.refcache.maintenance;

import io.refcache.maintenance.disk.TempFiles;
import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.node.Node;
import io.refcache.repository.CommitImporter;
import io.refcache.store.Epoch;
import io.refcache.store.ImportedRefs;
import io.refcache.store.ObjectRows;
import io.refcache.store.RepositoryRow;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Copies a live Nessie, or what has changed in it since the last run, and compares both sides. */
public final class NessieImport {
  private NessieImport() {}

  public static ImportReport run(Node node, NessieSource source, Progress progress) {
    return Epoch.tryRun(node.database(), epoch -> copy(node, source, epoch, progress))
        .orElseThrow(MaintenanceException::busy);
  }

  private static ImportReport copy(Node node, NessieSource source, Epoch epoch, Progress progress) {
    Map<String, String> configs = source.configs();
    List<NamedTip> refs = source.refs();
    var rows = new ObjectRows(node.database());
    var importer = new CommitImporter(node.objects()::findAll, made -> rows.stage(epoch, made));
    long commits;
    try (var files = new TempFiles()) {
      commits = new HistoryCopy(source, rows, importer, files, progress).copy(tipsOf(refs));
    }

    var imported = new ImportedRefs(node.database(), source.identity());
    imported.settle();
    var plan = new RefPlan(node, refs, imported.all());
    Batches.of(plan.arriving()).forEach(imported::intend);
    Batches.of(plan.gone()).forEach(imported::intendToDelete);
    plan.apply(progress);
    imported.settle();
    List<String> keptConfigs = ConfigCopy.addMissing(node.configs(), configs);
    new RepositoryRow(node.database()).backdate(source.createdAt());

    Set<Hash> differing =
        new ContentComparison(node, source).findDiffering(tipsOf(plan.uncompared()), progress);
    plan.uncompared().stream()
        .filter(ref -> differing.contains(ref.tip()))
        .forEach(ref -> plan.note(ref.name(), ImportReport.Reason.CONTENTS_DIFFER, ref));
    Batches.of(plan.uncompared()).forEach(imported::markCompared);
    plan.compareWith(source.refs());
    return plan.report(commits, keptConfigs);
  }

  private static List<Hash> tipsOf(List<NamedTip> refs) {
    return refs.stream().map(NamedTip::tip).toList();
  }
}
