package io.refcache.cli;

import io.refcache.maintenance.Damage;
import io.refcache.maintenance.Verification;
import picocli.CommandLine.Command;

@Command(name = "verify", description = "Checks that all that the refs reach is there and whole.")
final class VerifyCommand extends Task {
  @Override
  Outcome run(Environment environment) throws Exception {
    Verification.Report report = environment.reading(stores -> Verification.run(stores, this));
    if (report.damaged() > 0) {
      return new Outcome(
          report,
          report.damage().stream().map(Damage::describe).toList(),
          "Missing or damaged: " + Text.count(report.damaged(), "object") + ".");
    }
    return Outcome.of(
        report,
        "Nothing is missing or damaged in %s, %s and %s."
            .formatted(
                Text.count(report.refs(), "ref"),
                Text.count(report.commits(), "commit"),
                Text.count(report.objects(), "object")));
  }
}
