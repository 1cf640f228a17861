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
import io.refcache.model.Ref;
import io.refcache.model.RefQuery;
import io.refcache.model.RefType;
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
      description = "Default: each table's history.expire.max-snapshot-age-ms, or 5d.")
  @Nullable Duration olderThan;

  @Option(
      names = "--retain-last",
      paramLabel = "COUNT",
      description =
          "Keeps this many, however old. Without --older-than, keeps besides only recently staged snapshots and streams' last checkpoints.")
  @Nullable Integer retainLast;

  @Option(
      names = "--ref",
      paramLabel = "BRANCH",
      description = "May be repeated. Default: the default branch.")
  List<String> refs = new ArrayList<>();

  @Option(names = "--all-branches", description = "Every branch.")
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
        stores ->
            SnapshotExpiry.run(
                IcebergCatalog.offline(stores, context.settings()),
                branches(stores),
                options,
                this);
    SnapshotExpiry.Report report = dryRun ? context.reading(work) : context.onRepository(work);

    out.json(report);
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
                dryRun ? "Would expire" : "Expired",
                Text.count(
                    report.tables().stream().mapToLong(SnapshotExpiry.TableReport::expired).sum(),
                    "snapshot"),
                Text.count(report.tablesSeen(), "table")));
    long failed = report.tables().stream().filter(each -> each.problem() != null).count();
    if (failed > 0) {
      throw CommandFailure.inResult(Text.count(failed, "table") + " could not be changed.");
    }
  }

  private List<String> branches(Stores stores) {
    if (allBranches) {
      return stores
          .refs()
          .list(new RefQuery(RefType.BRANCH, "", "", null, Integer.MAX_VALUE))
          .refs()
          .stream()
          .map(Ref::name)
          .toList();
    }
    return refs.isEmpty()
        ? List.of(stores.description().defaultBranch())
        : refs.stream().map(String::strip).toList();
  }
}
