package io.refcache.cli.remote;

import io.refcache.access.policy.KeySecrets;
import io.refcache.cli.HttpCall;
import io.refcache.cli.output.Json;
import io.refcache.cli.output.Terminal;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The subcommands of {@code keys} that talk to a server. */
public final class KeysCommand {
  private KeysCommand() {}

  private abstract static class OneKey extends ServerTask {
    @Parameters(
        paramLabel = "NAME",
        description = "The key's name, which commits show as their committer.")
    String name = "";

    String path() {
      // It would go into a URL, and so into logs.
      if (name.strip().startsWith(KeySecrets.KEY_PREFIX)) {
        throw usage("Give the key's name, and not its secret");
      }
      return "/access/keys/" + HttpCall.escape(name.strip());
    }

    /** Nothing else goes to standard output, so that a script can take it as it is. */
    void printSecret(JsonObject key, Terminal out) {
      out.json(key);
      out.line(key.getString("key"));
    }
  }

  @Command(name = "create", description = "Makes a key and prints it, this once.")
  public static final class Create extends OneKey {
    @Option(
        names = "--role",
        paramLabel = "ROLE",
        required = true,
        description = "Its roles. refcache-admin may do everything.")
    List<String> roles = new ArrayList<>();

    @Option(
        names = {"--expires-in", "--expires"},
        paramLabel = "DURATION",
        description = "As 90d. Default: never.")
    @Nullable Duration life;

    @Override
    void run(ApiClient api, Terminal out) {
      printSecret(
          api.change(
              "POST",
              "/access/keys",
              JsonObject.of(
                  "name",
                  name,
                  "roles",
                  Roles.split(roles),
                  "expiresIn",
                  Objects.toString(life, null))),
          out);
    }
  }

  @Command(name = "rotate", description = "Gives a key a new secret, and prints that.")
  public static final class Rotate extends OneKey {
    @Option(
        names = "--overlap",
        paramLabel = "DURATION",
        description = "How long earlier secrets go on working. Default: 24h. After a leak, give 0.")
    Duration overlap = Duration.ofHours(24);

    @Option(
        names = {"--expires-in", "--expires"},
        paramLabel = "DURATION",
        description = "A new expiry. Default: the present one.")
    @Nullable Duration life;

    @Override
    void run(ApiClient api, Terminal out) {
      JsonObject key =
          api.change(
              "POST",
              path() + "/rotate",
              JsonObject.of(
                  "overlap", overlap.toString(), "expiresIn", Objects.toString(life, null)));
      printSecret(key, out);
      String end = key.getString("overlapEndsAt");
      hint(
          end == null
              ? "The earlier secret no longer works."
              : "The earlier secret works until " + Terminal.time(end) + ".");
    }
  }

  @Command(name = "revoke", description = "Ends a key and its tokens on all nodes.")
  public static final class Revoke extends OneKey {
    @Override
    void run(ApiClient api, Terminal out) {
      out.json(api.change("DELETE", path(), null));
      out.line("Revoked the key ", name.strip(), ".");
    }
  }

  @Command(name = "list", description = "Lists the keys, with their last use.")
  public static final class Listing extends ServerTask {
    @Override
    void run(ApiClient api, Terminal out) {
      List<JsonObject> keys = Json.objects(api.get("/access/keys"), "keys");
      keys.forEach(out::json);
      out.table(
          Terminal.heading("NAME", "ROLES", "CREATED", "EXPIRES", "LAST USED", "OVERLAP ENDS"),
          keys.stream()
              .map(
                  key ->
                      List.of(
                          key.getString("name"),
                          String.join(",", Json.strings(key, "roles")),
                          Terminal.time(key.getString("createdAt")),
                          Terminal.time(key.getString("expiresAt", "never")),
                          Terminal.time(key.getString("lastUsedAt", "never")),
                          Terminal.time(key.getString("overlapEndsAt"))))
              .toList());
    }
  }
}
