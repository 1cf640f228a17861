package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The commits of a server as plain maps and sets, for {@link ThreeWayMerge}. */
final class History {
  /** What a virtual base holds where its bases conflict. It equals no content. */
  private static final JsonNode AMBIGUOUS = Json.object("type", "AMBIGUOUS");

  private final Server server;
  private final Map<String, List<String>> parents = new HashMap<>();

  History(Server server) {
    this.server = server;
  }

  Map<JsonNode, JsonNode> contents(String revision) {
    return byKey(read(revision + "/entries?content=true"));
  }

  static Map<JsonNode, JsonNode> byKey(Answer listing) {
    List<JsonNode> entries = Json.list(listing.normalised().body().path("entries"));
    var contents = new HashMap<JsonNode, JsonNode>();
    entries.forEach(entry -> contents.put(entry.get("name"), entry.get("content")));
    return contents;
  }

  /** The common ancestors that no other one reaches. */
  Set<String> bases(List<String> one, String other) {
    Set<String> common = reached(one);
    common.retainAll(reached(List.of(other)));
    List.copyOf(common).forEach(hash -> common.removeAll(parents.get(hash)));
    return common;
  }

  /** The merge of the bases, each against the virtual base of its own. */
  Map<JsonNode, JsonNode> virtualBase(List<String> one, String other) {
    var merged = new HashMap<JsonNode, JsonNode>();
    var done = new ArrayList<String>();
    for (String next : bases(one, other)) {
      Map<JsonNode, JsonNode> base = virtualBase(done, next);
      Map<JsonNode, JsonNode> theirs = contents(next);
      for (JsonNode key : changedKeys(base, theirs)) {
        boolean isClean =
            Objects.equals(merged.get(key), theirs.get(key))
                || (Objects.equals(merged.get(key), base.get(key))
                    && !AMBIGUOUS.equals(base.get(key)));
        merged.compute(key, (unused, old) -> isClean ? theirs.get(key) : AMBIGUOUS);
      }
      done.add(next);
    }
    return merged;
  }

  static Set<JsonNode> changedKeys(Map<JsonNode, JsonNode> from, Map<JsonNode, JsonNode> to) {
    var keys = new HashSet<>(from.keySet());
    keys.addAll(to.keySet());
    keys.removeIf(key -> Objects.equals(from.get(key), to.get(key)));
    return keys;
  }

  boolean bringsOnlyMerges(String target, String source) {
    Set<String> brought = reached(List.of(source));
    brought.removeAll(reached(List.of(target)));
    return brought.stream().allMatch(hash -> parents.get(hash).size() > 1);
  }

  private Set<String> reached(List<String> revisions) {
    var reached = new HashSet<String>();
    for (String revision : revisions) {
      for (JsonNode entry : read(revision + "/history").body().path("logEntries")) {
        String hash = entry.at("/commitMeta/hash").asText();
        List<String> all =
            entry.at("/commitMeta/parentCommitHashes").valueStream().map(JsonNode::asText).toList();
        parents.put(hash, all);
        reached.add(hash);
        reached.addAll(reached(all.stream().skip(1).toList()));
      }
    }
    return reached;
  }

  private Answer read(String path) {
    return server.send(Request.get("state", "trees/@" + path));
  }
}
