package io.refcache.cluster.redis;

import static io.refcache.cluster.redis.TestLinks.eventually;
import static io.vertx.redis.client.Request.cmd;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.testing.RedisProcess;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestRedis;
import io.refcache.testing.TestRedisCluster;
import io.refcache.testing.TestRedisReplicas;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RedisLinkIT {
  private static final Request INCREMENT = cmd(Command.INCR).arg("count");

  private final MeterRegistry meters = new SimpleMeterRegistry();
  private RedisLink link;

  @AfterEach
  void close() {
    if (link != null) {
      link.close();
    }
  }

  @Test
  void slowAnswersOpenTheBreakerUntilTheyAreQuickAgain() {
    try (var redis = new RedisProcess();
        var proxy = new TcpProxy(redis.port())) {
      connect(through(proxy), Duration.ofMillis(100));
      proxy.delay(TcpProxy.Direction.TO_CLIENT, Duration.ofMillis(200));

      for (int i = 0; i < 4; i++) {
        assertThatThrownBy(() -> link.call(INCREMENT)).hasMessageContaining("within 100 ms");
      }
      // The last opens the breaker, whose closing of the connection may be what it reports.
      assertThatThrownBy(() -> link.call(INCREMENT)).isInstanceOf(RedisException.class);
      eventually().until(() -> !link.isUp());
      assertThatThrownBy(() -> link.call(INCREMENT)).hasMessage("Redis is down");
      eventually().during(Duration.ofMillis(1200)).until(() -> !link.isUp());

      proxy.pass();
      eventually().until(link::isUp);
      assertThat(link.send(INCREMENT).join().toLong()).isEqualTo(6);
      assertThat(count("refcache.redis.timeouts")).isEqualTo(5);
      assertThat(count("refcache.redis.breaker.trips")).isEqualTo(1);
    }
  }

  @Test
  void aSilentServerHoldsABoundedNumberOfCommandsForABoundedTime() {
    try (var redis = new RedisProcess()) {
      connect(redis);
      redis.freeze();

      var sent = increments("count", RedisLink.MOST_IN_FLIGHT + 10);

      assertThat(count("refcache.redis.commands", "outcome", "skipped")).isEqualTo(10);
      eventually().until(() -> sent.stream().allMatch(CompletableFuture::isCompletedExceptionally));
      eventually().until(() -> !link.isUp());
      redis.thaw();
      eventually().until(link::isUp);
      assertThat(link.call(cmd(Command.INCR).arg("other")).toLong()).isEqualTo(1);
    }
  }

  @Test
  void aCommandWhoseAnswerWasLostIsNotSentAgain() {
    try (var redis = new RedisProcess();
        var proxy = new TcpProxy(redis.port())) {
      connect(through(proxy), Duration.ofSeconds(2));
      var cut = proxy.cutAfterRequest(request -> request.contains("count"));

      assertThatThrownBy(() -> link.call(INCREMENT)).isInstanceOf(RedisException.class);

      cut.join();
      awaitTripAndRecovery();
      assertThat(redis.cli("get", "count")).isEqualTo("1");
    }
  }

  @Test
  void aPromotedReplicaIsFoundAfterASwitchoverAndAfterACrash() {
    try (var redis = new TestRedisReplicas()) {
      RedisProcess first = redis.servers().get(0);
      RedisProcess second = redis.servers().get(1);
      connect(redis);
      link.call(INCREMENT);
      redis.awaitReplica();

      second.cli("replicaof", "no", "one");
      first.cli("replicaof", "127.0.0.1", Integer.toString(second.port()));
      assertThatThrownBy(() -> link.call(INCREMENT)).hasMessageStartingWith("READONLY");
      awaitTripAndRecovery();
      assertThat(link.call(INCREMENT).toLong()).isEqualTo(2);

      first.awaitReply("2", "get", "count");
      second.kill();
      eventually().until(() -> !link.isUp());
      first.cli("replicaof", "no", "one");
      eventually().until(link::isUp);
      assertThat(link.call(INCREMENT).toLong()).isEqualTo(3);
    }
  }

  @Test
  void sentinelsLeadToTheNewPrimary() {
    try (var redis = new TestRedisReplicas();
        var sentinel = new RedisProcess("--sentinel")) {
      String port = Integer.toString(redis.primary().port());
      sentinel.cli("sentinel", "monitor", "mymaster", "127.0.0.1", port, "1");
      sentinel.awaitReply("master-link-status\nok", "sentinel", "replicas", "mymaster");
      connect(TestRedis.settingsOf("sentinel", List.of(sentinel)), Duration.ofSeconds(2));
      link.call(INCREMENT);
      redis.awaitReplica();

      redis.primary().kill();
      sentinel.awaitReply("OK", "sentinel", "failover", "mymaster");

      awaitTripAndRecovery();
      assertThat(link.call(INCREMENT).toLong()).isEqualTo(2);
    }
  }

  @Test
  void aClusterIsFollowedThroughAMovingSlotAndAFailover() {
    try (var cluster = new TestRedisCluster(3)) {
      RedisProcess source = cluster.shards().get(0);
      RedisProcess target = cluster.shards().get(1);
      String slot = source.cli("cluster", "keyslot", "{b}");
      String targetId = target.cli("cluster", "myid");
      connect(cluster);
      link.call(cmd(Command.INCR).arg("{b}old"));
      assertThat(source.cli("get", "{b}old")).isEqualTo("1");

      target.cli("cluster", "setslot", slot, "importing", source.cli("cluster", "myid"));
      source.cli("cluster", "setslot", slot, "migrating", targetId);
      // Each is answered with ASK, and must not take another's ASKING.
      increments("{b}new", 100).forEach(CompletableFuture::join);
      source.cli("migrate", "127.0.0.1", Integer.toString(target.port()), "{b}old", "0", "5000");
      assertThat(link.call(cmd(Command.INCR).arg("{b}old")).toLong()).isEqualTo(2);
      target.cli("cluster", "setslot", slot, "node", targetId);
      source.cli("cluster", "setslot", slot, "node", targetId);
      increments("{b}new", 100).forEach(CompletableFuture::join);

      assertThat(target.cli("get", "{b}new")).isEqualTo("200");
      assertThat(count("refcache.redis.breaker.trips")).isZero();

      RedisProcess replica = cluster.addReplica(target);
      target.kill();
      replica.cli("cluster", "failover", "takeover");
      eventually()
          .ignoreExceptionsInstanceOf(RedisException.class)
          .until(() -> link.call(cmd(Command.GET).arg("{b}new")).toLong() == 200);
    }
  }

  @Test
  void aServerThatIsSilentOrGoneTakesOnlyItsOwnSlotsAway() {
    try (var cluster = new TestRedisCluster(3)) {
      cluster.addReplica(cluster.shards().get(1)).kill();
      cluster
          .shards()
          .forEach(shard -> shard.cli("config", "set", "cluster-require-full-coverage", "no"));
      connect(cluster);
      // Their slots are on the first, second and third shard.
      var reads = Stream.of("b", "c", "a").map(key -> cmd(Command.EXISTS).arg(key)).toList();
      RedisProcess first = cluster.shards().get(0);

      first.freeze();
      eventually().until(() -> !link.isUp());
      awaitAnswers(reads, false, true, true);
      assertThat(link.isDown()).isFalse();
      assertThat(link.send(reads.get(0))).isCompletedExceptionally();

      first.thaw();
      awaitAnswers(reads, true, true, true);

      first.kill();
      link.close();
      link = link(cluster.settings(), Duration.ofSeconds(2));
      awaitAnswers(reads, false, true, true);
    }
  }

  @Test
  void anAclUserSignsInToEveryShardHoweverItsPasswordIsGiven() {
    try (var cluster = new TestRedisCluster(3)) {
      cluster.shards().forEach(shard -> shard.admitOnly("app", "p@ss+/ $1"));
      String seed = cluster.shards().get(0).address();
      Map<String, String> passwords =
          Map.of(
              "redis://app@" + seed, "p@ss+/ $1",
              "redis://app:@" + seed, "p@ss+/ $1",
              "redis://" + seed + "?user=app", "p@ss+/ $1",
              "redis://app:p%40ss%2B%2F%20$1@" + seed + "/0", "another");

      passwords.forEach(
          (host, password) -> {
            var settings = new HashMap<>(cluster.settings());
            settings.putAll(
                Map.of("quarkus.redis.hosts", host, "quarkus.redis.password", password));
            connect(settings, Duration.ofSeconds(2));
            for (String shard : List.of("{a}", "{b}", "{c}")) {
              assertThat(link.call(cmd(Command.INCR).arg(link.key(shard))).toLong()).isEqualTo(1);
            }
            link.close();
          });
    }
  }

  @Test
  void aFailureQuotesNoPassword() {
    var failure =
        new IllegalStateException("Failed to connect\n- redis://user:p@ss@10.0.0.1:6379: x");

    assertThat(RedisException.describe(failure)).endsWith("- redis://10.0.0.1:6379: x");
  }

  private List<CompletableFuture<Response>> increments(String key, int count) {
    return IntStream.range(0, count).mapToObj(i -> link.send(cmd(Command.INCR).arg(key))).toList();
  }

  private void connect(TestRedis redis) {
    connect(redis.settings(), Duration.ofSeconds(2));
  }

  private void connect(Map<String, String> settings, Duration timeout) {
    link = link(settings, timeout);
    eventually().until(link::isUp);
  }

  private RedisLink link(Map<String, String> settings, Duration timeout) {
    return new RedisLink(TestLinks.servers(settings), UUID.randomUUID(), timeout, meters);
  }

  private void awaitAnswers(List<Request> requests, Boolean... answered) {
    eventually()
        .untilAsserted(
            () ->
                assertThat(link.callEach(requests))
                    .map(reply -> reply.isDone() && !reply.isCompletedExceptionally())
                    .containsExactly(answered));
  }

  private void awaitTripAndRecovery() {
    eventually().until(() -> count("refcache.redis.breaker.trips") == 1 && link.isUp());
  }

  private double count(String name, String... tags) {
    return meters.get(name).tags(tags).counter().count();
  }

  private static Map<String, String> through(TcpProxy proxy) {
    return Map.of("quarkus.redis.hosts", "redis://" + proxy.address());
  }
}
