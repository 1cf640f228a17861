package io.refcache.cli.database;

import io.refcache.cli.CommandContext;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
    name = "check",
    description = "Checks the settings and access rules as a node would, but connects to nothing.")
public final class CheckCommand extends Task {
  @Override
  protected void run(CommandContext context, Terminal out) {
    context.checkServer();
    out.json(Map.of("valid", true));
    out.line("The settings and rules are valid.");
  }
}
