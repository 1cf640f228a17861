package io.refcache.cli.remote;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.refcache.cli.HttpCall;
import io.refcache.cli.output.Json;
import io.refcache.cli.output.Terminal;
import io.vertx.core.json.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi.Style;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "log", description = "Lists commits, newest first, along first parents.")
public final class LogCommand extends ServerTask {
  @Parameters(
      arity = "0..1",
      paramLabel = "REVISION",
      description = "A ref or a commit. Default: the default branch.")
  @Nullable String revision;

  @Option(names = "--ref", paramLabel = "REVISION", description = "The same.")
  @Nullable String ref;

  @Option(
      names = {"-n", "--max-count"},
      paramLabel = "NUMBER",
      description = "Default: 20; 0 for all.")
  long most = 20;

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Only commits that changed this table, or any in this namespace.")
  @Nullable String table;

  @Option(names = "--oneline", description = "One line for each commit.")
  boolean oneLine;

  private long printed;

  @Override
  void run(ApiClient api, Terminal out) {
    if (most < 0) {
      throw usage("-n must be 0 or more");
    }
    String filter = null;
    if (table != null) {
      // A JSON string is one in CEL too.
      String name = String.join(".", Json.strings(Json.keyOf(table), "elements"));
      filter =
          "operations.exists(op, op.key == %s || op.key.startsWith(%s))"
              .formatted(Json.write(name), Json.write(name + "."));
    }
    String query =
        HttpCall.form(
            "filter",
            filter,
            "fetch",
            oneLine && !json ? null : "ALL",
            "max-records",
            most == 0 ? null : most);
    api.forEachPage(
        api.resolve(either(revision, ref)).path() + "/history",
        query,
        page -> {
          List<JsonObject> entries =
              Json.objects(page, "logEntries").stream()
                  .limit(most == 0 ? Long.MAX_VALUE : most - printed)
                  .toList();
          entries.forEach(out::json);
          if (oneLine) {
            out.rows(
                entries.stream()
                    .map(entry -> entry.getJsonObject("commitMeta"))
                    .map(
                        meta ->
                            List.<Object>of(
                                Terminal.hash(meta.getString("hash")),
                                Terminal.time(meta.getString("commitTime")),
                                who(meta),
                                subject(meta)))
                    .toList());
          } else {
            entries.forEach(entry -> printWithKeys(out, entry));
          }
          printed += entries.size();
          boolean full = most > 0 && printed >= most;
          if (full
              && page.getBoolean("hasMore", false)
              && !spec.commandLine().getParseResult().hasMatchedOption("-n")) {
            hint("There are older commits. -n 0 lists all.");
          }
          return !full && out.isOpen();
        });
  }

  static String subject(JsonObject meta) {
    return meta.getString("message").lines().findFirst().orElse("");
  }

  static void print(Terminal out, JsonObject meta) {
    out.line(new Terminal.Styled(Style.fg_yellow, "commit " + meta.getString("hash")));
    List<String> parents = Json.strings(meta, "parentCommitHashes");
    if (parents.size() > 1) {
      out.line(
          "Merge:     ",
          parents.stream().map(parent -> Terminal.hash(parent).text()).collect(joining(" ")));
    }
    List<String> authors = Json.strings(meta, "authors");
    if (!String.join("", authors).isEmpty()) {
      out.line("Author:    ", String.join(", ", authors));
    }
    if (!requireNonNullElse(meta.getString("committer"), "").isEmpty()) {
      out.line("Committer: ", meta.getString("committer"));
    }
    out.line("Date:      ", Terminal.time(meta.getString("commitTime")));
    out.line();
    meta.getString("message").lines().forEach(line -> out.line("    ", line));
    out.line();
  }

  /** The committer is the one who signed in. An author is whatever the client said. */
  private static String who(JsonObject meta) {
    String committer = requireNonNullElse(meta.getString("committer"), "");
    return committer.isEmpty() ? String.join(", ", Json.strings(meta, "authors")) : committer;
  }

  private static void printWithKeys(Terminal out, JsonObject entry) {
    print(out, entry.getJsonObject("commitMeta"));
    List<JsonObject> operations = Json.objects(entry, "operations");
    for (JsonObject operation : operations) {
      boolean drops = operation.getString("type").equals("DELETE");
      out.line(
          drops
              ? new Terminal.Styled(Style.fg_red, "dropped  ")
              : new Terminal.Styled(Style.fg_green, "wrote    "),
          Json.nameOf(operation.getJsonObject("key")));
    }
    if (!operations.isEmpty()) {
      out.line();
    }
  }
}
