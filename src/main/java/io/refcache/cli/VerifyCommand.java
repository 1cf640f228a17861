package io.refcache.cli;

import io.refcache.maintenance.Verification;
import picocli.CommandLine.Command;

@Command(name = "verify", description = "Checks that all that the refs reach is there and whole.")
final class VerifyCommand extends Task {
  @Override
  void run(Environment environment, Terminal out) throws Exception {
    Verification.Report report = environment.reading(stores -> Verification.run(stores, this));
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
