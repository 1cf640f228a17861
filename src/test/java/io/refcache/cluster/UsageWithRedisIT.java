package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.RedisProcess;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestRedisCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nodes on a Redis Cluster. Each test has its own, because some end processes. */
class UsageWithRedisIT {
  private static final String WRITERS_OF_OUTAGE =
      "select writer from usage_counts where name = 'outage'";

  private final TestDatabase database = TestDatabase.create();
  private final List<NodeProcess> nodes = new ArrayList<>();
  @AutoClose private final TcpProxy databaseLink = new TcpProxy(database.port());
  @AutoClose private TestRedisCluster redis;

  @AfterEach
  void stop() {
    nodes.forEach(NodeProcess::close);
  }

  @Test
  void anonymousCallersBehindAProxyAreToldApart() {
    start(1);
    TestClient api = nodes.get(0).api();
    api.createBranch("proxied", TestClient.EMPTY).ok();
    for (String chain : List.of("192.0.2.1", "192.0.2.2, 192.0.2.8", "192.0.2.2, 192.0.2.9")) {
      api.withHeader("X-Forwarded-For", chain).ref("proxied").ok();
    }

    var usage = new TestClient(nodes.get(0).url() + "/api/usage");
    eventually()
        .untilAsserted(
            () ->
                assertThat(usage.get("/refs/proxied").json().findValuesAsText("requests"))
                    .containsExactly("2", "1"));
  }

  @Test
  @Tag("long")
  void aLiveClusterGrowsToSixShardsAndShrinksWithNoFailedRequestAndExactCounts() {
    start(3);
    UsageLoad load = load("resharding");
    try (Clients clients = busyClients(load)) {
      clients.repeat(1, pausing(200, () -> load.ofBranch(nodes.get(0))));
      load.awaitReads(100);
      eventually().until(() -> requestsOfCallers(load.ofBranch(nodes.get(0))) > 0);

      redis.growTo(6);
      assertThat(redis.shards()).hasSize(6).noneMatch(shard -> shard.cli("dbsize").equals("0"));
      load.awaitReads(100);
      assertThat(redis.commandsRun()).contains("eval", "migrate").doesNotContain("keys");
      redis.shrinkTo(4);
      load.awaitReads(100);
    }

    load.awaitStoredIn(database);
    load.awaitReportedBy(nodes.get(1));
    // These counts are in Redis alone, so each of them has survived its moves.
    eventually()
        .untilAsserted(
            () -> {
              assertCallersAddUp(load.ofBranch(nodes.get(2)));
              for (int table = 0; table < UsageLoad.TABLES; table++) {
                assertCallersAddUp(load.ofTable(nodes.get(2), table));
              }
            });
    assertThat(redis.commandsRun()).doesNotContain("keys");
  }

  @Test
  void aPrimaryFailsOverWithNoFailedRequestAndExactCounts() {
    start(3);
    RedisProcess primary = redis.shards().get(0);
    RedisProcess replica = redis.addReplica(primary);
    UsageLoad load = load("failover");
    try (Clients clients = busyClients(load)) {
      clients.repeat(1, pausing(200, () -> load.ofBranch(nodes.get(0))));
      load.awaitReads(100);

      primary.kill();
      eventually().until(() -> nodes.get(0).metric("refcache_redis_up") == 0);
      replica.awaitReply("OK", "cluster", "failover", "takeover");
      awaitRedis();
      load.awaitReads(100);
    }

    load.awaitStoredIn(database);
  }

  @Test
  void countsOutliveADatabaseOutageAndTheNodesThatEndDuringIt() {
    start(3);
    NodeProcess survivor = nodes.get(0);
    UsageLoad load = load("outage");
    try (var clients = new Clients()) {
      clients.repeat(3, () -> load.read(nodes).ok());
      load.awaitReads(150);
      // Once all three have written, the branch and its tables have totals in Redis.
      eventually().until(() -> database.query(WRITERS_OF_OUTAGE).size() == 3);
      load.awaitReads(150);

      databaseLink.refuse();
      eventually()
          .until(() -> nodes.stream().allMatch(n -> n.metric("refcache_usage_waiting") > 0));
      load.awaitReads(150);
    }
    load.awaitReportedBy(survivor);

    nodes.get(1).kill();
    load.read(List.of(nodes.get(2))).ok();
    nodes.get(2).stop();
    load.awaitReportedBy(survivor);
    databaseLink.pass();

    load.awaitStoredIn(database);
    load.read(List.of(survivor)).ok();
    survivor.stop();
    load.awaitStoredIn(database);
  }

  private void start(int count) {
    redis = new TestRedisCluster(4);
    Stream.generate(this::node).limit(count).forEach(nodes::add);
    NodeProcess.startAll(nodes.toArray(NodeProcess[]::new));
    nodes.forEach(NodeProcess::awaitCaching);
    awaitRedis();
  }

  private NodeProcess node() {
    var node = new NodeProcess(database.through(databaseLink.port()));
    redis.settings().forEach(node::set);
    return node.set("refcache.refs.stale-if-error", "PT10M");
  }

  private void awaitRedis() {
    eventually().until(() -> nodes.stream().allMatch(n -> n.metric("refcache_redis_up") == 1));
  }

  private UsageLoad load(String branch) {
    nodes.get(0).api().createBranch(branch, EMPTY).ok();
    return new UsageLoad(nodes.get(0), branch);
  }

  /** Any request that fails, fails the test. The commits keep the shared tier in use. */
  private Clients busyClients(UsageLoad load) {
    return new Clients()
        .repeat(2, pausing(10, () -> load.read(nodes).ok()))
        .repeat(1, pausing(200, () -> load.commit(nodes).ok()));
  }

  /** Leaves processor time for moving slots, which is most of this test's length. */
  private static Runnable pausing(int millis, Runnable step) {
    return () -> {
      step.run();
      LockSupport.parkNanos(Duration.ofMillis(millis).toNanos());
    };
  }

  private static void assertCallersAddUp(JsonNode usage) {
    assertThat(requestsOfCallers(usage))
        .as("%s", usage)
        .isEqualTo(usage.path("reads").asLong() + usage.path("commits").asLong());
  }

  private static long requestsOfCallers(JsonNode usage) {
    return usage.findValues("requests").stream().mapToLong(JsonNode::asLong).sum();
  }
}
