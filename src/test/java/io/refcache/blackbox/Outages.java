package io.refcache.blackbox;

import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Reply;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestClient;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Long faults of the database, each with what must hold while it lasts. */
record Outages(RefcacheCluster cluster) {
  /** Several deadlines of a heartbeat, and one of a commit. */
  private static final Duration LONG = Duration.ofSeconds(40);

  private static final int CONNECTIONS_PER_NODE = 19;

  void stopStandby() {
    cluster.standby().stop();
    cluster.running().forEach(this::awaitDatabaseDown);
    for (int second = 0; second < LONG.toSeconds(); second++) {
      assertThat(
              cluster
                  .database()
                  .query("select pid from pg_stat_activity where application_name = 'refcache'"))
          .hasSizeBetween(1, Cluster.SIZE * CONNECTIONS_PER_NODE);
      cluster.process(second % Cluster.SIZE).api().ref("main").ok();
      Waiting.pause(Duration.ofSeconds(1));
    }
    cluster.standby().start();
  }

  void dropPacketsToDatabase(int victim) {
    PacketLoss.begin(cluster.databaseLink(victim).port());
    awaitDatabaseDown(victim);
    Waiting.pause(LONG.dividedBy(2));
    PacketLoss.end();
  }

  /** The commit's own connection stays silent to the end, while new ones work again. */
  void swallowLargeCommit(int victim) {
    TestClient api = cluster.process(victim).api().withTimeout(Duration.ofMinutes(1));
    String branch = "large-" + UUID.randomUUID();
    api.createBranch(branch, EMPTY).ok();
    TcpProxy link = cluster.databaseLink(victim);
    var struck = new AtomicBoolean();
    var never = new CompletableFuture<Void>();
    link.observeRequests(
        request -> {
          if (request.contains("x".repeat(100)) && !struck.getAndSet(true)) {
            PacketLoss.begin(link.port());
            never.join();
          }
        });

    Reply reply =
        api.commit(
            branch, EMPTY, "x".repeat(8_000_000), List.of(TestClient.putTable("table", null, 1)));

    assertThat(reply.status()).as(reply.body()).isEqualTo(503);
    awaitDatabaseDown(victim);
    PacketLoss.end();
    link.observeRequests(request -> {});
    Waiting.until("node " + victim + " reads again", () -> api.ref(branch).status() == 200);
    assertThat(api.head(branch)).isEqualTo(EMPTY);
  }

  private void awaitDatabaseDown(int node) {
    Waiting.until(
        "node " + node + " reports its database as down",
        () -> cluster.process(node).metric("refcache_database_up") == 0);
  }
}
