package io.refcache.cli.database;

import io.refcache.cli.CommandContext;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.refcache.model.usage.RefUsage;
import io.refcache.tools.MaintenanceException;
import io.refcache.usage.report.UsageReports;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "idle", description = "Lists the refs that nobody has read or changed for a while.")
public final class IdleCommand extends Task {
  @Option(names = "--for", paramLabel = "DURATION", description = "Default: 30d.")
  Duration idleFor = Duration.ofDays(30);

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    if (!context.settings().usage().enabled()) {
      throw new MaintenanceException(
          "Reads are not counted (refcache.usage.enabled), so every ref would look idle.");
    }
    List<RefUsage> idle =
        context.reading(
            stores ->
                new UsageReports(stores.database())
                    .idleRefs(idleFor, Integer.MAX_VALUE, name -> true));
    out.json(Map.of("refs", idle));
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
