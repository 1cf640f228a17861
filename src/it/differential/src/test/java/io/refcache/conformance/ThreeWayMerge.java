package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A recursive merge or transplant on plain maps, without the namespace rules. It is the referee
 * where the two servers disagree, so that no rule for a deliberate difference lets a wrong result
 * pass.
 */
final class ThreeWayMerge {
  private final JsonNode request;
  private final Map<JsonNode, JsonNode> contents;
  private final HashSet<JsonNode> sourceChanges = new HashSet<>();
  private boolean conflicted;
  private boolean changesContents;
  private boolean recordsItsSource;
  private Set<String> bases = Set.of();

  ThreeWayMerge(History history, JsonNode request, String target) {
    this.request = request;
    this.contents = history.contents(target);
    if (request.has("fromHash")) {
      String source = request.get("fromHash").asText();
      bases = history.bases(List.of(target), source);
      apply(history.virtualBase(List.of(target), source), history.contents(source));
      recordsItsSource = !sourceChanges.isEmpty() || !history.bringsOnlyMerges(target, source);
    }
    for (JsonNode hash : request.path("hashesToTransplant")) {
      apply(history.contents(hash.asText() + "~1"), history.contents(hash.asText()));
    }
  }

  boolean changesContents() {
    return changesContents;
  }

  Set<String> bases() {
    return bases;
  }

  boolean isConflicted() {
    return conflicted;
  }

  /** Whether a merge result says what this merge does. */
  boolean agreesWithResult(JsonNode result) {
    return result.path("wasSuccessful").asBoolean() == !conflicted
        && result.path("wasApplied").asBoolean()
            == ((changesContents || recordsItsSource) && !conflicted && !request.has("isDryRun"));
  }

  boolean agreesWithEntries(Answer entries) {
    return !conflicted && contents.equals(History.byKey(entries));
  }

  boolean hasUnusedKeyMode() {
    return request
        .path("keyMergeModes")
        .valueStream()
        .anyMatch(mode -> !sourceChanges.contains(mode.get("key")));
  }

  private void apply(Map<JsonNode, JsonNode> base, Map<JsonNode, JsonNode> source) {
    Set<JsonNode> keys = History.changedKeys(base, source);
    Set<String> inSource = idsOf(source);
    Set<String> inTarget = idsOf(contents);
    var arriving = new HashSet<String>();
    for (JsonNode key : keys) {
      if (!behaviorOf(key).equals("DROP")
          && !idOf(source.get(key)).equals(idOf(contents.get(key)))) {
        arriving.add(idOf(source.get(key)));
      }
    }
    for (JsonNode key : keys) {
      JsonNode current = contents.get(key);
      String oldId = idOf(base.get(key));
      if (Objects.equals(current, source.get(key))
          && !oldId.isEmpty()
          && !oldId.equals(idOf(current))
          && behaviorOf(key).equals("NORMAL")) {
        // Both sides took a content from this key: they must agree on what became of it.
        conflicted |=
            inSource.contains(oldId) ? arriving.contains(oldId) : inTarget.contains(oldId);
      }
      JsonNode wanted = decide(key, base.get(key), source.get(key), current);
      changesContents |= !Objects.equals(wanted, current);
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

  private static Set<String> idsOf(Map<JsonNode, JsonNode> contents) {
    return contents.values().stream().map(ThreeWayMerge::idOf).collect(Collectors.toSet());
  }
}
