package io.refcache.cli;

import io.refcache.maintenance.RefRestore;
import io.refcache.repository.RestoredRef;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Undoes the latest deletion or reset of a branch or tag.")
final class RestoreCommand extends Task {
  @Parameters(paramLabel = "NAME", description = "The branch or tag.")
  String name = "";

  @Option(names = "--force", description = "Also if the ref has changed, or was created, since.")
  boolean force;

  @Override
  void run(Environment environment, Terminal out) throws Exception {
    RestoredRef report =
        environment.onRepository(stores -> RefRestore.run(stores, name.strip(), force));
    out.json(report);
    out.line(
        "'%s' is back at %s, as before %s.".formatted(report.name(), report.tip(), report.undone())
            + (report.replaced() == null || report.replaced().equals(report.tip())
                ? ""
                : " It was at " + report.replaced() + "."));
  }
}
