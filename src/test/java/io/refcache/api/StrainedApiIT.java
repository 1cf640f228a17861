package io.refcache.api;

import static io.refcache.api.Api.EMPTY;
import static io.refcache.api.Api.assertError;
import static io.refcache.api.Api.commitOf;
import static io.refcache.api.Api.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.nullValue;

import io.refcache.cluster.peers.TestPeer;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.projectnessie.model.Operations;

/** A node with few workers and little room, and a database link that the cases can break. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StrainedApiIT {
  private static final int MAX_BODY_BYTES = 8 << 20;

  private final TestDatabase database = TestDatabase.create();
  private final TcpProxy link = new TcpProxy(database.port());
  private final Api api =
      new Api(
          new NodeProcess(database.through(link.port()))
              .jvmOptions("-Xmx128m")
              .set("refcache.limits.worker-threads", 2)
              .set("refcache.limits.max-queued-requests", 2)
              .set("refcache.limits.max-body-bytes", MAX_BODY_BYTES)
              .set("refcache.refs.stale-if-error", "PT1H")
              .start()
              .awaitCaching());

  @AfterAll
  void stop() {
    api.node().close();
    link.close();
  }

  @Test
  void withoutADatabaseKnownRefsAreMarkedStaleAndTheRestIsToldToRetry() {
    String tip = api.commit(api.branch("known"), table("t"));
    String commit = api.commitPath("known");
    api.get("/trees/known/contents/t").statusCode(200).header("Refcache-Stale", nullValue());
    try {
      link.refuse();
      link.cutConnections();

      await()
          .untilAsserted(
              () ->
                  api.get("/trees/known/contents/t")
                      .statusCode(200)
                      .header("Refcache-Stale", "true"));
      api.get("/trees/@" + tip + "/contents/t")
          .statusCode(200)
          .header("Refcache-Stale", nullValue());
      assertError(
          api.get("/trees/unknown").header("Retry-After", "1"), 503, "SERVICE_UNAVAILABLE", "");
      assertError(
          api.post(commit, commitOf(table("u"))).header("Retry-After", "1"),
          503,
          "SERVICE_UNAVAILABLE",
          "");
    } finally {
      link.pass();
      api.node().awaitCaching();
      await().untilAsserted(() -> api.get("/trees/unknown").statusCode(404));
    }
  }

  @Test
  void stalledWritersAreBoundedAndStarveNoReader() throws Exception {
    api.branch("stalled");
    ExecutorService writers = Executors.newCachedThreadPool();
    List<Future<Integer>> statuses = new ArrayList<>();
    try (var blocker = holding("select from refs where name = 'stalled' for update")) {
      for (int i = 0; i < 6; i++) {
        Operations commit = commitOf(table("t" + i));
        statuses.add(
            writers.submit(
                () ->
                    api.post("/trees/stalled@" + EMPTY + "/history/commit", commit)
                        .extract()
                        .statusCode()));
      }
      await().until(() -> statuses.stream().filter(Future::isDone).count() >= 2);

      api.get("/trees/main/entries?max-records=7").statusCode(200);
      assertThat(statuses).anyMatch(status -> !status.isDone());
      blocker.rollback();
    } finally {
      writers.shutdown();
    }
    List<Integer> answers = new ArrayList<>();
    for (Future<Integer> status : statuses) {
      answers.add(status.get());
    }
    assertThat(answers).containsOnly(200, 429);
    api.get("/trees/stalled/entries").body("entries", hasSize(Collections.frequency(answers, 200)));
  }

  @Test
  void writersOfAStalledBranchLeaveAThreadToOtherBranches() throws SQLException {
    api.branch("stuck");
    api.branch("free");
    List<CompletableFuture<Reply>> stuck = new ArrayList<>();
    try (var blocker = holding("select from refs where name = 'stuck' for update")) {
      stuck.add(inBackground(() -> client().commitTable("stuck", EMPTY, "a")));
      stuck.add(inBackground(() -> client().commitTable("stuck", EMPTY, "b")));
      awaitBlockedQuery();

      client().commitTable("free", EMPTY, "t").ok();

      assertThat(stuck).noneMatch(CompletableFuture::isDone);
      blocker.rollback();
    }
    stuck.forEach(reply -> reply.join().ok());
  }

  @Test
  void aRefIsReadWhileEveryWorkerForReadsIsBusy() throws SQLException {
    try (var blocker = holding("lock table objs")) {
      var scan = inBackground(() -> client().get("/trees/@" + "ab".repeat(32) + "/entries"));
      awaitBlockedQuery();

      assertThat(client().ref("never-asked-for").status()).isEqualTo(404);

      assertThat(scan).isNotDone();
      blocker.rollback();
      assertThat(scan.join().status()).isEqualTo(404);
    }
  }

  @Test
  void aHoldOfTheNameAndHealthAreAnsweredWhileItsLoadIsHeld() throws SQLException {
    String token = database.query("select peer_secret from repository").get(0);
    TestClient management = api.node().management();
    Map<String, Object> hold =
        Map.of(
            "writer",
            UUID.randomUUID().toString(),
            "number",
            0,
            "names",
            List.of("loading"),
            "everything",
            false);
    try (var blocker = holding("lock table refs")) {
      var load = inBackground(() -> client().ref("loading"));
      awaitBlockedQuery();

      new TestPeer(management, database, token)
          .post("/refcache/peer/v1/hold", new JsonObject(hold).encode())
          .ok();
      management.get("/q/health/live").ok();
      management.get("/q/health/ready").ok();

      assertThat(load).isNotDone();
      blocker.rollback();
      assertThat(load.join().status()).isEqualTo(404);
    }
  }

  private TestClient client() {
    return api.node().api();
  }

  /** A transaction that has run {@code sql}, and so holds its locks. */
  private Connection holding(String sql) throws SQLException {
    Connection blocker = database.connect();
    blocker.setAutoCommit(false);
    try (var statement = blocker.createStatement()) {
      statement.execute(sql);
    }
    return blocker;
  }

  /** Not counting the audit's query, which takes an array. */
  private void awaitBlockedQuery() {
    String sql =
        "select pid from pg_stat_activity where datname = current_database()"
            + " and wait_event_type = 'Lock' and query not like '%name = any%'";
    await().until(() -> !database.query(sql).isEmpty());
  }

  private static CompletableFuture<Reply> inBackground(Supplier<Reply> request) {
    return CompletableFuture.supplyAsync(request, task -> new Thread(task).start());
  }

  @Test
  void anUnfinishedUploadHoldsItsMemoryOnlyUntilItsClientLeaves() throws IOException {
    String path = "/trees/main@" + EMPTY + "/history/commit";
    byte[] blank = " ".repeat(MAX_BODY_BYTES - 1024).getBytes(UTF_8);
    DoubleSupplier used = () -> api.node().metric("refcache_memory_used_bytes");
    try (var slow = new Socket(InetAddress.getLoopbackAddress(), api.node().port())) {
      String head =
          "POST /api/v2%s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
              .formatted(path, MAX_BODY_BYTES);
      slow.getOutputStream().write(head.getBytes(UTF_8));
      slow.getOutputStream().write(blank);

      await().until(() -> used.getAsDouble() > blank.length);
      api.commit(api.branch("small"), table("t"));
    }
    await().until(() -> used.getAsDouble() < blank.length / 4.0);
  }

  @Test
  void requestsSentFarAheadAreAnsweredUpToTheLimit() throws IOException {
    String name = api.branch("pipelined");
    String miss = "GET /api/v2/trees/%s/history HTTP/1.1\r\nHost: h\r\n\r\n".formatted(name);
    try (var client = new Socket(InetAddress.getLoopbackAddress(), api.node().port())) {
      client.setSoTimeout(60_000);
      client.getOutputStream().write(miss.repeat(100).getBytes(UTF_8));

      String answers = new String(client.getInputStream().readAllBytes(), UTF_8);
      assertThat(answers.split("HTTP/1.1 200 OK", -1)).hasSize(1 + 32);
    }
  }
}
