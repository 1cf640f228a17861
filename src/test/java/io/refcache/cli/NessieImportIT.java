package io.refcache.cli;

import static io.refcache.testing.TestClient.EMPTY;
import static io.refcache.testing.TestClient.putTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.cli.database.NessieServer;
import io.refcache.cluster.node.Node;
import io.refcache.cluster.node.TestNode;
import io.refcache.testing.NessieProcess;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Ports;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.tools.Progress;
import io.refcache.tools.nessie.NessieImport;
import io.refcache.tools.nessie.NessieSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One move from the real Nessie, step by step, beside a node that serves. */
class NessieImportIT {
  private final TestDatabase database = TestDatabase.create();
  private final NodeProcess node = new NodeProcess(database);
  private NessieProcess nessie;
  private TestClient theirs;
  private TestClient ours;
  private String mergedOnly;

  @BeforeEach
  void start() {
    nessie = NessieProcess.launch("127.0.0.1", Ports.free(), Ports.free(), Map.of());
    ours = node.start().awaitCaching().api();
    theirs = new TestClient(nessie.awaitReady().root() + "api/v2");
  }

  @AfterEach
  void stop() {
    node.close();
    if (nessie != null) {
      nessie.close();
    }
  }

  @Test
  void aMoveFromNessie() {
    resumesAfterAnInterruptionAndKeepsEveryHash();
    catchesUpWithCommitsResetsAndDeletions();
    neverOverwritesWhatChangedHere();
    whatWasUndoneHereAfterAKilledImportStaysUndone();
    theComparisonNoticesACommitThatDiffersAndVerifyItsDamage();
  }

  private void resumesAfterAnInterruptionAndKeepsEveryHash() {
    fillNessie();
    assertThat(ours.ref("v1").status()).isEqualTo(404);
    assertThatThrownBy(
            () ->
                importWith(
                    (count, what) -> assertThat(count + what).isNotEqualTo("200commits copied")))
        .isInstanceOf(AssertionError.class);
    int stored = database.query("select 1 from objs where get_byte(data, 1) = 1").size();
    assertThat(stored).isPositive();
    assertThat(ours.head("main")).isEqualTo(EMPTY);

    JsonNode report = runImport().succeeded().json();

    assertThat(report.path("commits").asInt() + stored).isEqualTo(309);
    assertThat(report.path("differences")).isEmpty();
    assertSame("/trees", "references");
    assertSame("/config/repository?type=GARBAGE_COLLECTOR", "configs");
    for (String ref : List.of("main", "v1", "team%2Fwork", "@" + mergedOnly, "main~150")) {
      assertThat(history(ours, ref)).as(ref).isEqualTo(history(theirs, ref)).isNotEmpty();
      assertThat(entries(ours, ref)).as(ref).isEqualTo(entries(theirs, ref));
    }
    Run.of(database.settings(), "verify").succeeded();
  }

  private void catchesUpWithCommitsResetsAndDeletions() {
    theirs.commitTable("main", theirs.head("main"), "late").ok();
    theirs.assign("v1", theirs.head("v1"), mergedOnly).ok();
    theirs.delete("blank", EMPTY).ok();
    theirs.createBranch("new", mergedOnly).ok();

    JsonNode report = runImport().succeeded().json();

    assertThat(report.path("commits").asInt()).isEqualTo(1);
    assertThat(report.path("changedRefs").asInt()).isEqualTo(4);
    assertSame("/trees", "references");
    assertThat(runImport().succeeded().json().path("changedRefs").asInt()).isZero();
  }

  private void neverOverwritesWhatChangedHere() {
    String here = ours.commitTable("main", ours.head("main"), "ours").hash();
    ours.delete("new", mergedOnly).ok();
    ours.createBranch("own", here).ok();
    assertThat(runImport().succeeded().json().findValuesAsText("reason"))
        .containsExactly("CHANGED_HERE", "CHANGED_HERE");

    String there = theirs.commitTable("main", theirs.head("main"), "theirs").hash();
    runImport().failedWith("1 ref", "'main'");

    assertThat(ours.head("main")).isEqualTo(here);
    assertThat(ours.head("own")).isEqualTo(here);
    assertThat(ours.ref("new").status()).isEqualTo(404);
    ours.merge("main", here, "DETACHED", there).ok();
    assertThat(ours.keys("main")).contains("ours", "theirs");
  }

  private void whatWasUndoneHereAfterAKilledImportStaysUndone() {
    theirs.createBranch("brief", mergedOnly).ok();
    assertThatThrownBy(
            () -> importWith((count, what) -> assertThat(what).isNotEqualTo("refs changed")))
        .isInstanceOf(AssertionError.class);
    ours.delete("brief", mergedOnly).ok();
    ours.post("/config/repository", Map.of("config", Map.of("type", "GARBAGE_COLLECTOR"))).ok();

    assertThat(runImport().json().at("/keptConfigs/0").asText()).isEqualTo("GARBAGE_COLLECTOR");

    assertThat(ours.ref("brief").status()).isEqualTo(404);
    assertThat(ours.get("/config/repository").body()).doesNotContain("P30D");
  }

  private void theComparisonNoticesACommitThatDiffersAndVerifyItsDamage() {
    String tip = theirs.commitTable("team%2Fwork", theirs.head("team%2Fwork"), "extra").hash();
    database.execute(
        "insert into objs select '\\x%s', epoch, written_at, data from objs where id = '\\x%s'"
            .formatted(tip, mergedOnly));

    assertThat(runImport().json().findValuesAsText("reason")).contains("CONTENTS_DIFFER");
    assertThat(ours.head("team%2Fwork")).isNotEqualTo(tip);
    database.execute("update refs set tip = '\\x%s' where name = 'team/work'".formatted(tip));
    assertThat(Run.of(database.settings(), "verify").failedWith("1 object").out()).contains(tip);
  }

  /** 309 commits, with every kind of content and change. */
  private void fillNessie() {
    var view =
        Map.of("type", "ICEBERG_VIEW", "metadataLocation", "v", "versionId", 1, "schemaId", 1);
    var namespace =
        Map.of("type", "NAMESPACE", "elements", List.of("sales"), "properties", Map.of("a", "ü"));
    var operations =
        new ArrayList<Object>(List.of(put(namespace, "sales"), put(view, "sales", "a.b/ü")));
    operations.add(put(Map.of("type", "UDF", "sqlText", "select 1", "dialect", "spark"), "f"));
    IntStream.range(0, 1100).forEach(i -> operations.add(putTable("sales.t" + i, null, i)));
    var meta =
        Map.of(
            "message", "First\nwith ünïcode",
            "authors", List.of("one", "two"),
            "allSignedOffBy", List.of("three"),
            "authorTime", "2020-01-02T03:04:05.123456Z",
            "allProperties", Map.of("job", List.of("a", "b")));
    String first =
        theirs
            .post(
                "/trees/main@" + EMPTY + "/history/commit",
                Map.of("commitMeta", meta, "operations", operations))
            .hash();
    theirs.post("/trees?type=TAG&name=v1", Map.of("type", "DETACHED", "hash", first)).ok();
    theirs.createBranch("blank", EMPTY).ok();

    String id = theirs.content("main", "sales.t0").text("/content/id");
    var rename = List.of(delete("sales", "t0"), putTable("renamed", id, 0));
    String tip = theirs.commit("main", first, "rename", rename).hash();
    var recreate = List.of(delete("sales", "t1"), putTable("sales.t1", null, 5));
    tip = theirs.commit("main", tip, "recreate", recreate).hash();
    for (int i = 1; i <= 300; i++) {
      tip = theirs.commit("main", tip, "update " + i, List.of(putTable("renamed", id, i))).hash();
    }

    // A merge of a merge, whose branches are then deleted.
    theirs.createBranch("inner", first).ok();
    theirs.createBranch("outer", first).ok();
    mergedOnly = theirs.commitTable("inner", first, "inner").hash();
    String outer = theirs.commitTable("outer", first, "outer").hash();
    theirs.merge("outer", outer, "inner", mergedOnly).ok();
    theirs.merge("main", tip, "outer", theirs.head("outer")).ok();
    theirs.delete("inner", mergedOnly).ok();
    theirs.delete("outer", theirs.head("outer")).ok();
    theirs.commitTable("main", theirs.head("main"), "last").ok();
    theirs.createBranch("team/work", tip).ok();
    theirs.commit("team%2Fwork", tip, "drop", List.of(delete("sales", "t2"))).ok();
    var config =
        Map.of(
            "type",
            "GARBAGE_COLLECTOR",
            "defaultCutoffPolicy",
            "P30D",
            "newFilesGracePeriod",
            "PT3H");
    theirs.post("/config/repository", Map.of("config", config)).ok();
  }

  private Run runImport() {
    return Run.of(database.settings(), "import", "--from", nessie.root(), "--json");
  }

  private void importWith(Progress progress) {
    var server = new NessieServer(nessie.root() + "api/v2", Optional::empty);
    try (Node tool = TestNode.tool(database.settings())) {
      NessieImport.run(tool.stores(), new NessieSource(server), progress);
    }
  }

  private void assertSame(String path, String field) {
    assertThat(ours.get(path).ok().json().get(field))
        .isNotEmpty()
        .isEqualTo(theirs.get(path).ok().json().get(field));
  }

  /** The metadata of each commit. The order of a commit's operations is not part of the API. */
  private static Map<JsonNode, Object> history(TestClient server, String ref) {
    var commits = new HashMap<JsonNode, Object>();
    String path = "/trees/" + ref + "/history?fetch=ALL&max-records=250";
    JsonNode page = server.get(path).ok().json();
    while (true) {
      for (JsonNode entry : page.path("logEntries")) {
        commits.put(entry.path("commitMeta"), byKey(entry.path("operations"), "key"));
      }
      if (!page.path("hasMore").asBoolean()) {
        return commits;
      }
      page = server.get(path + "&page-token=" + page.path("token").asText()).ok().json();
    }
  }

  private static Map<JsonNode, JsonNode> entries(TestClient server, String ref) {
    String path = "/trees/" + ref + "/entries?content=true";
    return byKey(server.get(path).ok().json().path("entries"), "name");
  }

  private static Map<JsonNode, JsonNode> byKey(JsonNode items, String field) {
    var contents = new HashMap<JsonNode, JsonNode>();
    items.forEach(item -> contents.put(item.path(field), item.path("content")));
    return contents;
  }

  private static Map<String, Object> put(Object content, String... key) {
    return Map.of("type", "PUT", "key", Map.of("elements", key), "content", content);
  }

  private static Map<String, Object> delete(String... key) {
    return Map.of("type", "DELETE", "key", Map.of("elements", key));
  }
}
