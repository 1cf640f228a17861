package io.refcache.cli.database;

import io.refcache.cli.CommandContext;
import io.refcache.cli.CommandFailure;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.output.Text;
import io.refcache.tools.Verification;
import picocli.CommandLine.Command;

@Command(name = "verify", description = "Checks that all that the refs reach is there and whole.")
public final class VerifyCommand extends Task {
  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    Verification.Report report = context.reading(stores -> Verification.run(stores, this));
    out.json(report);
    if (report.damaged() > 0) {
      report.damage().forEach(damage -> out.line(damage.describe()));
      throw CommandFailure.inResult(
          "Missing or damaged: " + Text.count(report.damaged(), "object") + ".");
    }
    out.line(
        "Nothing is missing or damaged in %s, %s and %s."
            .formatted(
                Text.count(report.refs(), "ref"),
                Text.count(report.commits(), "commit"),
                Text.count(report.objects(), "object")));
  }
}
