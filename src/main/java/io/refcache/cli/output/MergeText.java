package io.refcache.cli.output;

import io.refcache.cli.output.Terminal.Styled;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Help.Ansi.Style;

/** How the answer to a merge, a revert or a restore reads. */
public final class MergeText {
  private MergeText() {}

  /** {@code verb} says what happens to a key that needs no combining. */
  public static void print(Terminal out, JsonObject answer, String verb, boolean dryRun) {
    out.json(answer);
    Map<String, String> combined = new HashMap<>();
    Json.objects(answer, "combinedTables")
        .forEach(
            table ->
                combined.put(Json.nameOf(table.getJsonObject("key")), table.getString("summary")));
    List<List<Object>> rows = new ArrayList<>();
    for (JsonObject detail : Json.objects(answer, "details")) {
      String name = Json.nameOf(detail.getJsonObject("key"));
      JsonObject conflict = detail.getJsonObject("conflict");
      if (conflict != null) {
        rows.add(
            List.of(new Styled(Style.fg_red, "conflict"), name, conflict.getString("message")));
      } else if (combined.containsKey(name)) {
        rows.add(List.of(new Styled(Style.fg_cyan, "combine"), name, combined.get(name)));
      } else {
        rows.add(
            List.of(
                "DROP".equals(detail.getString("mergeBehavior"))
                    ? "keep"
                    : new Styled(Style.fg_green, verb),
                name));
      }
    }
    out.rows(rows);
    if (answer.getBoolean("wasApplied", false)) {
      out.line(
          answer.getString("targetBranch"),
          " is now at ",
          Terminal.hash(answer.getString("resultantTargetHash")),
          ".");
    } else if (answer.getBoolean("wasSuccessful", false)) {
      out.line(
          dryRun && !rows.isEmpty()
              ? "This was a dry run. Nothing was changed."
              : "Already up to date.");
    }
  }
}
