package io.refcache.cli.remote;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import io.refcache.cli.CommandFailure;
import io.refcache.cli.HttpCall;
import io.refcache.cli.output.Json;
import io.refcache.cli.output.MergeText;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.remote.ApiClient.Reference;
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
public final class MergeCommand extends ServerTask {
  @Parameters(
      paramLabel = "SOURCE",
      description = "NAME@HASH merges just the state that you reviewed.")
  String source = "";

  @Option(
      names = {"--into", "--ref"},
      paramLabel = "BRANCH",
      description =
          "Default: the default branch. With NAME@HASH, a choice of sides holds only for that state.")
  @Nullable String into;

  @Option(
      names = {"-m", "--message"},
      paramLabel = "TEXT",
      description = "By default it names the source and the tables.")
  @Nullable String message;

  @Option(names = "--dry-run", description = "Says what would happen.")
  boolean dryRun;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "safe, snapshot or off, for this merge. Default: each table's own.")
  @Nullable String mode;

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
    boolean pinned = into != null && into.contains("@");
    Reference target = pinned ? api.resolve(into) : api.ref(into);
    var shown = new ShownMerges(api.root(), from, target);
    if (!pinned && !dryRun && !(theirs.isEmpty() && ours.isEmpty())) {
      target = asShown(api, shown, from, target);
    }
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
    JsonObject answer =
        api.change(
            "POST",
            target.path() + "/history/merge?" + HttpCall.form("explain", true, "mode", mode),
            request);
    MergeText.print(out, answer, "take", dryRun);
    boolean possible = answer.getBoolean("wasSuccessful", false);
    if (dryRun || !possible) {
      shown.remember(from.hash(), answer.getString("effectiveTargetHash"));
    } else {
      shown.forget();
    }
    if (!possible) {
      throw new CommandFailure(
          CommandFailure.Reason.CONFLICT,
          "Nothing was merged. Settle each conflict with --theirs TABLE or --ours TABLE.");
    }
  }

  /**
   * A side is chosen in the light of the last refusal or dry run, so it holds for the states shown
   * there.
   */
  private Reference asShown(ApiClient api, ShownMerges shown, Reference from, Reference target) {
    ShownMerges.Tips tips = shown.recall().orElse(null);
    if (tips == null) {
      return target;
    }
    for (String table : Iterables.concat(theirs, ours)) {
      String path =
          "/v2/trees/"
              + HttpCall.escape(from.at(tips.source()))
              + "/diff/"
              + HttpCall.escape(from.pinned());
      if (!source.contains("@")
          && !Json.objects(api.get(path, "key", table.strip()), "diffs").isEmpty()) {
        throw new CommandFailure(
            CommandFailure.Reason.CONFLICT,
            "Nothing was merged. The source has changed "
                + table
                + " since this merge was last shown, so the choice of a side does not hold. Look again with --dry-run.");
      }
    }
    // The branch may have been reset since, and then must not fail for good.
    shown.forget();
    return new Reference(target.type(), target.name(), tips.target());
  }

  private static Stream<JsonObject> modes(List<String> tables, String mode) {
    return tables.stream()
        .distinct()
        .map(table -> JsonObject.of("key", Json.keyOf(table), "mergeBehavior", mode));
  }
}
