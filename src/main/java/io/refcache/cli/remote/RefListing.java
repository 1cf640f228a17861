package io.refcache.cli.remote;

import static java.util.stream.Collectors.joining;

import io.refcache.cli.CommandFailure;
import io.refcache.cli.HttpCall;
import io.refcache.cli.output.Json;
import io.refcache.cli.output.Terminal;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi.Style;

/** A server's branches or tags, with their distance from a base and their last use. */
final class RefListing {
  private RefListing() {}

  /** Gives the refs page by page, each with {@code lastActive} where that is known. */
  static void forEachPage(
      ApiClient api,
      String type,
      @Nullable String base,
      @Nullable String glob,
      Predicate<List<JsonObject>> wantsMore) {
    Pattern pattern =
        Pattern.compile(
            glob == null
                ? ".*"
                : Stream.of(glob.split("\\*+", -1)).map(Pattern::quote).collect(joining(".*")));
    Map<String, String> lastActive = null;
    String after = null;
    while (true) {
      JsonObject page =
          api.get(
              "/refs",
              "type",
              type,
              "base",
              base,
              "prefix",
              glob == null ? null : glob.split("\\*", -1)[0],
              "after",
              after,
              "max-records",
              250);
      lastActive = lastActive == null ? lastActive(api) : lastActive;
      List<JsonObject> refs = Json.objects(page, "refs");
      for (JsonObject ref : refs) {
        after = ref.getString("name");
        ref.put("lastActive", lastActive.get(after)).put("base", page.getString("base"));
      }
      if (!wantsMore.test(
              refs.stream()
                  .filter(ref -> pattern.matcher(ref.getString("name")).matches())
                  .toList())
          || !page.getBoolean("hasMore")) {
        return;
      }
    }
  }

  static void print(Terminal out, List<JsonObject> refs, boolean withHeading) {
    List<List<Object>> rows = new ArrayList<>();
    if (withHeading) {
      rows.add(Terminal.heading("NAME", "COMMIT", "AHEAD", "BEHIND", "LAST USE", "MESSAGE"));
    }
    for (JsonObject ref : refs) {
      out.json(ref);
      String name = ref.getString("name");
      JsonObject head = ref.getJsonObject("head");
      rows.add(
          List.of(
              name.equals(ref.getString("base")) ? new Terminal.Styled(Style.fg_green, name) : name,
              Terminal.hash(ref.getString("hash")),
              distance(ref.getInteger("ahead")),
              distance(ref.getInteger("behind")),
              Terminal.time(ref.getString("lastActive")),
              head == null ? "" : LogCommand.subject(head)));
    }
    out.rows(rows);
  }

  /** The server counts no further than 1,000. */
  private static String distance(@Nullable Integer commits) {
    return commits == null ? "" : commits >= 1000 ? "999+" : commits.toString();
  }

  /** Empty where the server counts no use. */
  private static Map<String, String> lastActive(ApiClient api) {
    Map<String, String> times = new HashMap<>();
    try {
      api.forEachPage(
          "/usage/idle/refs",
          HttpCall.form("for", "0s", "max-records", 10_000),
          page -> {
            Json.objects(page, "refs")
                .forEach(ref -> times.put(ref.getString("name"), ref.getString("lastActive")));
            return true;
          });
    } catch (CommandFailure e) {
      if (e.reason != CommandFailure.Reason.NOT_FOUND) {
        throw e;
      }
    }
    return times;
  }
}
