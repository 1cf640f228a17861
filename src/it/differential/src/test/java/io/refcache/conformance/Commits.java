package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Makes commits that a client could send after reading the expected hash, with a few mistakes. */
final class Commits {
  private final Choices choose;

  Commits(Choices choose) {
    this.choose = choose;
  }

  Request next() {
    var branch = choose.branch();
    String expected = choose.hashOn(branch);
    var contents = choose.contents(expected);
    var operations = new ArrayList<JsonNode>();
    for (int count = choose.percent(60) ? 1 : 2 + choose.below(2); count > 0; count--) {
      operations.addAll(
          contents.isEmpty() || choose.percent(45) ? create(contents) : change(contents));
    }
    return Request.post(
        "commit",
        "trees/" + choose.path(branch.name(), expected) + "/history/commit",
        Json.object("commitMeta", meta(), "operations", operations));
  }

  ObjectNode meta() {
    var meta = Json.object("message", "change " + choose.serial());
    if (choose.percent(40)) {
      meta.setAll(
          Json.object(
              "authors", List.of(choose.oneOf("loader", "compactor")),
              "allSignedOffBy", List.of("checker"),
              "allProperties", Map.of("job", List.of("nightly", "retry"))));
    }
    return meta;
  }

  private List<JsonNode> create(Map<List<String>, JsonNode> contents) {
    if (choose.percent(30)) {
      var key = choose.oneOf(Choices.NAMESPACES);
      return List.of(
          put(key, choose.content(choose.percent(90) ? "NAMESPACE" : "ICEBERG_TABLE", key)));
    }
    var key = newKey(contents);
    return List.of(put(key, choose.content(choose.contentType(), key)));
  }

  private List<JsonNode> change(Map<List<String>, JsonNode> contents) {
    var key = choose.oneOf(List.copyOf(contents.keySet()));
    JsonNode old = contents.get(key);
    String type = old.path("type").asText();
    String id = old.path("id").asText();
    int roll = choose.below(100);
    if (roll < 45) {
      return List.of(put(key, choose.content(type, key).put("id", id)));
    } else if (roll < 60) {
      return List.of(operation("DELETE", key));
    } else if (roll < 75) {
      var renamed = newKey(contents);
      var delete = operation("DELETE", key);
      var put = put(renamed, choose.content(type, renamed).put("id", id));
      return choose.percent(80) ? List.of(delete, put) : List.of(put, delete);
    } else if (roll < 82) {
      return List.of(
          operation("DELETE", key),
          put(key, choose.content(choose.percent(70) ? type : choose.contentType(), key)));
    } else if (roll < 91) {
      return List.of(operation("UNCHANGED", choose.percent(75) ? key : choose.key()));
    } else if (roll < 94) {
      return List.of(operation("DELETE", choose.key()));
    } else if (roll < 97) {
      return List.of(put(key, choose.content(choose.contentType(), key).put("id", id)));
    }
    var other = choose.key();
    return List.of(put(other, choose.content(type, other).put("id", id)));
  }

  /** Mostly a key whose namespace exists. */
  private List<String> newKey(Map<List<String>, JsonNode> contents) {
    var parents = new ArrayList<List<String>>(List.of(List.of()));
    Choices.NAMESPACES.stream()
        .filter(key -> contents.containsKey(key) || choose.percent(5))
        .forEach(parents::add);
    var key = choose.keyIn(choose.oneOf(parents));
    return contents.containsKey(key) ? choose.keyIn(choose.oneOf(parents)) : key;
  }

  private static ObjectNode put(List<String> key, JsonNode content) {
    return operation("PUT", key).set("content", content);
  }

  private static ObjectNode operation(String type, List<String> key) {
    return Json.object("type", type, "key", Map.of("elements", key));
  }
}
