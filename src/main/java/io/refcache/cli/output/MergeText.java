package io.refcache.cli.output;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import io.refcache.cli.output.Terminal.Styled;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi.Style;

/** How the answer to a merge, a transplant, a revert or a restore reads. */
public final class MergeText {
  private final Terminal out;
  private final JsonObject answer;
  private final Map<String, JsonObject> details;
  private final Map<String, JsonObject> combined;

  public MergeText(Terminal out, JsonObject answer) {
    this.out = out;
    this.answer = answer;
    this.details = byName(Json.objects(answer, "details"));
    this.combined = byName(Json.objects(answer, "combinedTables"));
  }

  /** {@code verb} says what happens to a key that needs no combining. */
  public void print(String verb, boolean dryRun) {
    out.rows(details.keySet().stream().map(name -> heading(List.of(name), verb)).toList());
    finish(dryRun);
  }

  /**
   * With what each side did and what becomes of the target, from the rows of {@code /api/review}.
   */
  public void printReview(List<JsonObject> rows, String source, String target, boolean dryRun) {
    Set<String> left = new LinkedHashSet<>(details.keySet());
    for (JsonObject row : rows) {
      List<String> names =
          Stream.of("source", "target")
              .map(row::getJsonObject)
              .filter(Objects::nonNull)
              .map(side -> side.getJsonObject("change"))
              .flatMap(
                  change ->
                      Stream.of(change.getJsonObject("key"), change.getJsonObject("formerKey")))
              .filter(Objects::nonNull)
              .map(Json::nameOf)
              .toList();
      names.forEach(left::remove);
      if (names.stream().anyMatch(details::containsKey)) {
        printRow(row, names, source, target);
      }
    }
    out.rows(left.stream().map(name -> heading(List.of(name), "take")).toList());
    finish(dryRun);
  }

  private void printRow(JsonObject row, List<String> names, String source, String target) {
    out.rows(List.of(heading(names, "take")));
    List<List<String>> lines = new ArrayList<>();
    addSide(lines, source, row.getJsonObject("source"));
    addSide(lines, target, row.getJsonObject("target"));
    JsonObject both = find(combined, names, any -> true);
    JsonObject own = row.getJsonObject("source").getJsonObject("change");
    JsonObject other =
        row.getJsonObject("target") == null
            ? null
            : row.getJsonObject("target").getJsonObject("change");
    boolean open = find(details, names, detail -> detail.getJsonObject("conflict") != null) != null;
    if (!open) {
      JsonObject result =
          both != null
              ? both.copy()
                  .put("change", "CHANGED")
                  .put("key", own.getValue("key"))
                  .put(
                      "formerKey",
                      other != null && other.getValue("formerKey") != null
                          ? null
                          : own.getValue("formerKey"))
              : other == null
                  ? own
                  : row.getJsonObject(hasMode(names, "FORCE") ? "taken" : "joined");
      boolean kept = result == null || hasMode(names, "DROP");
      lines.add(
          List.of(
              target + " after the merge:",
              kept ? "as it is" : DiffText.brief(requireNonNull(result))));
    }
    if (open || hasMode(names, "FORCE")) {
      lines.add(
          List.of(
              "--theirs loses:",
              other == null
                  ? "nothing of " + target + " that you may see"
                  : "what " + target + " did, " + DiffText.brief(other)));
    }
    if (open || hasMode(names, "DROP")) {
      lines.add(List.of("--ours loses:", "what " + source + " did, " + DiffText.brief(own)));
    }
    int width = lines.stream().mapToInt(line -> line.get(0).length()).max().orElse(0);
    lines.forEach(
        line -> out.line("    ", Strings.padEnd(line.get(0), width + 2, ' '), line.get(1)));
  }

  private static void addSide(List<List<String>> lines, String name, @Nullable JsonObject side) {
    if (side == null) {
      return;
    }
    lines.add(List.of(name + " did:", DiffText.brief(side.getJsonObject("change"))));
    List<JsonObject> commits = Json.objects(side, "commits");
    commits.forEach(
        commit ->
            lines.add(
                List.of(
                    "",
                    Terminal.hash(commit.getString("hash")).text()
                        + " "
                        + commit.getString("subject"))));
    int more = requireNonNullElse(side.getInteger("commitCount"), 0) - commits.size();
    if (more > 0) {
      lines.add(List.of("", "and " + Text.count(more, "earlier commit")));
    }
  }

  private List<Object> heading(List<String> names, String verb) {
    String name = names.get(0);
    JsonObject refused = find(details, names, detail -> detail.getJsonObject("conflict") != null);
    JsonObject both = find(combined, names, any -> true);
    if (refused != null) {
      String message = refused.getJsonObject("conflict").getString("message");
      return List.of(
          new Styled(Style.fg_red, "conflict"),
          name,
          message.replaceFirst("^The value of key .* has changed\\. (?=The )", ""));
    }
    return both != null
        ? List.of(new Styled(Style.fg_cyan, "combine"), name, both.getString("summary"))
        : List.of(hasMode(names, "DROP") ? "keep" : new Styled(Style.fg_green, verb), name);
  }

  private void finish(boolean dryRun) {
    out.json(answer);
    if (answer.getBoolean("wasApplied", false)) {
      out.line(
          answer.getString("targetBranch"),
          " is now at ",
          Terminal.hash(answer.getString("resultantTargetHash")),
          ".");
    } else if (answer.getBoolean("wasSuccessful", false)) {
      out.line(
          dryRun && !details.isEmpty()
              ? "This was a dry run. Nothing was changed."
              : "Already up to date.");
    }
  }

  private boolean hasMode(List<String> names, String mode) {
    return find(details, names, detail -> mode.equals(detail.getString("mergeBehavior"))) != null;
  }

  private static @Nullable JsonObject find(
      Map<String, JsonObject> items, List<String> names, Predicate<JsonObject> wanted) {
    return names.stream()
        .map(items::get)
        .filter(Objects::nonNull)
        .filter(wanted)
        .findFirst()
        .orElse(null);
  }

  private static Map<String, JsonObject> byName(List<JsonObject> items) {
    Map<String, JsonObject> named = new LinkedHashMap<>();
    items.forEach(item -> named.put(Json.nameOf(item.getJsonObject("key")), item));
    return named;
  }
}
