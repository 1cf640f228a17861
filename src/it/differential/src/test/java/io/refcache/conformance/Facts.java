package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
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
    this.request = Json.parse(found.write().body());
  }

  /** Whether a commit puts, with or without an id, another type than its key held. */
  boolean putsAnotherType(boolean withId) {
    return request
        .path("operations")
        .valueStream()
        .filter(
            operation -> operation.has("content") && operation.get("content").has("id") == withId)
        .anyMatch(
            put -> {
              JsonNode old = content(expectedHash(), put.get("key"));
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

  /** Whether Refcache did what a plain three-way merge does. */
  boolean refcacheMergedRightly() {
    JsonNode ours = found.refcache().body();
    return found.request().kind().startsWith("entries after")
        ? merge().agreesWithEntries(found.refcache())
        : ours.has("effectiveTargetHash") && merge().agreesWithResult(ours);
  }

  /** The write as it should go. At least one of the servers must have answered with a result. */
  ThreeWayMerge merge() {
    JsonNode result =
        found.written().status() == 200 ? found.written().body() : found.refcache().body();
    return new ThreeWayMerge(
        new History(nessie), request, result.path("effectiveTargetHash").asText());
  }

  /** Whether the conflicts that only Nessie names are all about UNCHANGED on an absent key. */
  boolean onlyUnchangedAbsentKeysDiffer() {
    var extra = new ArrayList<>(found.nessie().conflicts());
    extra.removeAll(found.refcache().conflicts());
    return !extra.isEmpty()
        && found.nessie().conflicts().containsAll(found.refcache().conflicts())
        && extra.stream()
            .map(conflict -> conflict.get("key"))
            .allMatch(
                key ->
                    Json.list(request.path("operations"))
                            .contains(Json.object("type", "UNCHANGED", "key", key))
                        && content(expectedHash(), key).isMissingNode());
  }

  /** Whether all of Refcache's conflicts are namespaces that the commit itself deletes. */
  boolean deletesEachAbsentNamespace() {
    List<JsonNode> conflicts = found.refcache().conflicts();
    return !conflicts.isEmpty()
        && conflicts.stream()
            .allMatch(
                conflict ->
                    conflict.path("conflictType").asText().equals("NAMESPACE_ABSENT")
                        && Json.list(request.path("operations"))
                            .contains(Json.object("type", "DELETE", "key", conflict.get("key"))));
  }

  /** Whether all of Nessie's conflicts are deleted namespaces that the commit puts back. */
  boolean putsEachNamespaceThatIsNotEmpty() {
    List<JsonNode> conflicts = found.nessie().conflicts();
    return !conflicts.isEmpty()
        && conflicts.stream()
            .allMatch(
                conflict ->
                    conflict.path("conflictType").asText().equals("NAMESPACE_NOT_EMPTY")
                        && request
                            .path("operations")
                            .valueStream()
                            .anyMatch(
                                put ->
                                    put.get("key").equals(conflict.get("key"))
                                        && put.at("/content/type").asText().equals("NAMESPACE")));
  }

  /** Whether Nessie's merge gave a key a parent that is no namespace. */
  boolean nessieLeftKeysUnderATable() {
    List<JsonNode> entries =
        Json.list(
            read("@" + found.nessie().body().path("resultantTargetHash").asText() + "/entries")
                .path("entries"));
    List<List<JsonNode>> parents =
        entries.stream()
            .map(entry -> Json.list(entry.at("/name/elements")))
            .map(key -> key.subList(0, key.size() - 1))
            .toList();
    return entries.stream()
        .anyMatch(
            entry ->
                !entry.path("type").asText().equals("NAMESPACE")
                    && parents.contains(Json.list(entry.at("/name/elements"))));
  }

  /**
   * Whether Refcache changed nothing, because the target has changed a key since the expected hash.
   */
  boolean refcacheRefusedAStaleChoice() {
    JsonNode theirs = found.written().body();
    if (!theirs.has("effectiveTargetHash")) {
      // Nessie refuses too, and does not say where the target was.
      return found.statuses(409, 409)
          && found.refcache().body().path("message").asText().contains("choice of a side");
    }
    var history = new History(nessie);
    var target = history.contents(theirs.get("effectiveTargetHash").asText());
    var changed = History.changedKeys(history.contents(expectedHash()), target);
    List<JsonNode> conflicts = found.refcache().conflicts();
    return found.request().kind().startsWith("entries after")
        ? theirs
                .path("details")
                .valueStream()
                .anyMatch(detail -> changed.contains(detail.get("key")))
            && target.equals(History.byKey(found.refcache()))
        : !conflicts.isEmpty()
            && conflicts.stream().allMatch(conflict -> changed.contains(conflict.get("key")));
  }

  /**
   * Whether Refcache has just those contents more that the target had, and that Nessie has lost.
   */
  boolean refcacheKeptHalfARename() {
    var ours = History.byKey(found.refcache());
    var theirs = History.byKey(found.nessie()).entrySet();
    var target =
        new History(nessie).contents(found.written().body().path("effectiveTargetHash").asText());
    return ours.entrySet().containsAll(theirs)
        && !hasAnIdTwice(ours.values())
        && ours.entrySet().stream()
            .allMatch(entry -> theirs.contains(entry) || target.entrySet().contains(entry));
  }

  boolean nessieGaveAContentTwoKeys() {
    JsonNode result = found.written().body().path("resultantTargetHash");
    return result.isTextual()
        && hasAnIdTwice(new History(nessie).contents(result.asText()).values());
  }

  static boolean hasAnIdTwice(Collection<JsonNode> contents) {
    return contents.stream().map(content -> content.get("id")).distinct().count() < contents.size();
  }

  private String expectedHash() {
    return found.write().path().replaceFirst(".*@(\\w+)/history/\\w+", "$1");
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
