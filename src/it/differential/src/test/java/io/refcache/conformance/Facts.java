package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/** Looks at the commits behind a difference, as Nessie has them, to confirm its cause. */
final class Facts {
  private final Difference found;
  private final Server nessie;
  private final JsonNode request;

  Facts(Difference found, Server nessie) {
    this.found = found;
    this.nessie = nessie;
    this.request = Json.parse(found.request().body());
  }

  /** Whether a commit puts, with or without an id, another type than its key held. */
  boolean putsAnotherType(boolean withId) {
    String expected = found.request().path().replaceFirst(".*@(\\w+)/history/commit", "$1");
    return request
        .path("operations")
        .valueStream()
        .filter(
            operation -> operation.has("content") && operation.get("content").has("id") == withId)
        .anyMatch(
            put -> {
              JsonNode old = content(expected, put.get("key"));
              return old.has("type") && !old.get("type").equals(put.at("/content/type"));
            });
  }

  boolean sourceIsEmpty() {
    return read("@" + request.path("fromHash").asText() + "/history").path("logEntries").isEmpty();
  }

  boolean nessieLostTheLimitCommit() {
    var theirs = found.nessie().body().findValuesAsText("hash");
    var ours = found.refcache().body().findValuesAsText("hash");
    return ours.size() == theirs.size() + 1
        && ours.subList(0, theirs.size()).equals(theirs)
        && found.request().path().contains("limit-hash=" + ours.get(theirs.size()));
  }

  boolean nessieChangedNoContent() {
    JsonNode result = found.nessie().body();
    JsonNode diff =
        read(
            "@"
                + result.path("effectiveTargetHash").asText()
                + "/diff/@"
                + result.path("resultantTargetHash").asText());
    return diff.has("effectiveToReference") && diff.path("diffs").isEmpty();
  }

  /** Whether Nessie names conflicts, and a plain three-way merge has none on those keys. */
  boolean nessiesConflictsAreFalse() {
    var conflicts = found.nessie().conflicts();
    return !conflicts.isEmpty()
        && conflicts.stream().allMatch(conflict -> mergesCleanly(conflict.get("key")));
  }

  private boolean mergesCleanly(JsonNode key) {
    JsonNode result = found.refcache().body();
    JsonNode current = content(result.path("effectiveTargetHash").asText(), key);
    for (JsonNode mode : request.path("keyMergeModes")) {
      if (mode.get("key").equals(key) && mode.has("expectedTargetContent")) {
        return sameContent(mode.get("expectedTargetContent"), current);
      }
    }
    List<JsonNode> sources =
        request.has("fromHash")
            ? List.of(request.get("fromHash"))
            : Json.list(request.path("hashesToTransplant"));
    for (JsonNode source : sources) {
      JsonNode before =
          content(
              request.has("fromHash")
                  ? result.path("commonAncestor").asText()
                  : source.asText() + "~1",
              key);
      JsonNode after = content(source.asText(), key);
      if (!before.equals(after)) {
        if (!current.equals(before) && !current.equals(after)) {
          return false;
        }
        current = after;
      }
    }
    return true;
  }

  private static boolean sameContent(JsonNode one, JsonNode other) {
    return new Answer(200, one).normalised().equals(new Answer(200, other).normalised());
  }

  private JsonNode content(String hash, JsonNode key) {
    var read =
        Request.post(
            "state", "trees/@" + hash + "/contents", Map.of("requestedKeys", List.of(key)));
    return nessie.send(read).body().at("/contents/0/content");
  }

  private JsonNode read(String path) {
    return nessie.send(Request.get("state", "trees/" + path)).body();
  }
}
