package io.refcache.cli.remote;

import io.refcache.cli.output.Json;
import io.refcache.cli.output.Terminal;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that change and list grants. */
public final class GrantCommands {
  private GrantCommands() {}

  private abstract static class OfGrants extends ServerTask {
    @Parameters(
        index = "0",
        paramLabel = "LEVEL",
        description = "read, write or own. Each includes those before it.")
    String level = "";

    @Parameters(
        index = "1",
        paramLabel = "NAMESPACE",
        description = "With all that lies below it. '*' is the whole catalog.")
    String namespace = "";

    @Option(
        names = "--on",
        paramLabel = "BRANCHES",
        split = ",",
        description = "Names or patterns, as main,'sales-*'. Default: all branches and tags.")
    @Nullable List<String> branches;

    JsonObject body(List<String> roles) {
      // An unset variable in a script must not widen a grant to all branches.
      if (branches != null && branches.isEmpty()) {
        throw usage("--on names no branch");
      }
      List<Object> grants = new ArrayList<>();
      for (String role : Roles.split(roles)) {
        for (String on : branches == null ? Collections.<String>singletonList(null) : branches) {
          grants.add(
              JsonObject.of("role", role, "level", level, "namespace", namespace, "branches", on));
        }
      }
      return JsonObject.of("grants", grants);
    }
  }

  @Command(name = "grant", description = "Lets a role read, write or own a namespace.")
  public static final class Give extends OfGrants {
    @Option(
        names = "--to",
        paramLabel = "ROLE",
        required = true,
        description = "A role of keys, or of the issuer. May be repeated.")
    List<String> roles = new ArrayList<>();

    @Override
    void run(ApiClient api, Terminal out) {
      confirm(api.change("POST", "/access/grants", body(roles)), "Granted.", out);
    }
  }

  @Command(name = "revoke", description = "Takes a grant away, on all nodes before it returns.")
  public static final class Revoke extends OfGrants {
    @Option(
        names = {"--from", "--to"},
        paramLabel = "ROLE",
        required = true,
        description = "May be repeated.")
    List<String> roles = new ArrayList<>();

    @Override
    void run(ApiClient api, Terminal out) {
      JsonObject result = api.change("POST", "/access/grants/revoke", body(roles));
      out.json(result);
      Json.objects(result, "revoked").forEach(grant -> out.line("Revoked ", describe(grant), "."));
      Json.objects(result, "remaining")
          .forEach(grant -> hint("Still in force: " + describe(grant)));
    }
  }

  @Command(name = "grants", description = "Lists grants, protected branches and tied namespaces.")
  public static final class Listing extends ServerTask {
    @Parameters(
        arity = "0..1",
        paramLabel = "NAMESPACE",
        description = "Only those that reach into it.")
    @Nullable String namespace;

    @Option(
        names = {"--role", "--to"},
        paramLabel = "ROLE",
        description = "Only this role's.")
    @Nullable String role;

    @Override
    void run(ApiClient api, Terminal out) {
      JsonObject all = api.get("/access/grants", "namespace", namespace, "role", role);
      out.json(all);
      print(Json.objects(all, "grants"), out);
      Json.strings(all, "protectedBranches").forEach(branches -> out.line("Protected: ", branches));
      Json.objects(all, "ties")
          .forEach(
              tie ->
                  out.line(
                      "Tied: ",
                      tie.getString("namespace"),
                      " to the warehouse ",
                      tie.getString("warehouse")));
    }
  }

  @Command(name = "protect", description = "Makes a branch change only by merge, for all grants.")
  public static final class Protect extends ServerTask {
    @Parameters(paramLabel = "BRANCH", description = "A name, or a pattern such as 'release-*'.")
    String branches = "";

    @Option(names = "--remove", description = "Ends the protection.")
    boolean remove;

    @Override
    void run(ApiClient api, Terminal out) {
      confirm(
          api.change(
              "POST", "/access/protect", JsonObject.of("branches", branches, "remove", remove)),
          branches.strip() + (remove ? " is no longer protected." : " now changes only by merge."),
          out);
      String name = branches.strip();
      if (!remove
          && !name.contains("*")
          && Json.objects(api.get("/refs", "prefix", name, "max-records", 1), "refs").stream()
              .noneMatch(ref -> ref.getString("name").equals(name))) {
        hint("There is no ref with that name yet. Is it spelt right?");
      }
    }
  }

  @Command(
      name = "tie",
      description = "Keeps a namespace's new tables in one warehouse, and all others out of it.")
  public static final class Tie extends ServerTask {
    @Parameters(paramLabel = "NAMESPACE", description = "With all that lies below it.")
    String namespace = "";

    @Option(
        names = {"--to", "--warehouse"},
        paramLabel = "WAREHOUSE",
        description = "Its name in the server's settings.")
    @Nullable String warehouse;

    @Option(names = "--remove", description = "Unties the namespace.")
    boolean remove;

    @Override
    void run(ApiClient api, Terminal out) {
      if (remove == (warehouse != null)) {
        throw usage("Give either --to or --remove");
      }
      confirm(
          api.change(
              "POST",
              "/access/tie",
              JsonObject.of("namespace", namespace, "warehouse", warehouse, "remove", remove)),
          remove ? "Untied." : "Tied.",
          out);
    }
  }

  static void print(List<JsonObject> grants, Terminal out) {
    out.table(
        Terminal.heading("NAMESPACE", "ROLE", "LEVEL", "BRANCHES"),
        grants.stream()
            .map(
                grant ->
                    Stream.of("namespace", "role", "level", "branches")
                        .map(grant::getString)
                        .toList())
            .toList());
  }

  private static String describe(JsonObject grant) {
    return "%s %s to %s on %s"
        .formatted(
            grant.getString("level"),
            grant.getString("namespace"),
            grant.getString("role"),
            grant.getString("branches"));
  }

  private static void confirm(JsonObject result, String done, Terminal out) {
    out.json(result);
    out.line(result.getBoolean("changed") ? done : "Nothing was changed: it was so already.");
  }
}
