package io.refcache.cli.database;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.refcache.cli.CommandContext;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.output.Text;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.tools.gc.Collector;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "gc",
    description =
        "Finds the table files that nothing needs. With --delete it condemns them, and a later run deletes them.",
    subcommands = GcLogCommand.class)
public final class GcCommand extends Task {
  private static final Duration SHORT_WAIT = Duration.ofDays(1);
  private static final int MOST_NAMED = 20;

  @Option(
      names = "--keep",
      paramLabel = "DURATION",
      description = "Commits of this time stay readable. Default: 30d.")
  Duration keep = Duration.ofDays(30);

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      description = "From condemning a file to deleting it. Longer than any job runs. Default: 3d.")
  Duration wait = Duration.ofDays(3);

  @Option(
      names = "--grace",
      paramLabel = "DURATION",
      description =
          "A deleted or reset ref stays restorable this long, or for --keep. Default: 7d.")
  Duration grace = Duration.ofDays(7);

  @Option(names = "--delete", description = "Without this, nothing is changed.")
  boolean delete;

  @Option(
      names = "--include-registered",
      description =
          "Also the directories of registered and imported tables, and of those made through Nessie's API. No other catalog may use them.")
  boolean includeRegistered;

  @Option(
      names = "--ignore-outside",
      description = "Takes on trust that tables outside the warehouses use no file in them.")
  boolean ignoreOutside;

  @Option(
      names = "--dropped",
      description =
          "Also the files of tables that went without a purge: dropped, reverted, or deleted with their branch.")
  boolean dropped;

  @Option(
      names = "--ignore-other-catalogs",
      description =
          "Takes on trust that no other catalog, and no copy of this one, uses the files.")
  boolean ignoreOtherCatalogs;

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    if (wait.compareTo(SHORT_WAIT) < 0) {
      hint(
          "Warning: with a wait of under a day, a job that runs for longer than the wait can lose its files.");
    }
    var options =
        new Collector.Options(
            keep,
            grace,
            wait,
            delete,
            includeRegistered,
            ignoreOutside,
            dropped,
            ignoreOtherCatalogs);
    CommandContext.Work<Collector.Report> work =
        stores -> Collector.run(IcebergCatalog.offline(stores, context.settings()), options, this);
    Collector.Report report = delete ? context.onRepository(work) : context.reading(work);

    out.json(report);
    out.table(
        Terminal.heading("TABLE", "UNNEEDED", "DELETED", "DIRECTORY"),
        report.tables().stream()
            .map(
                each ->
                    List.of(
                        each.table(),
                        describe(each.unneeded()),
                        describe(each.deleted()),
                        each.directory()))
            .toList());
    out.line(
        "Needed: %s, by %s. Behind the horizon: %s."
            .formatted(
                describe(report.needed()),
                Text.count(report.keptCommits(), "commit"),
                Text.count(report.expiredCommits(), "commit")));
    out.line(
        delete
            ? "Deleted: %s. Condemned, for a later run: %s."
                .formatted(
                    describe(report.deleted()), describe(report.unneeded().minus(report.deleted())))
            : "Unneeded: %s. Nothing was changed; --delete condemns them."
                .formatted(describe(report.unneeded())));
    report.leftAlone().stream()
        .collect(groupingBy(Collector.LeftAlone::explanation, LinkedHashMap::new, toList()))
        .forEach((explanation, directories) -> leftAlone(explanation, directories, out));
  }

  private static void leftAlone(String explanation, List<Collector.LeftAlone> all, Terminal out) {
    out.line("Left alone: " + explanation);
    for (Collector.LeftAlone each : all.subList(0, Math.min(all.size(), MOST_NAMED))) {
      Collector.Amount kept = each.dropped();
      out.line(
          "  "
              + each.table()
              + "  "
              + each.directory()
              + (kept == null ? "" : "  " + describe(kept)));
    }
    if (all.size() > MOST_NAMED) {
      out.line("  and %,d more, which --json lists".formatted(all.size() - MOST_NAMED));
    }
  }

  private static String describe(Collector.Amount amount) {
    return Text.count(amount.files(), "file") + " (" + Text.size(amount.bytes()) + ")";
  }
}
