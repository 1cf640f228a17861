package io.refcache.cli.database;

import io.refcache.cli.CommandContext;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
    name = "flush",
    description = "Empties the caches of all nodes, as after an edit of the database by hand.")
public final class FlushCommand extends Task {
  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    context.onRepository(
        stores -> {
          stores.flushCaches().run();
          out.json(Map.of("flushed", true));
          out.line("No node answers from an earlier cache any more.");
          return stores;
        });
  }
}
