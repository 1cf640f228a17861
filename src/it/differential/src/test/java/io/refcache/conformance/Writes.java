package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Makes requests that change a repository. */
final class Writes {
  private final Choices choose;
  private final Commits commits;

  Writes(Choices choose) {
    this.choose = choose;
    this.commits = new Commits(choose);
  }

  Request next() {
    int roll = choose.below(100);
    if (roll < 55) {
      return commits.next();
    } else if (roll < 65) {
      return create();
    } else if (roll < 70) {
      return assignOrDelete();
    }
    return roll < 88 ? merge() : transplant();
  }

  private Request create() {
    return Request.post("create ref", "trees", source())
        .with("name", choose.oneOf(Choices.REF_NAMES))
        .with("type", choose.oneOf("BRANCH", "BRANCH", "branch", "branch", "TAG"));
  }

  private Request assignOrDelete() {
    var ref = choose.ref();
    String path = "trees/" + choose.path(ref.name(), choose.hashOn(ref));
    var request =
        choose.percent(50)
            ? new Request("assign ref", "PUT", path, Json.text(source()))
            : new Request("delete ref", "DELETE", path, "");
    return choose.percent(40)
        ? request.with("type", choose.oneOf("BRANCH", "tag", ref.type()))
        : request;
  }

  private ObjectNode source() {
    var ref = choose.ref();
    String hash = choose.hashOn(ref);
    return choose.percent(20)
        ? Json.object("type", "DETACHED", "hash", hash)
        : Json.object("type", "BRANCH", "name", ref.name(), "hash", hash);
  }

  private Request merge() {
    var target = choose.branch();
    var source = otherThan(target);
    var body = Json.object("fromHash", choose.hashOn(source) + (choose.percent(5) ? "~1" : ""));
    if (choose.percent(25)) {
      body.set("commitMeta", commits.meta());
    }
    return apply("merge", source, target, body);
  }

  private Request transplant() {
    var target = choose.branch();
    var source = otherThan(target);
    var history = choose.history(source);
    int commitCount = Math.max(1, history.size() - 1);
    int newest = choose.below(Math.min(3, commitCount));
    var hashes =
        new ArrayList<>(
            history.subList(newest, Math.min(commitCount, newest + 1 + choose.below(3))));
    if (choose.percent(95)) {
      Collections.reverse(hashes);
    }
    return apply("transplant", source, target, Json.object("hashesToTransplant", hashes));
  }

  private Choices.Ref otherThan(Choices.Ref target) {
    var source = choose.ref();
    for (int tries = 0; tries < 3 && source.hash().equals(target.hash()); tries++) {
      source = choose.ref();
    }
    return source;
  }

  private Request apply(String kind, Choices.Ref source, Choices.Ref target, ObjectNode body) {
    body.put("fromRefName", source.name());
    for (String flag : List.of("isDryRun", "isFetchAdditionalInfo", "isReturnConflictAsResult")) {
      if (choose.percent(20)) {
        body.put(flag, true);
      }
    }
    if (choose.percent(30)) {
      body.put("message", kind + " " + choose.serial());
    }
    if (choose.percent(30)) {
      body.put("defaultKeyMergeMode", choose.oneOf("NORMAL", "FORCE", "FORCE", "DROP"));
    }
    if (choose.percent(30)) {
      body.putArray("keyMergeModes").add(keyMode(source, target));
    }
    return Request.post(
        kind,
        "trees/" + choose.path(target.name(), choose.hashOn(target)) + "/history/" + kind,
        body);
  }

  /** A mode for one key, if possible a key on which the two refs differ. */
  private ObjectNode keyMode(Choices.Ref source, Choices.Ref target) {
    var from = choose.contents(source.hash());
    var to = choose.contents(target.hash());
    var differing =
        from.keySet().stream().filter(key -> !from.get(key).equals(to.get(key))).toList();
    var key = differing.isEmpty() ? choose.key() : choose.oneOf(differing);
    var mode =
        Json.object(
            "key",
            Map.of("elements", key),
            "mergeBehavior",
            choose.oneOf("NORMAL", "FORCE", "DROP"));
    JsonNode current = to.get(key);
    if (current != null && choose.percent(60)) {
      var other =
          choose.content(current.path("type").asText(), key).put("id", current.path("id").asText());
      mode.set("expectedTargetContent", choose.percent(80) ? current : other);
      if (choose.percent(60)) {
        mode.put("mergeBehavior", "NORMAL").set("resolvedContent", other);
      }
    }
    return mode;
  }
}
