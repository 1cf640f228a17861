package io.refcache.cli.remote;

import static java.util.stream.Collectors.joining;

import io.refcache.cli.CommandFailure;
import io.refcache.cli.HttpCall;
import io.refcache.cli.output.Json;
import io.refcache.cli.output.Terminal;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that say what a caller may do. */
public final class RightsCommands {
  private RightsCommands() {}

  private abstract static class AboutSomebody extends ServerTask {
    @Option(
        names = {"--as", "--role"},
        paramLabel = "ROLE",
        description = "For administrators: asks for somebody with this role. May be repeated.")
    List<String> roles = new ArrayList<>();

    String path(String route) {
      if (Roles.split(roles).stream().anyMatch(String::isBlank)) {
        throw usage("--as names no role");
      }
      return "/access/"
          + route
          + Roles.split(roles).stream()
              .map(role -> HttpCall.form("role", role))
              .collect(joining("&", "?", ""));
    }
  }

  @Command(name = "whoami", description = "Shows your name, roles and grants.")
  public static final class WhoAmI extends AboutSomebody {
    @Override
    void run(ApiClient api, Terminal out) {
      JsonObject who = api.get(path("whoami"));
      out.json(who);
      String held = String.join(", ", Json.strings(who, "roles"));
      out.line(
          roles.isEmpty()
              ? who.getString("name")
                  + (who.getBoolean("hasKey") ? " (a key)" : " (from the issuer)")
              : "Somebody",
          held.isEmpty() ? " has no role." : " has the roles: " + held);
      if (who.getString("expiresAt") != null) {
        out.line("The sign-in ends at ", Terminal.time(who.getString("expiresAt")), ".");
      }
      List<JsonObject> grants = Json.objects(who, "grants");
      if (who.getBoolean("administrator")) {
        out.line("An administrator: may manage all keys and grants.");
      } else if (!who.getBoolean("limited")) {
        out.line("Authorization is off: may do everything but manage keys and grants.");
      } else if (grants.isEmpty()) {
        out.line("Nothing is granted.");
      }
      GrantCommands.print(grants, out);
      if (who.getBoolean("rules")) {
        out.line("The server's access rules may allow more. Ask with: refcache can-i");
      }
    }
  }

  @Command(
      name = "can-i",
      description = "Says yes or no, and which grant or rule decides. A no ends with status 1.")
  public static final class CanI extends AboutSomebody {
    @Parameters(
        index = "0",
        paramLabel = "ACTION",
        description =
            "read, write, create, drop or merge a table; own a namespace; create-branch, reset-branch or delete-branch; administer.")
    String action = "";

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "NAME",
        description = "The table, namespace or branch.")
    @Nullable String name;

    @Option(
        names = {"--on", "--ref"},
        paramLabel = "BRANCH",
        description = "Default: the default branch.")
    @Nullable String ref;

    @Override
    void run(ApiClient api, Terminal out) {
      boolean ofABranch = action.strip().toLowerCase(Locale.ROOT).endsWith("-branch");
      JsonObject verdict =
          api.get(
              path("can-i"),
              "action",
              action,
              "name",
              name,
              "ref",
              ofABranch ? either(name, ref) : ref);
      out.json(verdict);
      out.line(verdict.getBoolean("allowed") ? "yes" : "no");
      out.rows(
          Json.objects(verdict, "checks").stream()
              .map(
                  check ->
                      List.of(
                          "",
                          check.getBoolean("allowed") ? "has" : "lacks",
                          check.getString("needs") + ":",
                          check.getString("because")))
              .toList());
      if (!verdict.getBoolean("allowed")) {
        throw CommandFailure.inResult("That is not allowed.");
      }
    }
  }
}
