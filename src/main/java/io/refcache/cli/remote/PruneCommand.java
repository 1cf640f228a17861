package io.refcache.cli.remote;

import static java.util.Comparator.comparing;

import io.refcache.cli.CommandFailure;
import io.refcache.cli.CommandFailure.Reason;
import io.refcache.cli.HttpCall;
import io.refcache.cli.output.Json;
import io.refcache.cli.output.Terminal;
import io.refcache.model.usage.UsageGap;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "prune",
    description = "Shows the branches that are merged or idle. With --yes, it deletes them.")
public final class PruneCommand extends ServerTask {
  @Parameters(
      arity = "0..1",
      paramLabel = "PATTERN",
      description = "Only such names; * stands for any text.")
  @Nullable String pattern;

  @Option(
      names = "--merged",
      description = "Those with no commit and no change that the base lacks.")
  boolean merged;

  @Option(
      names = "--idle",
      paramLabel = "DURATION",
      description =
          "Those that nobody has read or changed for this long. With --merged, both must hold.")
  @Nullable Duration idle;

  @Option(
      names = "--base",
      paramLabel = "REF",
      description = "Default: the default branch. Neither is ever deleted.")
  @Nullable String base;

  @Option(
      names = {"-y", "--yes"},
      description = "Deletes them. 'branch restore' brings one back.")
  boolean yes;

  @Option(
      names = "--ignore-gap",
      description = "Deletes them even if reads may have gone uncounted in the time of --idle.")
  boolean ignoreGap;

  /** The names of the idle refs, and why they may only seem so. */
  private record Idle(Set<String> names, Optional<UsageGap> gap) {}

  @Override
  void run(ApiClient api, Terminal out) {
    if (!merged && idle == null) {
      throw usage("Give --merged, --idle or both");
    }
    String defaultBranch = api.get("/v2/config").getString("defaultBranch");

    List<JsonObject> found = new ArrayList<>();
    RefListing.forEachPage(
        api,
        "BRANCH",
        base,
        pattern,
        refs -> {
          for (JsonObject ref : refs) {
            String name = ref.getString("name");
            if (!name.equals(defaultBranch)
                && !name.equals(ref.getString("base"))
                && (!merged || Objects.equals(ref.getInteger("ahead"), 0))) {
              found.add(ref);
            }
          }
          return true;
        });
    if (merged) {
      found.removeIf(ref -> holdsMore(api, ref));
    }
    Optional<UsageGap> gap = Optional.empty();
    if (idle != null) {
      // After the tips, so that a branch that is written meanwhile is either not idle or has moved.
      Idle listed = idleRefs(api, idle);
      found.removeIf(ref -> !listed.names().contains(ref.getString("name")));
      gap = listed.gap();
    }
    RefListing.print(out, found, !found.isEmpty());
    if (gap.isPresent() && !found.isEmpty()) {
      if (yes && !ignoreGap) {
        throw new CommandFailure(
            Reason.CONFLICT,
            gap.get().warning()
                + " Nothing was changed. To delete all the same, add --ignore-gap.");
      }
      hint(gap.get().warning());
    }
    if (found.isEmpty() || !yes) {
      out.line(
          found.isEmpty()
              ? "No branch to prune."
              : "Nothing was changed. To delete "
                  + (found.size() == 1 ? "it" : "them")
                  + ", add --yes.");
      return;
    }
    CommandFailure first = null;
    int deleted = 0;
    for (JsonObject ref : found) {
      try {
        // At the tip that was shown, so a branch that has moved since stays.
        api.change("DELETE", referenceTo(ref).path(), null);
        deleted++;
      } catch (CommandFailure e) {
        if (e.reason == Reason.UNAVAILABLE) {
          throw e;
        }
        hint("Not deleted: " + ref.getString("name") + ". " + e.getMessage());
        first = first == null ? e : first;
      }
    }
    out.line("Deleted ", deleted, " of ", found.size(), ".");
    if (first != null) {
      throw new CommandFailure(first.reason, "Some branches were not deleted.");
    }
  }

  private boolean holdsMore(ApiClient api, JsonObject ref) {
    boolean more = !api.keptAllOf(referenceTo(ref), base);
    if (more) {
      hint(
          "Kept "
              + ref.getString("name")
              + ": the base has left out, undone or dropped some of its changes.");
    }
    return more;
  }

  private static ApiClient.Reference referenceTo(JsonObject ref) {
    return new ApiClient.Reference("BRANCH", ref.getString("name"), ref.getString("hash"));
  }

  /** The server's clock decides, and a server that counts no use says so. */
  private static Idle idleRefs(ApiClient api, Duration idle) {
    Set<String> names = new HashSet<>();
    List<UsageGap> gaps = new ArrayList<>();
    api.forEachPage(
        "/usage/idle/refs",
        HttpCall.form("for", idle.toSeconds() + "s", "max-records", 10_000),
        page -> {
          Json.objects(page, "refs").forEach(ref -> names.add(ref.getString("name")));
          JsonObject gap = page.getJsonObject("gap");
          if (gap != null) {
            gaps.add(new UsageGap(gap.getInstant("until"), gap.getString("cause")));
          }
          return true;
        });
    return new Idle(names, gaps.stream().max(comparing(UsageGap::until)));
  }
}
