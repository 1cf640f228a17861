package io.refcache.cli.remote;

import static java.util.Objects.requireNonNullElse;

import io.refcache.cli.CommandFailure;
import io.refcache.cli.CommandFailure.Reason;
import io.refcache.cli.HttpCall;
import io.refcache.cli.output.DiffText;
import io.refcache.cli.output.Json;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.remote.ApiClient.Reference;
import io.refcache.model.Hash;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi.Style;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "show",
    description = "Shows a commit with its changes, or a table.",
    customSynopsis = {
      "refcache show [REVISION]",
      "       refcache show TABLE [--ref REVISION]",
      "       refcache show REVISION:TABLE"
    })
public final class ShowCommand extends ServerTask {
  @Parameters(
      arity = "0..1",
      paramLabel = "WHAT",
      description = "A ref or a commit, and else a table. Default: the default branch.")
  @Nullable String what;

  @Option(
      names = "--ref",
      paramLabel = "REVISION",
      description = "Where the table is. Default: the default branch.")
  @Nullable String ref;

  @Override
  void run(ApiClient api, Terminal out) {
    // The colons of a time, as in main*2026-01-31T12:00:00Z, divide nothing.
    String[] parts = what == null ? new String[0] : what.split("(?<!T\\d\\d|T\\d\\d:\\d\\d):", 2);
    if (what == null) {
      showCommit(api, out, api.resolve(ref));
    } else if (ref != null) {
      showTable(api, out, api.resolve(ref), what);
    } else if (parts.length == 2) {
      showTable(api, out, api.resolve(parts[0].isEmpty() ? null : parts[0]), parts[1]);
    } else {
      showEither(api, out, what);
    }
  }

  private static void showEither(ApiClient api, Terminal out, String name) {
    Reference commit;
    try {
      commit = api.resolve(name);
    } catch (CommandFailure noRevision) {
      if (noRevision.reason == Reason.UNAVAILABLE) {
        throw noRevision;
      }
      try {
        showTable(api, out, api.resolve(null), name);
        return;
      } catch (CommandFailure noTable) {
        throw noTable.reason != Reason.NOT_FOUND
            ? noTable
            : noRevision.reason != Reason.NOT_FOUND
                ? noRevision
                : new CommandFailure(
                    Reason.NOT_FOUND,
                    "'" + name + "' is no ref, no commit, and no table on the default branch.");
      }
    }
    showCommit(api, out, commit);
  }

  private static void showCommit(ApiClient api, Terminal out, Reference commit) {
    List<JsonObject> log =
        Json.objects(api.get(commit.path() + "/history", "max-records", 1), "logEntries");
    if (log.isEmpty()) {
      throw new CommandFailure(Reason.NOT_FOUND, "There is no commit yet.");
    }
    JsonObject meta = log.get(0).getJsonObject("commitMeta");
    LogCommand.print(out, meta);
    List<JsonObject> diffs = new ArrayList<>();
    api.forEachPage(
        "/diff",
        HttpCall.form(
            "from",
            commit.at(log.get(0).getString("parentCommitHash")),
            "to",
            commit.pinned(),
            "renames",
            !out.isJson()),
        page -> {
          Json.objects(page, "diffs").forEach(item -> DiffText.print(out, item));
          diffs.addAll(Json.objects(page, "diffs"));
          return out.isOpen();
        });
    out.json(JsonObject.of("commit", meta, "diffs", diffs));
  }

  private static void showTable(ApiClient api, Terminal out, Reference commit, String name) {
    String key = ContentKey.of(Json.strings(Json.keyOf(name), "elements")).toPathStringEscaped();
    JsonObject content =
        api.get(commit.path() + "/contents/" + HttpCall.escape(key)).getJsonObject("content");
    // Against nothing, all of a table is new.
    JsonObject whole =
        Json.objects(
                api.get(
                    "/diff",
                    "from",
                    commit.at(Hash.EMPTY.toString()),
                    "to",
                    commit.pinned(),
                    "key",
                    key,
                    "max-records",
                    1),
                "diffs")
            .stream()
            .findFirst()
            .orElseGet(JsonObject::new);
    JsonObject table = whole.getJsonObject("table");
    JsonObject shown = JsonObject.of("hash", commit.hash(), "content", content);
    out.line(
        DiffText.kind(content.getString("type")),
        " ",
        new Terminal.Styled(Style.bold, name),
        " at ",
        Terminal.hash(commit.hash()));
    List<List<Object>> rows = new ArrayList<>();
    if (content.containsKey("metadataLocation")) {
      rows.add(List.of("metadata", content.getString("metadataLocation")));
    }
    if (table != null) {
      Long count = table.getJsonObject("rows").getLong("to");
      Long files = table.getJsonObject("files").getLong("to");
      List<String> columns =
          Json.objects(table, "columns").stream().map(column -> column.getString("to")).toList();
      shown.put("rows", count).put("files", files).put("columns", columns);
      rows.add(
          List.of(
              "rows",
              DiffText.number(count)
                  + (requireNonNullElse(table.getLong("equalityDeletes"), 0L) > 0
                      ? ", less those deleted by key"
                      : "")));
      rows.add(List.of("files", DiffText.number(files)));
      columns.forEach(column -> rows.add(List.of("column", column)));
    } else if (whole.getString("problem") != null) {
      rows.add(List.of("no details", whole.getString("problem")));
    }
    out.rows(rows);
    out.json(shown);
  }
}
