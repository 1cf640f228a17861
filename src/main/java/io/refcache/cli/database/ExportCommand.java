package io.refcache.cli.database;

import io.refcache.cli.CommandContext;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.output.Text;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.export.Export;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Writes all refs, and all that they reach, to a file.")
public final class ExportCommand extends Task {
  @Parameters(paramLabel = "FILE", description = "Replaced only once the new export is whole.")
  @SuppressWarnings("NullAway.Init")
  Path file;

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    if (file.toString().equals("-")) {
      throw new MaintenanceException("An export goes to a file, not to standard output.");
    }
    Export.Report report = context.reading(stores -> Export.run(stores, file, this));
    out.json(report);
    out.line(
        "Exported %s and %s to %s (%s)."
            .formatted(
                Text.count(report.refs(), "ref"),
                Text.count(report.commits(), "commit"),
                file,
                Text.size(report.bytes())));
  }
}
