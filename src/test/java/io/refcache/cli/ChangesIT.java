package io.refcache.cli;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The record of changes, across two nodes. */
class ChangesIT {
  private static TestDatabase database;
  private static NodeProcess one;
  private static NodeProcess two;

  @BeforeAll
  static void start() {
    database = TestDatabase.create();
    one = new NodeProcess(database);
    two = new NodeProcess(database).set("refcache.ui.enabled", false);
    NodeProcess.startAll(one, two);
  }

  @AfterAll
  static void stop() {
    one.close();
    two.close();
  }

  @Test
  void aChangeThatCommitsAfterALaterOneIsNotSkipped() throws Exception {
    String start = now();
    // Stops the change of one ref after it has taken its number.
    database.execute(
        """
        create function stall() returns trigger language plpgsql as $$ begin perform pg_advisory_xact_lock(4711); return new; end $$;
        create trigger stall before insert on ref_log for each row when (new.name = 'early') execute function stall()
        """);
    CompletableFuture<Reply> early;
    CompletableFuture<Run> follower;
    try (Connection holder = database.connect();
        Statement statement = holder.createStatement()) {
      statement.execute("select pg_advisory_lock(4711)");
      early = inThread(() -> one.api().createBranch("early", TestClient.EMPTY));
      awaitWaiters(1);
      two.api().createBranch("late", TestClient.EMPTY).ok();
      follower = follow(start, "-n", "2");
      awaitWaiters(2);
    }

    early.join().ok();
    assertThat(follower.get(30, TimeUnit.SECONDS).succeeded().out())
        .containsPattern("\"ref\":\"early\".*\n.*\"ref\":\"late\"");
  }

  @Test
  void aCommitThatWaitsForARowHoldsUpNoFollowerOfOtherRefs() throws Exception {
    one.api().createBranch("locked", TestClient.EMPTY).ok();
    String start = now();
    CompletableFuture<Reply> waiting;
    try (Connection holder = database.connect();
        Statement statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      statement.execute("select from refs where name = 'locked' for update");
      waiting = inThread(() -> one.api().delete("locked", TestClient.EMPTY));
      await()
          .until(
              () ->
                  !database
                      .query(
                          "select 1 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'")
                      .isEmpty());
      two.api().createBranch("free", TestClient.EMPTY).ok();

      assertThat(follow(start, "-n", "1").get(30, TimeUnit.SECONDS).succeeded().out())
          .contains("free");
      assertThat(waiting).isNotDone();
    }
    waiting.join().ok();
  }

  @Test
  void followersWithDifferentFiltersGetTheirOwnChangesFromAnyDistance() throws Exception {
    String far = now();
    for (int i = 0; i < 300; i++) {
      one.api().createBranch("far-" + i, TestClient.EMPTY).ok();
    }
    String near = now();
    var all = follow(far, "-n", "302");
    var left = follow(near, "-n", "1", "--ref", "left");
    var right = follow(near, "-n", "1", "--ref", "right");
    one.api().createBranch("left", TestClient.EMPTY).ok();
    one.api().createBranch("right", TestClient.EMPTY).ok();

    assertThat(left.get(30, TimeUnit.SECONDS).succeeded().out())
        .contains("\"left\"")
        .hasLineCount(1);
    assertThat(right.get(30, TimeUnit.SECONDS).succeeded().out())
        .contains("\"right\"")
        .hasLineCount(1);
    assertThat(all.get(30, TimeUnit.SECONDS).succeeded().out().lines().distinct()).hasSize(302);
  }

  private static CompletableFuture<Run> follow(String cursor, String... options) {
    Stream<String> command =
        Stream.of("changes", "--follow", "--cursor", cursor, "--json", "--url", two.url());
    return inThread(() -> Run.of(Map.of(), Stream.concat(command, Stream.of(options)).toArray()));
  }

  @Test
  void pagesFromAlternatingNodesHoldEveryCommitOnceAndInOrder() {
    String cursor = now();
    Map<String, CompletableFuture<List<String>>> writers = new HashMap<>();
    for (int i = 0; i < 6; i++) {
      // Two writers on each branch, so that their commits share a transaction.
      String branch = "busy" + i / 2;
      TestClient api = (i < 3 ? one : two).api();
      if (i % 2 == 0) {
        api.createBranch(branch, TestClient.EMPTY).ok();
      }
      String prefix = "w" + i + "t";
      writers.put(
          prefix,
          inThread(
              () ->
                  IntStream.range(0, 40)
                      .mapToObj(n -> api.commitTable(branch, TestClient.EMPTY, prefix + n).hash())
                      .toList()));
    }

    List<JsonNode> seen = new ArrayList<>();
    boolean more = true;
    for (int page = 0; more; page++) {
      boolean writing = !writers.values().stream().allMatch(CompletableFuture::isDone);
      JsonNode answer =
          changes(page % 2 == 0 ? one : two, "max-records=7&type=commit&cursor=" + cursor)
              .ok()
              .json();
      answer.path("changes").forEach(seen::add);
      cursor = answer.path("cursor").asText();
      more = writing || answer.path("hasMore").asBoolean();
    }

    writers.forEach(
        (prefix, hashes) ->
            assertThat(
                    seen.stream()
                        .filter(
                            change -> change.at("/keys/0/elements/0").asText().startsWith(prefix))
                        .map(change -> change.path("newHash").asText()))
                .containsExactlyElementsOf(hashes.join()));
    Map<String, String> tips = new HashMap<>();
    for (JsonNode change : seen) {
      assertThat(change.path("oldHash").asText())
          .isEqualTo(
              requireNonNullElse(
                  tips.put(change.path("ref").asText(), change.path("newHash").asText()),
                  TestClient.EMPTY));
    }
    assertThat(
            Run.of(
                    Map.of(), "changes", "--ref", "busy1", "--type", "commit", "-n", "0", "--url",
                    one.url())
                .succeeded()
                .out()
                .lines())
        .hasSize(80);
    String newest = changes(one, "order=newest&max-records=1").ok().text("/cursor");
    assertThat(changes(two, "cursor=" + newest).ok().json().path("changes")).isEmpty();
    assertThat(
            changes(two, "order=newest&max-records=1&cursor=" + newest)
                .ok()
                .text("/changes/0/cursor"))
        .isEqualTo(changes(one, "order=newest").text("/changes/1/cursor"));
    assertThat(changes(one, "key=w3t7").ok().json().path("changes")).hasSize(1);
    assertThat(changes(one, "since=2999-01-01T00:00:00Z").ok().json().path("changes")).isEmpty();
  }

  @Test
  void aFollowerGoesOnAfterItsNodeWasKilled() throws Exception {
    String start = now();
    try (var follower =
        new NodeProcess(database)
            .launch("changes", "-f", "--cursor", start, "-n", "2", "--url", two.url())) {
      one.api().createBranch("before", TestClient.EMPTY).ok();
      await().until(() -> follower.log().contains("before"));
      two.kill();
      one.api().createBranch("meanwhile", TestClient.EMPTY).ok();
      two.start();

      assertThat(follower.awaitExit()).isZero();
      assertThat(follower.log().lines().map(line -> line.split(" +", -1)[3]))
          .containsExactly("before", "meanwhile");
    }
  }

  @Test
  void aResetListsItsKeysAndACursorBeforeTheRetentionIsToldSo() {
    one.api().createBranch("reset", TestClient.EMPTY).ok();
    String page = one.api().get("/trees?max-records=1").ok().text("/token");
    one.api()
        .assign(
            "reset",
            one.api().commitTable("reset", TestClient.EMPTY, "gone").hash(),
            TestClient.EMPTY)
        .ok();
    assertThat(changes(two, "key=gone&order=newest").ok().text("/changes/0/type"))
        .isEqualTo("ASSIGN");

    database.execute("update ref_log set changed_at = changed_at - interval '30 days'");
    String old = changes(one, "ref=reset&max-records=1").ok().text("/cursor");
    Run.of(database.settings(), "cleanup").succeeded();
    changes(one, "cursor=" + old).ok();
    database.execute("update ref_log set changed_at = changed_at - interval '70 days'");
    Run.of(database.settings(), "cleanup").succeeded();

    assertThat(changes(one, "cursor=" + old).status()).isEqualTo(410);
    assertThat(one.api().get("/trees?page-token=" + page).status()).isEqualTo(410);
    assertThat(
            Run.of(Map.of(), "changes", "--follow", "--cursor", old, "--url", two.url())
                .failedWith("older than the record")
                .status())
        .isEqualTo(4);
    assertThat(changes(one, "cursor=nonsense").status()).isEqualTo(400);
  }

  @Test
  void aNodeWithoutTheBrowserStillRefusesOtherSites() {
    assertThat(new TestClient(one.url()).get("/ui/").status()).isEqualTo(200);
    assertThat(new TestClient(two.url()).get("/ui/").status()).isEqualTo(404);
    assertThat(
            two.api()
                .withHeader("Origin", "http://other.example")
                .createBranch("forged", TestClient.EMPTY)
                .status())
        .isEqualTo(403);
  }

  /** The cursor after all changes so far. */
  private static String now() {
    Reply page = changes(one, "type=import").ok();
    assertThat(page.json().path("hasMore").asBoolean()).isFalse();
    return page.text("/cursor");
  }

  private static Reply changes(NodeProcess node, String query) {
    return new TestClient(node.url() + "/api").get("/changes?" + query);
  }

  private static void awaitWaiters(int count) {
    await()
        .pollInterval(Duration.ofMillis(20))
        .until(
            () ->
                database
                        .query(
                            "select 1 from pg_stat_activity where datname = current_database() and wait_event = 'advisory'")
                        .size()
                    >= count);
  }

  private static <T> CompletableFuture<T> inThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }
}
