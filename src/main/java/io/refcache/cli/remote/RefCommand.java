package io.refcache.cli.remote;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.refcache.cli.CommandFailure;
import io.refcache.cli.CommandFailure.Reason;
import io.refcache.cli.HttpCall;
import io.refcache.cli.output.Json;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.remote.ApiClient.Reference;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code branch} and {@code tag}, which take Git's flags as well as a verb. */
public abstract class RefCommand extends ServerTask {
  @Command(
      name = "branch",
      description = "Lists, creates, resets, deletes or restores branches.",
      customSynopsis = {
        "refcache branch [list [PATTERN]]",
        "       refcache branch [create] NAME [START]",
        "       refcache branch (reset | -f) NAME START",
        "       refcache branch (delete | -d | -D) NAME...",
        "       refcache branch restore NAME"
      })
  public static final class Branch extends RefCommand {
    Branch() {
      super("BRANCH");
    }
  }

  @Command(
      name = "tag",
      description = "Lists, creates, moves, deletes or restores tags.",
      customSynopsis = {
        "refcache tag [list [PATTERN]]",
        "       refcache tag [create] NAME [START]",
        "       refcache tag (reset | -f) NAME START",
        "       refcache tag (delete | -d | -D) NAME...",
        "       refcache tag restore NAME"
      })
  public static final class Tag extends RefCommand {
    Tag() {
      super("TAG");
    }
  }

  private static final Set<String> VERBS =
      Set.of("list", "create", "reset", "delete", "restore", "prune");

  @Parameters(
      paramLabel = "WORD",
      description =
          "START is a ref or a commit; by default, the default branch. In a PATTERN, * stands for any text.")
  List<String> words = new ArrayList<>();

  @Option(
      names = {"-l", "--list"},
      description = "Lists.")
  boolean list;

  @Option(
      names = {"-d", "--delete"},
      description = "Deletes. A branch must have been merged into the base.")
  boolean delete;

  @Option(names = "-D", description = "Deletes, merged or not.")
  boolean forceDelete;

  @Option(
      names = {"-f", "--force"},
      description =
          "Resets a ref that exists. Deletes one that is not merged. Restores one that has changed since.")
  boolean force;

  @Option(
      names = "--base",
      paramLabel = "REF",
      description = "What ahead, behind and merged refer to. Default: the default branch.")
  @Nullable String base;

  private final String type;
  private final String noun;

  RefCommand(String type) {
    this.type = type;
    this.noun = type.toLowerCase(Locale.ROOT);
  }

  @Override
  final void run(ApiClient api, Terminal out) {
    boolean flagged = list || delete || forceDelete;
    boolean spelt = !flagged && !words.isEmpty() && VERBS.contains(words.get(0));
    String verb =
        spelt
            ? words.get(0)
            : delete || forceDelete ? "delete" : list || words.isEmpty() ? "list" : "create";
    List<String> names = words.stream().skip(spelt ? 1 : 0).map(String::strip).toList();
    switch (verb) {
      case "list" -> list(api, out, expect(names, 0, 1, "[PATTERN]"));
      case "create" ->
          create(api, out, expect(names, force ? 2 : 1, 2, force ? "NAME START" : "NAME [START]"));
      case "reset" ->
          reset(api, out, existing(api, expect(names, 2, 2, "NAME START").get(0)), names.get(1));
      case "delete" ->
          expect(names, 1, Integer.MAX_VALUE, "NAME...")
              .forEach(name -> delete(api, out, existing(api, name)));
      case "restore" -> restore(api, out, expect(names, 1, 1, "NAME").get(0));
      default -> throw usage("To prune branches, run: refcache prune");
    }
  }

  private List<String> expect(List<String> names, int least, int most, String form) {
    if (names.size() < least || names.size() > most) {
      throw usage("Expected " + form);
    }
    return names;
  }

  private void list(ApiClient api, Terminal out, List<String> pattern) {
    var first = new AtomicBoolean(true);
    RefListing.forEachPage(
        api,
        type,
        base,
        pattern.isEmpty() ? null : pattern.get(0),
        refs -> {
          RefListing.print(out, refs, !refs.isEmpty() && first.getAndSet(false));
          return out.isOpen();
        });
  }

  private void create(ApiClient api, Terminal out, List<String> names) {
    if (force
        && Json.objects(api.get("/refs", "prefix", names.get(0), "max-records", 1), "refs").stream()
            .anyMatch(ref -> ref.getString("name").equals(names.get(0)))) {
      reset(api, out, existing(api, names.get(0)), names.get(1));
      return;
    }
    Reference start = api.resolve(names.size() > 1 ? names.get(1) : null);
    out.json(
        api.change(
                "POST",
                "/v2/trees?" + HttpCall.form("name", names.get(0), "type", type),
                start.json())
            .getJsonObject("reference"));
    out.line("Created ", noun, " ", names.get(0), " at ", Terminal.hash(start.hash()), ".");
  }

  private void reset(ApiClient api, Terminal out, Reference ref, String revision) {
    Reference start = api.resolveOn(ref, revision);
    out.json(
        api.change("PUT", ref.path() + "?type=" + type, start.json()).getJsonObject("reference"));
    out.line(
        "Reset ",
        noun,
        " ",
        requireNonNull(ref.name()),
        " to ",
        Terminal.hash(start.hash()),
        ". It was at ",
        Terminal.hash(ref.hash()),
        ".");
  }

  private void delete(ApiClient api, Terminal out, Reference ref) {
    if (type.equals("BRANCH") && !force && !forceDelete && !isMerged(api, ref)) {
      throw new CommandFailure(
          Reason.CONFLICT,
          "The branch '"
              + ref.name()
              + "' has commits that "
              + requireNonNullElse(base, "the default branch")
              + " lacks. To delete it anyway, use -D.");
    }
    if (type.equals("BRANCH") && !force && !forceDelete && !api.keptAllOf(ref, base)) {
      throw new CommandFailure(
          Reason.CONFLICT,
          "The branch '%s' was merged, but %s has left out, undone or dropped some of its changes, so it may be alone in holding that data. To delete it anyway, use -D."
              .formatted(ref.name(), requireNonNullElse(base, "the default branch")));
    }
    out.json(api.change("DELETE", ref.path() + "?type=" + type, null).getJsonObject("reference"));
    out.line(
        "Deleted ",
        noun,
        " ",
        requireNonNull(ref.name()),
        ". It was at ",
        Terminal.hash(ref.hash()),
        ".");
  }

  private boolean isMerged(ApiClient api, Reference ref) {
    return Json.objects(
            api.get("/refs", "prefix", ref.name(), "base", base, "max-records", 1), "refs")
        .stream()
        .anyMatch(
            found ->
                found.getString("hash").equals(ref.hash())
                    && Objects.equals(found.getInteger("ahead"), 0));
  }

  private void restore(ApiClient api, Terminal out, String name) {
    JsonObject restored =
        api.change("POST", "/refs/restore", JsonObject.of("name", name, "force", force));
    out.json(restored);
    out.line(
        name,
        " is back at ",
        Terminal.hash(restored.getString("tip")),
        ", as before ",
        Terminal.time(restored.getString("undone")),
        ".");
  }

  private Reference existing(ApiClient api, String name) {
    Reference ref = api.ref(name);
    if (!ref.type().equals(type) || !name.equals(ref.name())) {
      throw new CommandFailure(
          Reason.NOT_FOUND, "'" + name + "' is not the name of a " + noun + ".");
    }
    return ref;
  }
}
