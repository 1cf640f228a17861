package io.refcache.cli;

import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Cursors of the record of changes, on a node whose database goes back to a backup. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RestoredDatabaseIT {
  private static final String LOST = "the database was restored";

  @AutoClose private final TestServer server = TestServer.startPrivate();
  private final TestDatabase database = server.createDatabase();
  @AutoClose private final NodeProcess node = new NodeProcess(database);

  @BeforeAll
  void start() {
    node.start();
    commit("first");
  }

  @Test
  void aCursorFromBeforeTheBackupGoesOnAndOneFromAfterItIsGone() {
    commit("kept");
    List<String> early = cursors();
    String backup = backUp();
    commit("lost1", "lost2", "lost3");
    List<String> late = cursors();

    restore(backup);
    // Fewer changes than were lost, as many, and more.
    var made = new ArrayList<String>();
    for (int i = 0; i < 5; i++) {
      made.add("new" + i);
      commit("new" + i);
      for (String cursor : late) {
        for (String how : List.of("order=oldest", "order=newest", "follow=true")) {
          assertThat(changes(how + "&cursor=" + cursor).status()).as(how).isEqualTo(410);
        }
      }
      early.forEach(cursor -> assertThat(tablesAfter(cursor)).isEqualTo(made));
    }
    for (String option : List.of("--json", "--follow")) {
      Run run = Run.of(Map.of(), "changes", option, "--cursor", late.get(0), "--url", node.url());
      assertThat(run.status()).isEqualTo(4);
      assertThat(run.err()).contains(LOST);
    }
  }

  @Test
  void anOpenStreamEndsIfItGaveOutWhatWasLost() {
    String start = cursors().get(0);
    String backup = backUp();
    commit("seen");
    // On a node that sleeps until the record has caught up, and so never sees it go back.
    try (var sleeper = new NodeProcess(database).start();
        var follower =
            new NodeProcess().launch("changes", "-f", "--cursor", start, "--url", sleeper.url())) {
      await().atMost(Duration.ofMinutes(1)).until(() -> follower.log().contains("seen"));
      sleeper.freeze();
      restore(backup);
      commit("after1", "after2", "after3");
      sleeper.thaw();

      assertThat(follower.awaitExit()).isEqualTo(4);
      assertThat(follower.log()).contains(LOST).doesNotContain("after1", "after2", "after3");
    }
  }

  @Test
  void aCrashLosesNoCursor() {
    commit("durable");
    List<String> before = cursors();
    server.crash();
    server.start();
    awaitWrites();
    commit("later");

    before.forEach(cursor -> assertThat(tablesAfter(cursor)).containsExactly("later"));
  }

  @Test
  void aCursorIsStillJudgedWhenTheChangeBeforeItIsTrimmed() {
    String backup = backUp();
    commit("undone");
    String lost = cursors().get(0);
    restore(backup);
    commit("trimmed");
    String kept = cursors().get(0);
    commit("next");

    database.execute("delete from ref_log where version < (select max(version) from ref_log)");

    assertThat(tablesAfter(kept)).containsExactly("next");
    assertThat(changes("cursor=" + lost).text("/message")).contains(LOST);
  }

  /** The newest places: of the last page, of the last change, and of a page that found nothing. */
  private List<String> cursors() {
    return List.of(
        changes("max-records=1000").ok().text("/cursor"),
        changes("order=newest").ok().text("/changes/0/cursor"),
        changes("type=import").ok().text("/cursor"));
  }

  private List<String> tablesAfter(String cursor) {
    var tables = new ArrayList<String>();
    for (JsonNode change : changes("cursor=" + cursor).ok().json().path("changes")) {
      tables.add(change.at("/keys/0/elements/0").asText());
    }
    return tables;
  }

  private Reply changes(String query) {
    return new TestClient(node.url()).get("/api/changes?" + query);
  }

  private void commit(String... tables) {
    for (String table : tables) {
      node.api().commitTable("main", EMPTY, table).ok();
    }
  }

  /** As a dump would, it holds the sequences too. The embedded programs lack pg_dump. */
  private String backUp() {
    String backup = "backup" + UUID.randomUUID().toString().substring(0, 8);
    TestDatabase other = server.createDatabase();
    other.execute("alter database " + database.name() + " allow_connections false");
    other.execute(
        "select pg_terminate_backend(pid) from pg_stat_activity where datname = '%s'"
            .formatted(database.name()));
    other.execute("create database " + backup + " template " + database.name());
    other.execute("alter database " + database.name() + " allow_connections true");
    awaitWrites();
    return backup;
  }

  /** The server goes on running, so its start time tells nothing. */
  private void restore(String backup) {
    TestDatabase other = server.createDatabase();
    other.execute("drop database " + database.name() + " with (force)");
    other.execute("alter database " + backup + " rename to " + database.name());
    String token = database.query("select peer_secret from repository").get(0);
    TestClient management = node.management().withHeader("Authorization", "Bearer " + token);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> management.post("/refcache/flush", null).status() < 300);
    awaitWrites();
  }

  private void awaitWrites() {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> changes("caller=" + UUID.randomUUID()).status() == 200);
    node.awaitReady().awaitCaching();
  }
}
