package io.refcache.cli.database;

import static java.util.Objects.requireNonNullElse;

import io.refcache.api.nessie.Keys;
import io.refcache.cli.CommandContext;
import io.refcache.cli.CommandFailure;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.output.Text;
import io.refcache.cluster.node.Stores;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.tools.gc.SnapshotExpiry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "expire-snapshots",
    description = "Removes old snapshots from tables' metadata, by commits. It deletes no file.")
public final class ExpireCommand extends Task {
  @Option(
      names = "--older-than",
      paramLabel = "DURATION",
      description =
          "Default: each table's history.expire.max-snapshot-age-ms, or refcache.snapshots.max-age, or 5d.")
  @Nullable Duration olderThan;

  @Option(
      names = "--retain-last",
      paramLabel = "COUNT",
      description =
          "Keeps this many, however old. Without --older-than, keeps besides only staged snapshots and streams' last checkpoints.")
  @Nullable Integer retainLast;

  @Option(
      names = "--ref",
      paramLabel = "BRANCH",
      description = "May be repeated. Default: the default branch.")
  List<String> refs = new ArrayList<>();

  @Option(
      names = "--all-branches",
      description =
          "Every branch. Without --table, only the tables that a branch has changed, and shares with no other.")
  boolean allBranches;

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "One table or namespace, such as shop.orders.")
  @Nullable String table;

  @Option(names = "--dry-run", description = "Says what would expire, and changes nothing.")
  boolean dryRun;

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    if (retainLast != null && retainLast < 1) {
      throw usage("--retain-last must be 1 or more");
    } else if (allBranches && !refs.isEmpty()) {
      throw usage("Give --ref or --all-branches, not both");
    }
    var options =
        new SnapshotExpiry.Options(
            olderThan, retainLast, table == null ? null : Keys.parse(table.strip()), dryRun);
    CommandContext.Work<SnapshotExpiry.Report> work =
        stores -> {
          var catalog = IcebergCatalog.forUpkeep(stores, context.settings());
          return allBranches
              ? SnapshotExpiry.onAllBranches(catalog, options, this)
              : SnapshotExpiry.run(catalog, branches(stores), options, this);
        };
    SnapshotExpiry.Report report = dryRun ? context.reading(work) : context.onRepository(work);

    out.json(report);
    print(report, out);
    if (report.countFailed() > 0) {
      throw CommandFailure.inResult(
          Text.count(report.countFailed(), "table") + " could not be changed.");
    }
  }

  static void print(SnapshotExpiry.Report report, Terminal out) {
    out.table(
        Terminal.heading("BRANCH", "TABLE", "EXPIRED", "KEPT"),
        report.tables().stream()
            .map(
                each ->
                    List.<Object>of(
                        each.branch(),
                        each.table(),
                        each.expired(),
                        each.kept(),
                        requireNonNullElse(each.problem(), "")))
            .toList());
    out.line(
        "%s %s. Looked at %s."
            .formatted(
                report.dryRun() ? "Would expire" : "Expired",
                Text.count(report.countExpired(), "snapshot"),
                Text.count(report.tablesSeen(), "table")));
  }

  private List<String> branches(Stores stores) {
    return refs.isEmpty()
        ? List.of(stores.description().defaultBranch())
        : refs.stream().map(String::strip).toList();
  }
}
