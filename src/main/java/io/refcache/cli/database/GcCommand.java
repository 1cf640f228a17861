package io.refcache.cli.database;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.refcache.api.nessie.Keys;
import io.refcache.cli.CommandContext;
import io.refcache.cli.CommandFailure;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.output.Text;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.tools.gc.Collector;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "gc",
    description =
        "Finds the table files that nothing needs. With --delete it condemns them, and a later run deletes them.",
    subcommands = GcLogCommand.class)
public final class GcCommand extends Task {

  private static final int MOST_NAMED = 20;

  @Option(
      names = "--keep",
      paramLabel = "DURATION",
      description = "Commits of this time stay readable. Default: 30d.")
  Duration keep = Duration.ofDays(30);

  @Option(
      names = "--grace",
      paramLabel = "DURATION",
      description =
          "A deleted or reset ref stays restorable this long, or for --keep. Default: 7d.")
  Duration grace = Duration.ofDays(7);

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description =
          "Takes files only from this table or namespace. The horizon of --keep still is that of all tables.")
  @Nullable String table;

  @Mixin GcOptions collection = new GcOptions();

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    Collector.Options options =
        collection.with(keep, grace, table == null ? null : Keys.parse(table.strip()), this::hint);
    CommandContext.Work<Collector.Report> work =
        stores ->
            Collector.run(IcebergCatalog.forUpkeep(stores, context.settings()), options, this);
    Collector.Report report = options.delete() ? context.onRepository(work) : context.reading(work);
    out.json(report);
    print(report, out);
    if (report.countUnreadable() > 0) {
      throw CommandFailure.inResult(unreadable(report));
    }
  }

  static String unreadable(Collector.Report report) {
    return Text.count(report.countUnreadable(), "table")
        + " could not be read, and the report names what was left alone.";
  }

  static void print(Collector.Report report, Terminal out) {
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
        !report.dryRun()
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

  static String describe(Collector.Amount amount) {
    return Text.count(amount.files(), "file") + " (" + Text.size(amount.bytes()) + ")";
  }
}
