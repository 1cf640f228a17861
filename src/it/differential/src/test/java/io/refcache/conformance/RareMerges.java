package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;

/** Merges and transplants that random sequences seldom reach. They start on an empty repository. */
final class RareMerges {
  private final Server nessie;
  private final Comparison comparison;
  private final Choices choose;

  RareMerges(Server nessie, Comparison comparison) {
    this.nessie = nessie;
    this.comparison = comparison;
    this.choose = new Choices(0, nessie);
  }

  void run() {
    List<Runnable> stories =
        List.of(
            this::modesAndRenames,
            this::dropOfARenamedTable,
            this::mergeAfterATransplant,
            this::twoBases,
            this::twoBasesInConflict);
    for (Runnable story : stories) {
      commit("main", put("t", table("t0")), put("u", table("u0")));
      List.of("side", "f", "g").forEach(this::branch);
      story.run();
      comparison.startAfresh();
    }
  }

  private void dropOfARenamedTable() {
    rename("main", "x");
    String dropped = commit("side", delete("t"));
    apply("transplant", Json.object("hashesToTransplant", List.of(dropped)));
    merge("side", "main", "NORMAL");
  }

  private void mergeAfterATransplant() {
    String created = commit("side", put("x", table("x0")));
    apply("transplant", Json.object("hashesToTransplant", List.of(created)));
    merge("side", "main", "NORMAL");
    commit("f", put("y", table("y0")));
    merge("f", "main", "DROP");
    commit("g", put("z", table("z0")));
    commit("g", delete("z"));
    merge("g", "main", "NORMAL");
  }

  private void twoBases() {
    commit("f", put("x", table("x0")));
    commit("g", put("y", table("y0")));
    for (String target : List.of("main", "side")) {
      merge("f", target, "NORMAL");
      merge("g", target, "NORMAL");
    }
    commit("main", delete("x"), delete("y"));
    commit("side", put("z", table("z0")));
    merge("side", "main", "NORMAL");
  }

  private void twoBasesInConflict() {
    update("f", "u1");
    update("g", "u2");
    merge("f", "main", "NORMAL");
    merge("g", "main", "FORCE");
    merge("g", "side", "NORMAL");
    merge("f", "side", "FORCE");
    merge("side", "main", "NORMAL");
  }

  private void modesAndRenames() {
    List<String> updates = List.of(update("side", "u1"), update("side", "u2"));
    update("main", "u3");
    var expecting = mode("u").set("expectedTargetContent", content("main", "u"));
    apply(
        "transplant",
        Json.object("hashesToTransplant", updates, "keyMergeModes", List.of(expecting)));

    List<String> addition = List.of(commit("side", put("v", table("v0"))));
    apply(
        "transplant",
        Json.object("hashesToTransplant", addition, "keyMergeModes", List.of(mode("unused"))));

    String renamed = rename("side", "x");
    rename("main", "y");
    apply("transplant", Json.object("hashesToTransplant", List.of(renamed)));
    apply(
        "merge",
        Json.object(
            "fromHash",
            renamed,
            "keyMergeModes",
            List.of(mode("u").put("mergeBehavior", "FORCE"))));
  }

  private String update(String branch, String location) {
    return commit(branch, put("u", table(location).set("id", content(branch, "u").get("id"))));
  }

  private String rename(String branch, String name) {
    return commit(branch, delete("t"), put(name, content(branch, "t")));
  }

  private String commit(String branch, JsonNode... operations) {
    var body = Json.object("commitMeta", Map.of("message", "rare"), "operations", operations);
    step(Request.post("commit", "trees/" + branch + "@" + tip(branch) + "/history/commit", body));
    return tip(branch);
  }

  private void apply(String kind, ObjectNode body) {
    String path = "trees/main@" + tip("main") + "/history/" + kind;
    step(Request.post(kind, path, body.put("fromRefName", "side")));
  }

  private void merge(String source, String target, String mode) {
    var body =
        Json.object("fromRefName", source, "fromHash", tip(source), "defaultKeyMergeMode", mode);
    step(Request.post("merge", "trees/" + target + "@" + tip(target) + "/history/merge", body));
  }

  private void branch(String name) {
    var start = Json.object("type", "BRANCH", "name", "main", "hash", tip("main"));
    step(Request.post("create ref", "trees", start).with("name", name).with("type", "BRANCH"));
  }

  private void step(Request request) {
    comparison.step("rare merges step " + choose.serial(), request);
  }

  private String tip(String branch) {
    return nessie
        .send(Request.get("state", "trees/" + branch))
        .body()
        .at("/reference/hash")
        .asText();
  }

  private JsonNode content(String branch, String name) {
    return choose.contents(tip(branch)).get(List.of(name));
  }

  private ObjectNode table(String location) {
    return choose.content("ICEBERG_TABLE", List.of()).put("metadataLocation", location);
  }

  private static ObjectNode put(String name, JsonNode content) {
    return Json.object("type", "PUT", "key", key(name), "content", content);
  }

  private static ObjectNode delete(String name) {
    return Json.object("type", "DELETE", "key", key(name));
  }

  private static ObjectNode mode(String name) {
    return Json.object("key", key(name), "mergeBehavior", "NORMAL");
  }

  private static ObjectNode key(String name) {
    return Json.object("elements", List.of(name));
  }
}
