package io.refcache.cli.database;

import io.refcache.cli.CommandContext;
import io.refcache.cli.CommandFailure;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.output.Text;
import io.refcache.cluster.node.Stores;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.model.MaintenanceRun;
import io.refcache.settings.Settings;
import io.refcache.tools.Failures;
import io.refcache.tools.cleanup.Cleanup;
import io.refcache.tools.gc.Collector;
import io.refcache.tools.gc.SnapshotExpiry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "maintain",
    description =
        "The daily job: expires snapshots, collects files and cleans up. It only reports, until you add --delete.")
public final class MaintainCommand extends Task {
  /** A step that was stopped has no report, and a line in {@code failures}. */
  record Report(
      boolean dryRun,
      SnapshotExpiry.@Nullable Report snapshots,
      Collector.@Nullable Report files,
      Cleanup.@Nullable Report commits,
      List<String> failures) {}

  @Option(
      names = "--keep",
      paramLabel = "DURATION",
      description =
          "How long snapshots, commits and deleted refs stay usable. A table's own age for snapshots wins. Default: 30d.")
  Duration keep = Duration.ofDays(30);

  @Mixin GcOptions collection = new GcOptions();

  private final List<String> failures = new ArrayList<>();

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    Collector.Options options = collection.with(keep, keep, null, this::hint);
    out.json(context.onRepository(stores -> maintain(stores, context.settings(), options, out)));
    if (!failures.isEmpty()) {
      throw CommandFailure.inResult(String.join(" ", failures));
    }
  }

  private Report maintain(
      Stores stores, Settings settings, Collector.Options options, Terminal out) {
    boolean dryRun = !options.delete();
    var catalog = IcebergCatalog.forUpkeep(stores, settings);
    var expiry = new SnapshotExpiry.Options(null, null, null, dryRun, keep);
    var snapshots =
        step(() -> SnapshotExpiry.onAllBranches(catalog, expiry, this), ExpireCommand::print, out);
    // A catalog whose tables all lie elsewhere has no files to collect.
    boolean hasFiles = !settings.catalog().warehouses().isEmpty();
    var files =
        hasFiles ? step(() -> Collector.run(catalog, options, this), GcCommand::print, out) : null;
    // Only after gc, which learns from a deleted branch's commits what was purged there.
    var commits =
        hasFiles && files == null
            ? null
            : step(
                () ->
                    dryRun
                        ? Cleanup.dryRun(stores, keep, this)
                        : Cleanup.run(stores, keep, settings.limits().changesRetention(), this),
                CleanupCommand::print,
                out);
    if (snapshots != null && snapshots.countFailed() > 0) {
      failures.add(
          "The snapshots of %s could not be expired."
              .formatted(Text.count(snapshots.countFailed(), "table")));
    }
    if (files != null && files.countUnreadable() > 0) {
      failures.add(GcCommand.unreadable(files));
    }
    var report = new Report(dryRun, snapshots, files, commits, failures);
    remember(report, stores);
    return report;
  }

  private <R> @Nullable R step(Supplier<R> work, BiConsumer<R, Terminal> print, Terminal out) {
    try {
      R report = work.get();
      print.accept(report, out);
      return report;
    } catch (RuntimeException e) {
      failures.add(Failures.explain(e));
      return null;
    }
  }

  private static void remember(Report report, Stores stores) {
    long now = Instant.now().getEpochSecond();
    boolean succeeded = report.failures().isEmpty();
    stores
        .values()
        .update(
            MaintenanceRun.NAME,
            text -> {
              MaintenanceRun last = MaintenanceRun.parse(text);
              long succeededAt = succeeded ? now : last == null ? 0 : last.succeededAt();
              return new MaintenanceRun(
                      now, succeededAt, succeeded, report.dryRun(), summary(report))
                  .text();
            });
  }

  private static String summary(Report report) {
    List<String> parts = new ArrayList<>();
    boolean dryRun = report.dryRun();
    if (report.snapshots() != null) {
      parts.add(
          Text.count(report.snapshots().countExpired(), "snapshot")
              + (dryRun ? " to expire" : " expired"));
    }
    Collector.Report files = report.files();
    if (files != null) {
      if (!dryRun) {
        parts.add(GcCommand.describe(files.deleted()) + " deleted");
      }
      parts.add(
          GcCommand.describe(files.unneeded().minus(files.deleted()))
              + (dryRun ? " unneeded" : " condemned"));
      parts.add("%,d of the tables' directories left alone".formatted(files.skippedDirectories()));
    }
    if (report.commits() != null) {
      parts.add(
          Text.count(report.commits().commits(), "commit") + (dryRun ? " to delete" : " deleted"));
    }
    if (!report.failures().isEmpty()) {
      parts.add("and the job's log says what went wrong");
    }
    return String.join(", ", parts);
  }
}
