package io.refcache.cli.remote;

import static java.util.Objects.requireNonNull;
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
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

  @Mixin MergeChoices choices = new MergeChoices();

  @Override
  void run(ApiClient api, Terminal out) {
    if (choices.contradict()) {
      throw usage("A table is named with both --theirs and --ours");
    }
    Reference from = api.resolve(source);
    boolean pinned = into != null && into.contains("@");
    Reference target = pinned ? api.resolve(into) : api.ref(into);
    var shown = new ShownMerges(api.root(), from, target);
    if (!pinned && !choices.dryRun && !(choices.theirs.isEmpty() && choices.ours.isEmpty())) {
      target = asShown(api, shown, from, target);
    }
    JsonObject request = choices.request(from).put("fromHash", from.hash());
    if (message != null) {
      request.put("commitMeta", JsonObject.of("message", message));
    }
    JsonObject answer =
        api.change(
            "POST",
            target.path()
                + "/history/merge?"
                + HttpCall.form("explain", true, "mode", choices.mode),
            request);
    boolean possible = answer.getBoolean("wasSuccessful", false);
    var text = new MergeText(out, answer);
    if (out.isJson() || (possible && !choices.dryRun)) {
      text.print("take", choices.dryRun);
    } else {
      String targetName = requireNonNull(target.name());
      text.printReview(
          review(api, from, target.at(answer.getString("effectiveTargetHash"))),
          requireNonNullElse(from.name(), "the source"),
          targetName,
          choices.dryRun);
    }
    if (choices.dryRun || !possible) {
      shown.remember(from.hash(), answer.getString("effectiveTargetHash"));
    } else {
      shown.forget();
    }
    if (!possible) {
      throw new CommandFailure(
          CommandFailure.Reason.CONFLICT,
          "Nothing was merged. To lose nothing, do what a conflict suggests, or run the job again on a new branch of "
              + target.name()
              + ". To give up one side's changes to a table, add --theirs TABLE or --ours TABLE.");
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
    for (String table : Iterables.concat(choices.theirs, choices.ours)) {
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

  /** Its failure must not hide the merge's own verdict. */
  private List<JsonObject> review(ApiClient api, Reference source, String target) {
    List<JsonObject> rows = new ArrayList<>();
    try {
      api.forEachPage(
          "/review",
          HttpCall.form("source", source.pinned(), "target", target, "max-records", 0),
          page -> {
            rows.addAll(Json.objects(page, "tables"));
            return true;
          });
    } catch (CommandFailure e) {
      hint("The tables' changes are not shown. " + e.getMessage());
    }
    return rows;
  }
}
