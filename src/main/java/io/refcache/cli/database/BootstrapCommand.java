package io.refcache.cli.database;

import io.refcache.access.policy.Key;
import io.refcache.access.policy.KeySecrets;
import io.refcache.access.policy.Policies;
import io.refcache.cli.CommandContext;
import io.refcache.cli.CommandFailure;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.vertx.core.json.JsonObject;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "bootstrap",
    description =
        "Makes the first administrator's key, and prints it. Needs the database, and no server.")
public final class BootstrapCommand extends Task {
  @Option(names = "--name", paramLabel = "NAME", description = "Default: admin.")
  String name = "admin";

  @Option(
      names = "--force",
      description =
          "Also if there have been keys before, as when the administrator's is lost. Replaces one with this name.")
  boolean force;

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    String keyName = Key.parseName(name);
    String secret = KeySecrets.newKey();
    boolean made =
        context.onAnyRepository(
            stores -> {
              var policies = new Policies(stores.access(), stores.description().defaultBranch());
              policies.requireNoOlderNode();
              return policies.bootstrap(keyName, secret, force);
            });
    if (!made) {
      throw new CommandFailure(
          CommandFailure.Reason.CONFLICT,
          "This catalog has had keys or grants before. An administrator makes more with 'refcache keys create'. If no administrator's key is left, add --force.");
    }
    out.json(JsonObject.of("name", keyName, "key", secret));
    out.line(secret);
  }
}
