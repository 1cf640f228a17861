package io.refcache.cli.remote;

import io.refcache.cli.CommandFailure;
import io.refcache.cli.HttpCall;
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

@Command(
    name = "cherry-pick",
    description = "Applies the changes of some commits to a branch, as new commits.")
public final class CherryPickCommand extends ServerTask {
  @Parameters(
      arity = "1..*",
      paramLabel = "COMMIT",
      description = "A hash, or such as load~1. Several must follow each other, oldest first.")
  List<String> commits = new ArrayList<>();

  @Option(
      names = {"--into", "--ref"},
      paramLabel = "BRANCH",
      description = "The branch that gets them. Default: the default branch.")
  @Nullable String into;

  @Option(
      names = {"-m", "--message"},
      paramLabel = "TEXT",
      description = "For a single commit. By default each keeps its own.")
  @Nullable String message;

  @Mixin MergeChoices choices = new MergeChoices();

  @Override
  void run(ApiClient api, Terminal out) {
    if (choices.contradict()) {
      throw usage("A table is named with both --theirs and --ours");
    }
    if (message != null && commits.size() > 1) {
      throw usage("--message is for a single commit");
    }
    List<Reference> picked = commits.stream().map(api::resolve).toList();
    Reference target = into != null && into.contains("@") ? api.resolve(into) : api.ref(into);
    JsonObject request =
        choices
            .request(picked.get(picked.size() - 1))
            .put("hashesToTransplant", picked.stream().map(Reference::hash).toList());
    if (message != null) {
      request.put("message", message);
    }
    JsonObject answer =
        api.change(
            "POST",
            target.path() + "/history/transplant?" + HttpCall.form("mode", choices.mode),
            request);
    new MergeText(out, answer).print("take", choices.dryRun);
    if (!answer.getBoolean("wasSuccessful", false)) {
      throw new CommandFailure(
          CommandFailure.Reason.CONFLICT,
          "Nothing was changed. To choose a side for a table, add --theirs TABLE or --ours TABLE.");
    }
  }
}
