package io.refcache.cli.database;

import io.refcache.cli.CommandContext;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.output.Text;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.export.Export;
import io.refcache.tools.export.OldExports;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Writes all refs, and all that they reach, to a file.")
public final class ExportCommand extends Task {
  @Parameters(paramLabel = "FILE", description = "Replaced only once the new export is whole.")
  @SuppressWarnings("NullAway.Init")
  Path file;

  @Option(
      names = "--keep-last",
      paramLabel = "COUNT",
      description =
          "Afterwards deletes all but the newest exports of this catalog in the file's folder. The new one counts.")
  @Nullable Integer keepLast;

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    if (file.toString().equals("-")) {
      throw new MaintenanceException("An export goes to a file, not to standard output.");
    }
    if (keepLast != null && keepLast < 1) {
      throw usage("--keep-last must be 1 or more");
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
    if (keepLast != null) {
      OldExports.delete(file, keepLast)
          .forEach(old -> hint("Deleted the older export " + old + "."));
    }
  }
}
