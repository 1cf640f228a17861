package io.refcache.cli.remote;

import static java.util.Objects.requireNonNullElse;

import io.refcache.cli.CommandFailure;
import io.refcache.cli.CommandFailure.Reason;
import io.refcache.cli.HttpCall;
import io.refcache.cli.output.Json;
import io.vertx.core.json.JsonObject;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A server's public routes. Paths are relative to {@code /api}. */
record ApiClient(String root, Supplier<Optional<String>> token) {
  /**
   * A commit, with the ref by which it was named. A bare hash has the type DETACHED and no name.
   */
  record Reference(String type, @Nullable String name, String hash) {
    /** That commit, however the ref moves. */
    String pinned() {
      return at(hash);
    }

    String at(String commit) {
      return requireNonNullElse(name, "") + "@" + commit;
    }

    String path() {
      return "/v2/trees/" + HttpCall.escape(pinned());
    }

    JsonObject json() {
      return JsonObject.of("type", type, "name", name, "hash", hash);
    }
  }

  /** Null stands for the default branch. A hash may be abbreviated. */
  Reference resolve(@Nullable String revision) {
    JsonObject found = get("/resolve", "revision", revision);
    return new Reference(found.getString("type"), found.getString("name"), found.getString("hash"));
  }

  /** The tip of a ref, whose name may look like a hash. Null stands for the default branch. */
  Reference ref(@Nullable String name) {
    JsonObject found =
        get("/v2/trees/" + (name == null ? "-" : HttpCall.escape(name.strip())))
            .getJsonObject("reference");
    return new Reference(found.getString("type"), found.getString("name"), found.getString("hash"));
  }

  /**
   * As {@link #resolve}, but a bare hash or step is taken as one of {@code ref}, so that the rules
   * for that ref hold.
   */
  Reference resolveOn(Reference ref, String revision) {
    String text =
        revision.strip().replaceFirst("^HEAD(?=$|[~^*])", ref.hash()).replaceFirst("^@", "");
    return resolve(
        text.matches("\\p{XDigit}{7,64}([~^*].*)?")
            ? ref.at(text)
            : text.matches("[~^*].*") ? ref.pinned() + text : text);
  }

  /** Whether the base, which has all commits of a ref, has also kept what they changed. */
  boolean keptAllOf(Reference ref, @Nullable String base) {
    return get("/review", "source", ref.pinned(), "target", base, "max-records", 1)
        .getBoolean("keptAll");
  }

  JsonObject get(String path, @Nullable Object... query) {
    return explained(
        call(
            "GET",
            path + (path.contains("?") ? "&" : "?") + HttpCall.form(query),
            new HashMap<>(),
            null));
  }

  /** With a key, because the JDK repeats a request whose connection was closed. */
  JsonObject change(String method, String path, @Nullable JsonObject body) {
    var headers =
        new HashMap<>(
            Map.of(
                "Idempotency-Key",
                UUID.randomUUID().toString(),
                "Content-Type",
                "application/json"));
    return explained(call(method, path, headers, body == null ? null : Json.write(body)));
  }

  /** Follows the page tokens of a listing while {@code wantsMore} says so of each page. */
  void forEachPage(String path, String query, Predicate<JsonObject> wantsMore) {
    JsonObject page = null;
    do {
      page =
          explained(
              call(
                  "GET",
                  path
                      + "?"
                      + query
                      + (page == null
                          ? ""
                          : "&" + HttpCall.form("page-token", page.getString("token"))),
                  new HashMap<>(),
                  null));
    } while (wantsMore.test(page) && page.getBoolean("hasMore", false));
  }

  HttpCall call(String method, String path, Map<String, String> headers, @Nullable String body) {
    token.get().ifPresent(bearer -> headers.put("Authorization", "Bearer " + bearer));
    return new HttpCall(method, root + "/api" + path, headers, body);
  }

  private static JsonObject explained(HttpCall call) {
    try {
      return call.json();
    } catch (CommandFailure e) {
      throw e.reason == Reason.DENIED && !call.headers().containsKey("Authorization")
          ? new CommandFailure(
              e.reason, e.getMessage() + " (To sign in, set REFCACHE_TOKEN or REFCACHE_CLIENT_ID.)")
          : e;
    }
  }
}
