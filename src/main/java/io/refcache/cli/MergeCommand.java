package io.refcache.cli;

import static java.util.Objects.requireNonNullElse;

import io.refcache.cli.ApiClient.Reference;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "merge", description = "Merges a branch, tag or commit into a branch.")
final class MergeCommand extends ServerTask {
  @Parameters(
      paramLabel = "SOURCE",
      description = "NAME@HASH merges just the state that you reviewed.")
  String source = "";

  @Option(
      names = {"--into", "--ref"},
      paramLabel = "BRANCH",
      description = "Default: the default branch.")
  @Nullable String into;

  @Option(
      names = {"-m", "--message"},
      paramLabel = "TEXT",
      description = "By default it names the source and the tables.")
  @Nullable String message;

  @Option(names = "--dry-run", description = "Says what would happen.")
  boolean dryRun;

  @Option(
      names = "--theirs",
      paramLabel = "TABLE",
      description =
          "Takes the source's table, and loses the target's changes to it. Can be repeated.")
  List<String> theirs = new ArrayList<>();

  @Option(
      names = "--ours",
      paramLabel = "TABLE",
      description =
          "Keeps the target's table, and leaves out the source's changes to it. Can be repeated.")
  List<String> ours = new ArrayList<>();

  @Override
  void run(ApiClient api, Terminal out) {
    if (!Collections.disjoint(theirs, ours)) {
      throw usage("A table is named with both --theirs and --ours");
    }
    Reference from = api.resolve(source);
    Reference target = api.ref(into);
    JsonObject request =
        JsonObject.of(
            "fromRefName",
            requireNonNullElse(from.name(), "DETACHED"),
            "fromHash",
            from.hash(),
            "dryRun",
            dryRun,
            "returnConflictAsResult",
            true,
            "keyMergeModes",
            Stream.concat(modes(theirs, "FORCE"), modes(ours, "DROP")).toList());
    if (message != null) {
      request.put("commitMeta", JsonObject.of("message", message));
    }
    JsonObject answer = api.change("POST", target.path() + "/history/merge?explain=true", request);
    MergeText.print(out, answer, "take", dryRun);
    if (!answer.getBoolean("wasSuccessful", false)) {
      throw new CommandFailure(
          CommandFailure.Reason.CONFLICT,
          "Nothing was merged. Settle each conflict with --theirs TABLE or --ours TABLE.");
    }
  }

  private static Stream<JsonObject> modes(List<String> tables, String mode) {
    return tables.stream()
        .distinct()
        .map(table -> JsonObject.of("key", Json.keyOf(table), "mergeBehavior", mode));
  }
}
