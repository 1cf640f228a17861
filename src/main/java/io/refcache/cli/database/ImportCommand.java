package io.refcache.cli.database;

import io.refcache.cli.Addresses;
import io.refcache.cli.CommandContext;
import io.refcache.cli.CommandFailure;
import io.refcache.cli.Task;
import io.refcache.cli.TokenOptions;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.output.Text;
import io.refcache.cluster.node.Stores;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.model.UnavailableException;
import io.refcache.settings.Settings;
import io.refcache.store.postgres.maintenance.ExpiredCommits;
import io.refcache.tools.ImportReport;
import io.refcache.tools.ImportReport.Difference;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.export.FileImport;
import io.refcache.tools.export.Snapshot;
import io.refcache.tools.gc.MissingHistory;
import io.refcache.tools.nessie.NessieImport;
import io.refcache.tools.nessie.NessieSource;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description =
        "Copies a live Nessie or an export, or registers another catalog's tables. It never overwrites what changed here.")
public final class ImportCommand extends Task {
  @Parameters(arity = "0..1", paramLabel = "FILE", description = "A file that `export` wrote.")
  @Nullable Path file;

  @Option(
      names = "--from",
      paramLabel = "URL",
      description = "A Nessie server, such as http://nessie:19120/api/v2.")
  @Nullable String url;

  @Mixin TokenOptions token = new TokenOptions();

  @Mixin IcebergImport iceberg = new IcebergImport();

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    if (iceberg.url != null && url == null && file == null) {
      iceberg.run(iceberg.url, token, context, this, out);
      return;
    } else if (iceberg.url != null || iceberg.hasDetails()) {
      throw usage(
          "--from-iceberg takes no FILE and no --from, and only it takes --warehouse, --property, --properties, --ref, --theirs and --dry-run");
    }
    if (url != null && file == null) {
      String api = Addresses.root(url, "/api(/v[12])?") + "/api/v2";
      var source = new NessieSource(new NessieServer(api, token::read));
      String branch = source.defaultBranch();
      context.onAnyRepository(
          branch,
          stores -> print(NessieImport.run(stores, source, this), branch, stores, List.of(), out));
      return;
    }
    Path export = file;
    if (url != null || export == null || export.toString().matches("(?i)https?:.*")) {
      throw new MaintenanceException("Give either a FILE, or a server as --from URL.");
    }
    Snapshot snapshot = FileImport.check(export, this);
    String branch = snapshot.defaultBranch();
    context.onAnyRepository(
        branch,
        stores -> {
          ImportReport report = FileImport.run(stores, export, this);
          boolean mayLackFiles =
              !snapshot.hasHorizon() || new ExpiredCommits(stores.database()).horizon() > 0;
          return print(
              report,
              branch,
              stores,
              mayLackFiles ? findHorizon(stores, context.settings()) : List.of(),
              out);
        });
  }

  /** The refs are imported by now, so a failure here is only worth a note. */
  private List<String> findHorizon(Stores stores, Settings settings) {
    try {
      long expired =
          settings.catalog().warehouses().isEmpty()
              ? 0
              : MissingHistory.expire(IcebergCatalog.offline(stores, settings), this);
      return expired == 0
          ? List.of()
          : List.of(
              "Behind the horizon, since their tables' files are gone: %s."
                  .formatted(Text.count(expired, "commit")));
    } catch (MaintenanceException | UnavailableException e) {
      hint(
          "Warning: it is not known which earlier commits still have their files. %s Once that is mended, import again."
              .formatted(e.getMessage()));
      return List.of();
    }
  }

  private static ImportReport print(
      ImportReport report, String defaultBranch, Stores stores, List<String> notes, Terminal out) {
    out.json(report);
    if (report.repairedCommits() > 0) {
      out.line(
          "Repaired %s that an earlier import had seen only in part."
              .formatted(Text.count(report.repairedCommits(), "commit")));
    }
    out.line(
        "Imported %s, and changed %s. %s"
            .formatted(
                Text.count(report.commits(), "commit"),
                Text.count(report.changedRefs(), "ref"),
                report.differences().isEmpty()
                    ? "All of the source's refs (%d) are the same here.".formatted(report.refs())
                    : "The two sides differ:"));
    for (Difference difference : report.differences()) {
      out.line(
          "  %s %s (source: %s, here: %s)"
              .formatted(
                  difference.name(),
                  difference.reason().explanation(),
                  Objects.toString(difference.sourceTip(), "none"),
                  Objects.toString(difference.tipHere(), "none")));
    }
    for (String type : report.keptConfigs()) {
      out.line("The configuration " + type + " differs from the source's, and stays as it is.");
    }
    if (!defaultBranch.equals(stores.description().defaultBranch())) {
      out.line(
          "The default branch stays '%s'; the source's is '%s'."
              .formatted(stores.description().defaultBranch(), defaultBranch));
    }
    notes.forEach(out::line);
    List<Difference> failed =
        report.differences().stream().filter(each -> each.reason().isFailure()).toList();
    if (failed.isEmpty()) {
      return report;
    }
    throw CommandFailure.inResult(
        "%s could not be imported, the first being '%s'.%s"
            .formatted(
                Text.count(failed.size(), "ref"),
                failed.get(0).name(),
                failed.stream()
                        .anyMatch(each -> each.reason() == ImportReport.Reason.CONTENTS_DIFFER)
                    ? " Tables may be missing here. " + NessieImport.OWN_COMMITS
                    : ""));
  }
}
