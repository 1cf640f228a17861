package io.refcache.cli.database;

import io.refcache.cli.CommandContext;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.refcache.model.usage.RefUsage;
import io.refcache.model.usage.UsageGap;
import io.refcache.tools.MaintenanceException;
import io.refcache.usage.report.UsageReports;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "idle", description = "Lists the refs that nobody has read or changed for a while.")
public final class IdleCommand extends Task {
  record Listing(List<RefUsage> refs, @Nullable UsageGap gap) {}

  @Option(names = "--for", paramLabel = "DURATION", description = "Default: 30d.")
  Duration idleFor = Duration.ofDays(30);

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    if (!context.settings().usage().enabled()) {
      throw new MaintenanceException(
          "Reads are not counted (refcache.usage.enabled), so every ref would look idle.");
    }
    Listing listing =
        context.reading(
            stores -> {
              var reports = new UsageReports(stores.database());
              return new Listing(
                  reports.idleRefs(idleFor, Integer.MAX_VALUE, name -> true),
                  reports.gapWithin(idleFor));
            });
    List<RefUsage> idle = listing.refs();
    UsageGap gap = listing.gap();
    out.json(listing);
    if (gap != null && !idle.isEmpty()) {
      hint(gap.warning());
    }
    if (idle.isEmpty()) {
      out.line("No ref is idle.");
    }
    out.table(
        Terminal.heading("NAME", "TYPE", "LAST ACTIVE", "LAST READ", "READS", "COMMITS"),
        idle.stream().map(IdleCommand::row).toList());
  }

  private static List<Object> row(RefUsage ref) {
    return List.of(
        ref.name(),
        ref.type(),
        time(ref.lastActive()),
        time(ref.usage().lastRead()),
        ref.usage().reads(),
        ref.usage().commits());
  }

  private static String time(@Nullable Instant time) {
    return time == null ? "never" : time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
