package io.refcache.cli.database;

import io.refcache.cli.CommandContext;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.refcache.store.postgres.maintenance.CondemnedFiles;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "log",
    description = "Lists the files that gc has deleted. With --json, one object on each line.")
final class GcLogCommand extends Task {
  @Option(
      names = "--since",
      paramLabel = "DURATION",
      description = "Default: 90d, which is how long the record is kept.")
  Duration since = Duration.ofDays(90);

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    context.reading(
        stores -> {
          var record = new CondemnedFiles(stores.database());
          OffsetDateTime from = OffsetDateTime.now(ZoneOffset.UTC).minus(since);
          for (CondemnedFiles.Deletion file : record.deletedSince(from)) {
            out.json(file);
            out.line(
                "%s  %s  %d  %s"
                    .formatted(
                        file.time().truncatedTo(ChronoUnit.SECONDS),
                        file.table(),
                        file.bytes(),
                        file.location()));
          }
          return record;
        });
  }
}
