package io.refcache.cli.remote;

import io.refcache.cli.CommandFailure;
import io.refcache.cli.output.Json;
import io.refcache.cli.output.MergeText;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.remote.ApiClient.Reference;
import io.vertx.core.json.JsonObject;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code revert} and {@code restore}, each of which makes a new commit. */
public abstract class UndoCommand extends ServerTask {
  @Command(name = "revert", description = "Undoes a commit or a merge, with a new commit.")
  public static final class Revert extends UndoCommand {
    @Parameters(paramLabel = "COMMIT", description = "A hash, or HEAD for the branch's tip.")
    String commit = "";

    @Option(
        names = {"-f", "--force"},
        description = "Also undoes all later changes to its tables.")
    boolean force;

    @Override
    void run(ApiClient api, Terminal out) {
      try {
        undo(api, out, "revert", commit, JsonObject.of("force", force));
      } catch (CommandFailure e) {
        throw e.reason == CommandFailure.Reason.CONFLICT && !force
            ? new CommandFailure(
                e.reason,
                e.getMessage() + " With --force, the later changes to those tables are undone too.")
            : e;
      }
    }
  }

  @Command(
      name = "restore",
      description = "Puts one table back as it was at an earlier commit, with a new commit.",
      footer = "For a branch or tag, see: refcache branch restore")
  public static final class Restore extends UndoCommand {
    @Parameters(paramLabel = "TABLE", description = "A table or view, which may have been dropped.")
    String table = "";

    @Option(
        names = {"-s", "--source", "--to"},
        required = true,
        paramLabel = "COMMIT",
        description = "An earlier commit of the branch, such as a hash or HEAD~1.")
    String commit = "";

    @Option(
        names = {"-f", "--force"},
        description = "Also if another table has got the name.")
    boolean force;

    @Override
    void run(ApiClient api, Terminal out) {
      undo(api, out, "restore", commit, JsonObject.of("key", Json.keyOf(table), "force", force));
    }
  }

  @Option(
      names = "--ref",
      paramLabel = "BRANCH",
      description = "The branch that gets the new commit. Default: the default branch.")
  @Nullable String ref;

  @Option(
      names = {"-m", "--message"},
      paramLabel = "TEXT",
      description = "By default it names the commit.")
  @Nullable String message;

  @Option(names = "--dry-run", description = "Says what would happen.")
  boolean dryRun;

  final void undo(ApiClient api, Terminal out, String verb, String revision, JsonObject request) {
    Reference branch = api.ref(ref);
    request
        .put("branch", branch.name())
        .put("expectedHash", branch.hash())
        .put("hash", api.resolveOn(branch, revision).hash())
        .put("message", message)
        .put("dryRun", dryRun);
    new MergeText(out, api.change("POST", "/" + verb, request)).print(verb, dryRun);
  }
}
