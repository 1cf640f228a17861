package io.refcache.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.refcache.cli.CommandFailure;
import io.refcache.cli.CommandFailure.Reason;
import io.refcache.cli.Commands;
import io.refcache.cli.HttpCall;
import io.refcache.cli.output.Json;
import io.refcache.cli.output.Terminal;
import io.vertx.core.json.JsonObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi.Style;
import picocli.CommandLine.Option;

@Command(
    name = "changes",
    description = "Lists who moved which ref, newest first, or follows that as it happens.")
public final class ChangesCommand extends ServerTask {
  private static final int KEYS_IN_A_LINE = 5;
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(5);

  @Option(
      names = "--ref",
      paramLabel = "NAME",
      description = "Only this branch or tag, which may have been deleted.")
  @Nullable String ref;

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Only changes of this table, or of any in this namespace.")
  @Nullable String table;

  @Option(
      names = "--caller",
      paramLabel = "NAME",
      description = "Only changes by this user or client.")
  @Nullable String caller;

  @Option(
      names = "--type",
      paramLabel = "TYPES",
      description =
          "Some of create, commit, merge, transplant, revert, restore, assign, delete, import and access, with commas.")
  @Nullable String type;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "As 2h, 2026-01-31 (UTC) or 2026-01-31T12:00:00Z.")
  @Nullable String since;

  @Option(names = "--until", paramLabel = "TIME", description = "Likewise.")
  @Nullable String until;

  @Option(
      names = "--cursor",
      paramLabel = "CURSOR",
      description = "Goes on after the change that had this cursor in --json, oldest first.")
  @Nullable String cursor;

  @Option(
      names = {"-f", "--follow"},
      description =
          "Waits for changes, from now unless --cursor or --since says otherwise. It reconnects, and skips nothing.")
  boolean follow;

  @Option(
      names = {"-n", "--max-count"},
      paramLabel = "NUMBER",
      description = "Default: 20, but all with --follow, --cursor or --since; 0 for all.")
  @Nullable Long most;

  private long left;

  /** An id counts only when its event is complete. */
  private @Nullable String pendingCursor;

  @Override
  void run(ApiClient api, Terminal out) throws InterruptedException {
    if (most != null && most < 0) {
      throw usage("-n must be 0 or more");
    }
    long limit = most != null ? most : follow || cursor != null || since != null ? 0 : 20;
    left = limit == 0 ? Long.MAX_VALUE : limit;
    String path =
        "/changes?"
            + HttpCall.form(
                "ref",
                ref,
                "key",
                table,
                "caller",
                caller,
                "type",
                type,
                "since",
                time(since),
                "until",
                time(until),
                "follow",
                follow,
                "order",
                follow || cursor != null ? "oldest" : "newest");
    if (follow) {
      follow(api, out, path);
    } else {
      list(api, out, path);
    }
  }

  private void list(ApiClient api, Terminal out, String path) {
    JsonObject page;
    do {
      page = api.get(path, "cursor", cursor, "max-records", Math.min(left, 1000));
      print(out, Json.objects(page, "changes"));
      cursor = page.getString("cursor");
    } while (page.getBoolean("hasMore") && left > 0 && out.isOpen());
    if (page.getBoolean("hasMore") && most == null && left == 0) {
      hint("There may be older changes. -n 0 lists all.");
    }
  }

  private void follow(ApiClient api, Terminal out, String path) throws InterruptedException {
    Long lastHeard = null;
    while (true) {
      CommandFailure failure;
      pendingCursor = null;
      try {
        HttpCall call =
            api.call("GET", path + "&" + HttpCall.form("cursor", cursor), new HashMap<>(), null);
        try (var lines = new BufferedReader(new InputStreamReader(call.open(), UTF_8))) {
          String event = "";
          for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            lastHeard = System.nanoTime();
            event = take(out, event, line);
            if (left == 0 || !out.isOpen()) {
              return;
            }
          }
          failure = new CommandFailure(Reason.UNAVAILABLE, "The server ended the stream.");
        } catch (IOException e) {
          failure = call.noAnswer(e);
        }
      } catch (CommandFailure e) {
        failure = e;
      }
      // An address that has never answered is more likely wrong than busy.
      if (failure.reason != Reason.UNAVAILABLE
          || lastHeard == null
          || System.nanoTime() - lastHeard > LONGEST_OUTAGE.toNanos()) {
        throw failure;
      }
      Thread.sleep(1000);
    }
  }

  /** Reads one line of server-sent events, and returns the name of the event that is under way. */
  private String take(Terminal out, String event, String line) {
    String value = line.substring(line.indexOf(':') + 1).strip();
    if (line.startsWith("id:") && event.isEmpty()) {
      pendingCursor = value;
    } else if (line.startsWith("data:")) {
      JsonObject data = Json.parse(value);
      if (data != null && event.equals("lost")) {
        throw new CommandFailure(Reason.NOT_FOUND, data.getString("message"));
      }
      if (data != null && event.equals("change")) {
        print(out, List.of(data));
        cursor = data.getString("cursor");
      }
    } else if (line.isEmpty() && pendingCursor != null) {
      cursor = pendingCursor;
      pendingCursor = null;
    }
    return line.startsWith("event:") ? value : line.isEmpty() ? "" : event;
  }

  private void print(Terminal out, List<JsonObject> changes) {
    changes.forEach(out::json);
    out.rows(changes.stream().map(ChangesCommand::row).toList());
    left -= changes.size();
  }

  private static List<Object> row(JsonObject change) {
    List<JsonObject> keys = Json.objects(change, "keys");
    String caller = requireNonNullElse(change.getString("caller"), "(unknown)");
    if (change.getString("type").equals("ACCESS")) {
      return List.of(
          Terminal.time(change.getString("time")),
          caller.isEmpty() ? "(database)" : caller,
          "access",
          "",
          "",
          change.getString("description"));
    }
    return List.of(
        Terminal.time(change.getString("time")),
        caller.isEmpty() ? "(anonymous)" : caller,
        change.getString("type").toLowerCase(Locale.ROOT),
        new Terminal.Styled(Style.fg_green, change.getString("ref")),
        new Terminal.Styled(
            Style.fg_yellow,
            Terminal.hash(change.getString("oldHash")).text()
                + ".."
                + Terminal.hash(change.getString("newHash")).text()),
        (change.getString("source") == null
                ? ""
                : "from " + change.getString("source") + (keys.isEmpty() ? "" : ": "))
            + keys.stream().limit(KEYS_IN_A_LINE).map(Json::nameOf).collect(joining(", "))
            + (keys.size() > KEYS_IN_A_LINE || change.getBoolean("moreKeys", false)
                ? " and more"
                : ""));
  }

  /** The server judges a full time. */
  private @Nullable String time(@Nullable String given) {
    String text = given == null ? null : given.strip();
    if (text == null || text.matches("\\d{4}-.*")) {
      return text != null && text.length() == 10 ? text + "T00:00:00Z" : text;
    }
    try {
      return Instant.now().minus(Commands.duration(text)).toString();
    } catch (picocli.CommandLine.TypeConversionException e) {
      throw usage(String.valueOf(e.getMessage()));
    }
  }
}
