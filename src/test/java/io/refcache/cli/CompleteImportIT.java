package io.refcache.cli;

import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.refcache.cli.database.NessieServer;
import io.refcache.cluster.node.Node;
import io.refcache.cluster.node.TestNode;
import io.refcache.testing.NessieProcess;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Ports;
import io.refcache.testing.RewritingProxy;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.tools.Progress;
import io.refcache.tools.nessie.NessieImport;
import io.refcache.tools.nessie.NessieSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a real Nessie on PostgreSQL holds arrives whole, or the import says that it has not. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CompleteImportIT {
  private final TestDatabase nessiesDatabase = TestDatabase.create();
  private final List<NessieProcess> started = new ArrayList<>();
  private NessieProcess nessie;

  /** Serves the same repository, as a token that may not see the table "secret" has it. */
  private NessieProcess limited;

  private TestClient theirs;
  private final List<String> commits = new ArrayList<>(List.of(EMPTY));

  @BeforeAll
  void start() {
    nessie = launch(nessiesDatabase, Map.of());
    limited =
        launch(
            nessiesDatabase,
            Map.of(
                "nessie.server.authorization.enabled",
                "true",
                "nessie.server.authorization.rules.most",
                "path != 'secret'"));
    theirs = new TestClient(nessie.root() + "api/v2");
    for (String key : List.of("old", "secret", "middle", "new")) {
      commits.add(theirs.commitTable("main", commits.get(commits.size() - 1), key).hash());
    }
    theirs.createBranch("early", commits.get(3)).ok();
  }

  @AfterAll
  void stop() {
    started.forEach(NessieProcess::close);
  }

  @ParameterizedTest
  @ValueSource(strings = {"JDBC", "JDBC2"})
  void aFirstStartOnNessiesTablesStopsAndChangesNothing(String store) {
    TestDatabase database = store.equals("JDBC2") ? nessiesDatabase : TestDatabase.create();
    if (store.equals("JDBC")) {
      launch(database, Map.of("nessie.version.store.type", store)).close();
    }
    String tables = "select tablename from pg_tables where schemaname = 'public' order by 1";
    List<String> before = database.query(tables);

    try (var node = new NodeProcess(database).launch()) {
      assertThat(node.awaitExit()).isNotZero();
      assertThat(node.log()).contains("holds Nessie's tables", "refcache import --from");
    }
    Run.of(database.settings(), "cleanup").failedWith("holds Nessie's tables");
    assertThat(database.query(tables)).hasSize(2).isEqualTo(before);

    var elsewhere = new HashMap<>(database.settings());
    elsewhere.put("refcache.database.schema", "refcache");
    Run.of(elsewhere, "import", "--from", nessie.root()).succeeded();
    assertThat(database.query("select name from refcache.refs")).contains("main", "early");
  }

  @Test
  void aRepositoryThatLivesBesideNessiesKeepsStarting() {
    var database = TestDatabase.create();
    database.execute("create table refs2 (ref_name text)");
    importFrom(nessie.root(), database).succeeded();

    try (var node = new NodeProcess(database).start()) {
      assertThat(node.api().head("main")).isEqualTo(commits.get(4));
    }
  }

  /** Nessie 0.99.0 cannot cut a history, so a proxy shows the third commit with no parent. */
  @Test
  void aCutHistoryArrivesWithTheTablesFromBeforeTheCut() throws IOException {
    var database = TestDatabase.create();
    try (var cut = new RewritingProxy(nessie.root().toString(), this::cutBelowTheThirdCommit);
        var node = new NodeProcess(database)) {
      assertThat(importFrom(cut.url(), database).succeeded().json().path("commits").asInt())
          .isEqualTo(2);

      TestClient ours = node.start().api();
      assertThat(ours.keys("main")).containsExactly("middle", "new", "old", "secret");
      assertThat(ours.messages("main")).hasSize(2);
      Run.of(database.settings(), "verify").succeeded();
    }
  }

  @Test
  void aRunThatSeesMoreRepairsThePartialViewOfAnEarlierOne() {
    var database = TestDatabase.create();
    importFrom(limited.root(), database).succeeded();
    try (var node = new NodeProcess(database).start().awaitCaching()) {
      TestClient ours = node.api();
      assertThat(ours.keys("main")).containsExactly("middle", "new", "old");
      assertThat(ours.keys("early")).containsExactly("middle", "old");

      JsonNode report = importFrom(nessie.root(), database).succeeded().json();

      assertThat(report.path("repairedCommits").asInt()).isEqualTo(3);
      for (String ref : List.of("main", "early", "@" + commits.get(2))) {
        assertThat(ours.keys(ref)).contains("secret").isEqualTo(theirs.keys(ref));
      }
      importFrom(limited.root(), database).failedWith("shows less", "may read everything");
      assertThat(ours.keys("main")).contains("secret");
      Run.of(database.settings(), "verify").succeeded();
    }
  }

  @Test
  void aRefThatTheTokenMayNotViewIsNotTakenForDeleted() {
    var database = TestDatabase.create();
    NessieProcess source =
        launch(
            nessiesDatabase,
            Map.of(
                "nessie.server.authorization.enabled",
                "true",
                "nessie.server.authorization.rules.most",
                // Unless a rule names this operation, Nessie allows it.
                "ref != 'private' || op != 'VIEW_REFERENCE'"));
    theirs.createBranch("private", commits.get(1)).ok();
    try (source) {
      importFrom(nessie.root(), database).succeeded();

      Run hidden = importFrom(source.root(), database).failedWith("'private'");

      assertThat(hidden.json().at("/differences/0/reason").asText()).isEqualTo("HIDDEN");
      assertThat(database.query("select name from refs")).contains("private");
    } finally {
      theirs.delete("private", commits.get(1)).ok();
    }
    importFrom(nessie.root(), database).succeeded();
    assertThat(database.query("select name from refs")).doesNotContain("private");
  }

  @Test
  void whereOthersHaveBuiltOnAPartialViewTheImportFailsAndSaysHow() {
    var database = TestDatabase.create();
    importFrom(limited.root(), database).succeeded();
    try (var node = new NodeProcess(database).start()) {
      TestClient ours = node.api();
      String own = ours.commitTable("early", commits.get(3), "own").hash();

      importFrom(nessie.root(), database).failedWith("2 refs", "new refcache.database.schema");
      assertThat(ours.head("early")).isEqualTo(own);

      ours.assign("early", own, commits.get(3)).ok();
      // It could still be restored or merged.
      importFrom(nessie.root(), database).failedWith("cleanup --grace 0s");
      Run.of(database.settings(), "cleanup", "--grace", "0s").succeeded();
      importFrom(nessie.root(), database).succeeded();
      assertThat(ours.keys("early")).contains("secret");
    }
  }

  @Test
  void aRepairTakesInCommitsThatTheSourcesRefsNoLongerReach() {
    var database = TestDatabase.create();
    theirs.createBranch("brief", commits.get(4)).ok();
    String brief = theirs.commitTable("brief", commits.get(4), "brief").hash();
    importFrom(limited.root(), database).succeeded();
    theirs.delete("brief", brief).ok();

    importFrom(nessie.root(), database).succeeded();

    try (var node = new NodeProcess(database).start()) {
      node.api().merge("main", commits.get(4), "DETACHED", brief).ok();
      assertThat(node.api().keys("main")).contains("brief", "secret");
    }
  }

  @Test
  void aCommitDuringARepairFailsThatRunAndEveryLaterOne() {
    var database = TestDatabase.create();
    importFrom(limited.root(), database).succeeded();
    var source = new NessieSource(new NessieServer(nessie.root() + "api/v2", Optional::empty));
    try (var node = new NodeProcess(database).start();
        Node tool = TestNode.tool(database.settings())) {
      Progress commitOnce =
          (count, what) -> {
            if ((count + what).equals("1commits copied")) {
              node.api().commitTable("early", commits.get(3), "own").ok();
            }
          };

      assertThatThrownBy(() -> NessieImport.run(tool.stores(), source, commitOnce))
          .hasMessageContaining("since a repair began");
    }
    importFrom(nessie.root(), database).failedWith("since a repair began", "can lose tables");
  }

  @Test
  void noRefMovesToContentsThatDiffer() throws IOException {
    var database = TestDatabase.create();
    UnaryOperator<String> otherInHistory =
        body -> body.contains("logEntries") ? body.replace("\"middle\"", "\"other\"") : body;
    try (var source = new RewritingProxy(nessie.root().toString(), otherInHistory)) {
      importFrom(source.url(), database).failedWith("2 refs");
    }

    assertThat(database.query("select name || encode(tip, 'hex') from refs"))
        .containsExactly("main" + EMPTY);
  }

  @Test
  void passingErrorsAndOddContentIdsDoNotEndIt() throws IOException {
    String id = theirs.content("main", "old").text("/content/id");
    String otherId = theirs.content("main", "new").text("/content/id");
    UnaryOperator<String> oddIds =
        body -> body.replace(id, "table-1").replace(otherId, otherId.toUpperCase(Locale.ROOT));
    var database = TestDatabase.create();
    try (var source = new RewritingProxy(nessie.root().toString(), oddIds);
        var node = new NodeProcess(database)) {
      source.failNext(429, 502, 0);

      importFrom(source.url(), database).succeeded();

      assertThat(source.hasFailedAll()).isTrue();
      TestClient ours = node.start().api();
      assertThat(ours.content("main", "new").text("/content/id")).isEqualTo(otherId);
      String given = ours.content("main", "old").text("/content/id");
      ours.commit("main", commits.get(4), "update", List.of(TestClient.putTable("old", given, 7)))
          .ok();
    }
  }

  private String cutBelowTheThirdCommit(String body) {
    try {
      JsonNode page = new ObjectMapper().readTree(body.replace(commits.get(2), EMPTY));
      if (page.get("logEntries") instanceof ArrayNode entries) {
        entries.removeIf(entry -> commits.indexOf(entry.at("/commitMeta/hash").asText()) < 3);
      }
      return page.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Run importFrom(Object url, TestDatabase database) {
    return Run.of(database.settings(), "import", "--from", url, "--json");
  }

  private NessieProcess launch(TestDatabase database, Map<String, String> more) {
    Map<String, String> ours = database.settings();
    var settings =
        new HashMap<>(
            NessieProcess.onPostgres(
                database.url(),
                ours.get("quarkus.datasource.username"),
                ours.getOrDefault("quarkus.datasource.password", "")));
    settings.putAll(more);
    var process = NessieProcess.launch("127.0.0.1", Ports.free(), Ports.free(), settings);
    started.add(process);
    return process.awaitReady();
  }
}
