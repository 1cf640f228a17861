package io.refcache.cli.database;

import io.refcache.cli.CommandContext;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.output.Text;
import io.refcache.tools.cleanup.Cleanup;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "cleanup",
    description = "Deletes commits and contents that no ref reaches. It never touches table files.")
public final class CleanupCommand extends Task {
  @Option(
      names = "--grace",
      paramLabel = "DURATION",
      description = "Keeps what was written, or reached by a ref, within this time. Default: 7d.")
  Duration grace = Duration.ofDays(7);

  @Option(names = "--dry-run", description = "Counts what would be deleted, and changes nothing.")
  boolean dryRun;

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    Cleanup.Report report =
        dryRun
            ? context.reading(stores -> Cleanup.dryRun(stores, grace, this))
            : context.onRepository(
                stores ->
                    Cleanup.run(
                        stores, grace, context.settings().limits().changesRetention(), this));
    out.json(report);
    print(report, out);
  }

  static void print(Cleanup.Report report, Terminal out) {
    out.line(
        "%s %s (%s), of which %s. Still in use or within the grace period: %s."
            .formatted(
                report.dryRun() ? "Would delete" : "Deleted",
                Text.count(report.objects(), "object"),
                Text.size(report.bytes()),
                Text.count(report.commits(), "commit"),
                Text.count(report.reachable(), "object")));
  }
}
