package io.refcache.cli.database;

import io.refcache.catalog.writes.RestoredRef;
import io.refcache.cli.CommandContext;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.refcache.tools.RefRestore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Undoes the latest deletion or reset of a branch or tag.")
public final class RestoreRefCommand extends Task {
  @Parameters(paramLabel = "NAME", description = "The branch or tag.")
  String name = "";

  @Option(names = "--force", description = "Also if the ref has changed, or was created, since.")
  boolean force;

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    RestoredRef report =
        context.onRepository(stores -> RefRestore.run(stores, name.strip(), force));
    out.json(report);
    out.line(
        "'%s' is back at %s, as before %s.".formatted(report.name(), report.tip(), report.undone())
            + (report.replaced() == null || report.replaced().equals(report.tip())
                ? ""
                : " It was at " + report.replaced() + "."));
  }
}
