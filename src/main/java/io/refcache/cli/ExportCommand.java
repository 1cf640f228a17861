package io.refcache.cli;

import io.refcache.maintenance.MaintenanceException;
import io.refcache.maintenance.archive.Export;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Writes all refs, and all that they reach, to a file.")
final class ExportCommand extends Task {
  @Parameters(paramLabel = "FILE", description = "Replaced only once the new export is whole.")
  @SuppressWarnings("NullAway.Init")
  Path file;

  @Override
  void run(Environment environment, Terminal out) throws Exception {
    if (file.toString().equals("-")) {
      throw new MaintenanceException("An export goes to a file, not to standard output.");
    }
    Export.Report report = environment.reading(stores -> Export.run(stores, file, this));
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
