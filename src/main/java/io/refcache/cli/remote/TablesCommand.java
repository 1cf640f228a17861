package io.refcache.cli.remote;

import io.refcache.cli.HttpCall;
import io.refcache.cli.output.DiffText;
import io.refcache.cli.output.Json;
import io.refcache.cli.output.Terminal;
import io.vertx.core.json.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi.Style;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tables", description = "Lists the tables and views of a branch, tag or commit.")
public final class TablesCommand extends ServerTask {
  @Parameters(
      arity = "0..1",
      paramLabel = "REVISION",
      description = "A ref or a commit. Default: the default branch.")
  @Nullable String revision;

  @Option(names = "--ref", paramLabel = "REVISION", description = "The same.")
  @Nullable String ref;

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      description = "Only those in this namespace, at any depth.")
  @Nullable String namespace;

  @Override
  void run(ApiClient api, Terminal out) {
    api.forEachPage(
        api.resolve(either(revision, ref)).path() + "/entries",
        HttpCall.form("prefix-key", namespace, "max-records", 2000),
        page -> {
          List<JsonObject> entries =
              Json.objects(page, "entries").stream()
                  .filter(entry -> !entry.getString("type").equals("NAMESPACE"))
                  .toList();
          entries.forEach(out::json);
          out.rows(
              entries.stream()
                  .map(
                      entry ->
                          List.<Object>of(
                              Json.nameOf(entry.getJsonObject("name")),
                              new Terminal.Styled(
                                  Style.faint, DiffText.kind(entry.getString("type")))))
                  .toList());
          return out.isOpen();
        });
  }
}
