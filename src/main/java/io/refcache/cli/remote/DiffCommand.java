package io.refcache.cli.remote;

import io.refcache.cli.HttpCall;
import io.refcache.cli.output.DiffText;
import io.refcache.cli.output.Json;
import io.refcache.cli.output.Terminal;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = "Shows how tables differ, in rows, files and columns.",
    customSynopsis = {
      "refcache diff BRANCH    what it changed since it forked from the default branch",
      "       refcache diff A...B     what B changed since it forked from A",
      "       refcache diff A B       how B differs from A; also A..B"
    })
public final class DiffCommand extends ServerTask {
  @Parameters(arity = "1..2", paramLabel = "REVISION", description = "A ref or a commit.")
  List<String> revisions = new ArrayList<>();

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Only this table, or those in this namespace.")
  @Nullable String table;

  @Override
  void run(ApiClient api, Terminal out) {
    // No ref has two dots in its name.
    List<String> sides =
        revisions.size() == 2 ? revisions : List.of(revisions.get(0).split("\\.{2,3}", 2));
    boolean sinceFork =
        sides.size() == 1 || (revisions.size() == 1 && revisions.get(0).contains("..."));
    String from = sides.size() == 1 ? "" : sides.get(0);
    String to = sides.get(sides.size() - 1);
    String query =
        HttpCall.form(
            "from",
            api.resolve(from.isEmpty() ? null : from).pinned(),
            "to",
            api.resolve(to.isEmpty() ? null : to).pinned(),
            "since-fork",
            sinceFork,
            "key",
            table,
            "renames",
            !out.isJson());
    api.forEachPage(
        "/diff",
        query,
        page -> {
          for (JsonObject item : Json.objects(page, "diffs")) {
            out.json(item);
            DiffText.print(out, item);
          }
          return out.isOpen();
        });
  }
}
