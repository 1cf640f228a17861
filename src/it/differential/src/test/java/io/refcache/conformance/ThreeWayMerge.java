package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A merge or transplant on plain maps, without the namespace rules. It is the referee where the two
 * servers disagree, so that no rule for a deliberate difference lets a wrong result pass.
 */
final class ThreeWayMerge {
  private final Server nessie;
  private final JsonNode request;
  private final Map<JsonNode, JsonNode> contents;
  private final HashSet<JsonNode> sourceChanges = new HashSet<>();
  private boolean conflicted;
  private boolean applied;

  /** {@code result} is either server's, and gives the target's tip and the common ancestor. */
  ThreeWayMerge(Server nessie, JsonNode request, JsonNode result) {
    this.nessie = nessie;
    this.request = request;
    this.contents = read(result.path("effectiveTargetHash").asText());
    if (request.has("fromHash")) {
      apply(read(result.path("commonAncestor").asText()), read(request.get("fromHash").asText()));
    }
    for (JsonNode hash : request.path("hashesToTransplant")) {
      apply(read(hash.asText() + "~1"), read(hash.asText()));
    }
  }

  /** Whether a merge result says what this merge does. */
  boolean agreesWithResult(JsonNode result) {
    return result.path("wasSuccessful").asBoolean() == !conflicted
        && result.path("wasApplied").asBoolean()
            == (applied && !conflicted && !request.has("isDryRun"));
  }

  boolean agreesWithEntries(Answer entries) {
    return !conflicted && contents.equals(byKey(entries));
  }

  boolean hasUnusedKeyMode() {
    return request
        .path("keyMergeModes")
        .valueStream()
        .anyMatch(mode -> !sourceChanges.contains(mode.get("key")));
  }

  private void apply(Map<JsonNode, JsonNode> base, Map<JsonNode, JsonNode> source) {
    var keys = new HashSet<>(base.keySet());
    keys.addAll(source.keySet());
    keys.removeIf(key -> Objects.equals(base.get(key), source.get(key)));
    var arriving = new HashSet<String>();
    for (JsonNode key : keys) {
      if (!behaviorOf(key).equals("DROP")
          && !idOf(source.get(key)).equals(idOf(contents.get(key)))) {
        arriving.add(idOf(source.get(key)));
      }
    }
    for (JsonNode key : keys) {
      JsonNode current = contents.get(key);
      if (current == null
          && !source.containsKey(key)
          && behaviorOf(key).equals("NORMAL")
          && arriving.contains(idOf(base.get(key)))) {
        // The source renames what the target no longer has under that key.
        conflicted = true;
      }
      JsonNode wanted = decide(key, base.get(key), source.get(key), current);
      applied |= !Objects.equals(wanted, current);
      contents.compute(key, (unused, old) -> wanted);
    }
    sourceChanges.addAll(keys);
  }

  /** Null stands for an absent key. */
  private JsonNode decide(JsonNode key, JsonNode base, JsonNode source, JsonNode current) {
    JsonNode mode = modeOf(key);
    String behavior = behaviorOf(key);
    if (mode.has("expectedTargetContent")) {
      conflicted |=
          !sourceChanges.contains(key) && !mode.get("expectedTargetContent").equals(current);
    } else if (behavior.equals("NORMAL")) {
      if (base == null && isNamespace(source) && isNamespace(current)) {
        return current;
      }
      conflicted |= !Objects.equals(current, base) && !Objects.equals(current, source);
    }
    if (behavior.equals("DROP")) {
      return current;
    }
    return mode.has("resolvedContent") ? mode.get("resolvedContent") : source;
  }

  private JsonNode modeOf(JsonNode key) {
    return new Answer(200, request)
        .normalised()
        .body()
        .path("keyMergeModes")
        .valueStream()
        .filter(one -> one.get("key").equals(key))
        .findAny()
        .orElse(Json.object("mergeBehavior", request.path("defaultKeyMergeMode").asText("NORMAL")));
  }

  private String behaviorOf(JsonNode key) {
    return modeOf(key).get("mergeBehavior").asText();
  }

  private static String idOf(JsonNode content) {
    return content == null ? "" : content.path("id").asText();
  }

  private static boolean isNamespace(JsonNode content) {
    return content != null && content.path("type").asText().equals("NAMESPACE");
  }

  private Map<JsonNode, JsonNode> read(String hash) {
    return byKey(nessie.send(Request.get("state", "trees/@" + hash + "/entries?content=true")));
  }

  private static Map<JsonNode, JsonNode> byKey(Answer listing) {
    List<JsonNode> entries = Json.list(listing.normalised().body().path("entries"));
    var contents = new HashMap<JsonNode, JsonNode>();
    entries.forEach(entry -> contents.put(entry.get("name"), entry.get("content")));
    return contents;
  }
}
