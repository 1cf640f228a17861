package io.refcache.usage;

import static io.refcache.cluster.redis.TestLinks.eventually;
import static io.refcache.usage.Counting.table;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.cluster.redis.TestLinks;
import io.refcache.model.UnavailableException;
import io.refcache.model.usage.UsageSubject;
import io.refcache.testing.RedisProcess;
import io.refcache.testing.TestRedis;
import io.refcache.testing.TestRedisCluster;
import io.refcache.testing.TestRedisReplicas;
import io.refcache.usage.Counting.Counter;
import io.refcache.usage.report.CallerReport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.ContentKey;

/** What Redis adds to counting. */
class UsageInRedisIT {
  private static RedisProcess redis;
  private static Counting counting;

  @BeforeAll
  static void start() {
    redis = new RedisProcess();
    counting = new Counting();
  }

  @BeforeEach
  void forget() {
    counting.server.execute("delete from usage_counts");
    redis.cli("flushall");
  }

  @AfterEach
  void everyKeyExpires() {
    assertThat(keys("*")).allMatch(key -> Long.parseLong(redis.cli("ttl", key)) > 0);
    assertThat(redis.commandsRun()).doesNotContain("keys");
  }

  @AfterAll
  static void stop() {
    if (counting != null) {
      counting.close();
      redis.close();
    }
  }

  @Test
  void duringAnOutageAnyNodeGivesTheCompleteTotal() {
    Counter first = node(redis);
    Counter second = node(redis);
    Counter bystander = node(redis);
    first.read("main", 1, "t").write();
    assertThat(bystander.ref("main").usage().reads()).isEqualTo(1);
    second.read("main", 10, "t").write();

    List.of(first, second, bystander).forEach(Counter::loseDatabase);
    first.read("main", 100, "t").write();
    second.read("main", 1000, "t").write();
    second.read("main", 1000, "t").write();

    for (Counter node : List.of(first, second, bystander)) {
      assertThat(node.ref("main").usage().reads()).isEqualTo(2111);
      assertThat(node.ref("main").partial()).isFalse();
      assertThat(node.counts().usageOf(table("t")).usage().reads()).isEqualTo(2111);
    }
    assertThatThrownBy(() -> first.ref("unused")).isInstanceOf(UnavailableException.class);

    redis.cli("flushall");
    assertThat(first.ref("main").partial()).isTrue();
  }

  @Test
  void whatADeadNodeLeftIsWrittenOnceByTheOthers() {
    Counter dead = node(redis);
    Counter heir = node(redis);
    dead.loseDatabase();
    dead.read("main", 5, IntStream.range(0, 1500).mapToObj(i -> "t" + i).toArray(String[]::new));
    dead.counts().finish();
    String copy = keys("*:waiting:*").get(0);
    redis.cli("copy", copy, "revived");
    redis.cli("hset", copy, "REF:damaged", "1 2 x");

    heir.counts().doChores();
    assertThat(keys("*:waiting*")).isEmpty();
    redis.cli("rename", "revived", copy);
    int cut = copy.lastIndexOf(':');
    redis.cli("hset", copy.substring(0, cut), copy.substring(cut + 1), "1");
    node(redis).counts().doChores();

    assertThat(keys("*:waiting*")).isEmpty();
    assertThat(counting.storedReads("main")).isEqualTo(5);
    assertThat(counting.server.query("select distinct reads from usage_counts")).containsOnly("5");
    assertThat(counting.rows("usage_counts")).isEqualTo(1501);
  }

  @Test
  void aNodeThatWasOnlyCutOffDoesNotRepeatWhatOthersWroteForIt() {
    Counter cutOff = node(redis);
    Counter other = node(redis);
    cutOff.loseDatabase();
    cutOff.read("main", 5).write();
    assertThat(other.ref("main").usage().reads()).isEqualTo(5);

    other.counts().doChores();
    assertThat(counting.storedReads("main")).isEqualTo(5);
    cutOff.read("main", 2).write();
    assertThat(cutOff.ref("main")).isEqualTo(other.ref("main"));
    assertThat(other.ref("main").usage().reads()).isEqualTo(7);

    cutOff.regainDatabase();
    assertThat(cutOff.read("main", 1).write()).isTrue();
    assertThat(counting.storedReads("main")).isEqualTo(8);
    assertThat(keys("*:waiting:*")).isEmpty();
  }

  @Test
  void aPrimaryThatFailsOverDuringAnOutageLosesNoCount() {
    try (var servers = new TestRedisReplicas()) {
      Counter dying = node(servers);
      Counter survivor = node(servers);
      List<Counter> nodes = List.of(dying, survivor);
      nodes.forEach(node -> node.read("main", 1).write());
      nodes.forEach(Counter::loseDatabase);
      nodes.forEach(node -> node.read("main", 10).write());

      servers.failOver();
      nodes.forEach(node -> node.read("main", 100).write());

      eventually()
          .ignoreExceptions()
          .untilAsserted(
              () -> {
                nodes.forEach(Counter::write);
                assertThat(survivor.ref("main").usage().reads()).isEqualTo(222);
                assertThat(survivor.ref("main").partial()).isFalse();
              });
      survivor.regainDatabase();
      assertThat(survivor.write()).isTrue();
      survivor.counts().doChores();
      assertThat(counting.storedReads("main")).isEqualTo(222);
    }
  }

  @Test
  void countsDoNotDependOnRedis() {
    try (var lost = new RedisProcess()) {
      Counter node = node(lost);
      lost.kill();

      assertThat(node.read("main", 3).write()).isTrue();
      node.loseDatabase();
      node.read("main", 4).write();

      assertThat(node.ref("main").usage().reads()).isEqualTo(7);
      assertThat(node.ref("main").partial()).isTrue();
      assertThat(node.counts().callersOf(UsageSubject.ref("main"))).isNull();
      node.regainDatabase();
      node.counts().finish();
      assertThat(counting.storedReads("main")).isEqualTo(7);
    }
  }

  @Test
  void callersAreRankedAcrossNodesBoundedAndNotIdentifiable() {
    List<ContentKey> tables = List.of(ContentKey.of("t"));
    for (Counter node : List.of(node(redis), node(redis))) {
      for (int i = 0; i < 300; i++) {
        node.counts().count(false, "main", tables, Requester.signedIn("anonymous:ada"));
        node.counts()
            .count(false, "main", tables, Requester.anonymous("10.0.0." + i % 150, "spark"));
        node.counts()
            .count(false, "main", List.of(), Requester.anonymous("10.1.1.1", "trino" + i % 2));
      }
      node.write();
      node.counts().doChores();
    }

    CallerReport report = node(redis).counts().callersOf(UsageSubject.ref("main"));
    assertThat(report.top())
        .hasSize(10)
        .startsWith(new CallerReport.Top("anonymous:ada", true, 600));
    assertThat(report.top().subList(1, 3))
        .allMatch(top -> top.requests() == 300 && !top.signedIn())
        .allMatch(top -> top.name().matches("[0-9a-f]{16}"));
    assertThat(report.days().stream().mapToLong(CallerReport.Day::callers).max().orElseThrow())
        .isBetween(145L, 160L);
    assertThat(node(redis).counts().callersOf(table("t")).top().get(1).requests()).isEqualTo(4);
    assertThat(keys("*:top:*")).isNotEmpty().allMatch(key -> callersIn(key) == 100);
  }

  @Test
  void callersThatRedisTookInPartAreRepeatedAndCountOnce() {
    Counter node = node(redis);
    Runnable round = () -> adaReads(node, "main", List.of(ContentKey.of("t")));
    round.run();
    String board = keys("*:top:*:REF:main").get(0);
    redis.cli("rename", board, "aside");
    redis.cli("set", board, "not a sorted set");

    round.run();
    round.run();
    redis.cli("rename", "aside", board);
    round.run();

    for (UsageSubject subject : List.of(UsageSubject.ref("main"), table("t"))) {
      assertThat(node.counts().callersOf(subject).top())
          .containsExactly(new CallerReport.Top("ada", true, 4));
    }
  }

  @Test
  void keysThatRedisRefusesKeepNoOtherCallersOut() {
    List<ContentKey> tables =
        IntStream.range(0, 200).mapToObj(i -> ContentKey.of("t" + i)).toList();
    Counter node = node(redis);
    Runnable round = () -> adaReads(node, null, tables);
    round.run();
    List<String> boards = keys("*:top:*");
    boards.subList(0, 10).forEach(board -> redis.cli("set", board, "no sorted set", "ex", "60"));

    round.run();
    round.run();

    assertThat(boards.subList(10, 200))
        .allMatch(board -> redis.cli("zscore", board, "principal:ada").equals("3"));
    redis.cli("flushall");
  }

  @Test
  void aNodeThatStopsWaitsALittleForRedisToTakeItsCallers() {
    Counter node = node(redis);
    adaReads(node, "main", List.of());
    redis.cli("set", keys("*:top:*").get(0), "no sorted set", "px", "500");
    node.counts().count(false, "main", List.of(), Requester.signedIn("grace"));

    node.counts().finish();

    assertThat(node(redis).counts().callersOf(UsageSubject.ref("main")).top())
        .containsExactly(new CallerReport.Top("grace", true, 1));
  }

  @Test
  void aFullRedisGivesPartialTotalsUntilItHasCaughtUp() {
    Counter writer = node(redis);
    Counter bystander = node(redis);
    writer.read("main", 1).write();
    redis.cli("config", "set", "maxmemory", "1");
    try {
      writer.read("main", 10).write();
      List.of(writer, bystander).forEach(Counter::loseDatabase);
      writer.read("main", 100).write();
      assertThat(bystander.ref("main").partial()).isTrue();
    } finally {
      redis.cli("config", "set", "maxmemory", "0");
    }

    writer.write();

    assertThat(bystander.ref("main").usage().reads()).isEqualTo(111);
    assertThat(bystander.ref("main").partial()).isFalse();
  }

  @Test
  void aShardThatIsGoneHoldsBackOnlyItsOwnTotals() {
    try (var cluster = new TestRedisCluster(3)) {
      cluster
          .shards()
          .forEach(shard -> shard.cli("config", "set", "cluster-require-full-coverage", "no"));
      Counter writer = node(cluster);
      Counter bystander = node(cluster);
      List<String> refs = IntStream.range(0, 32).mapToObj(i -> "ref" + i).toList();
      refs.forEach(ref -> writer.read(ref, 1));
      writer.write();
      RedisProcess emptiest =
          cluster.shards().stream()
              .min(comparing(shard -> Long.valueOf(shard.cli("dbsize"))))
              .orElseThrow();
      emptiest.kill();

      refs.forEach(ref -> writer.read(ref, 1));
      writer.write();
      bystander.loseDatabase();

      TestLinks.eventually()
          .untilAsserted(
              () -> {
                writer.write();
                List<Long> totals = new ArrayList<>();
                for (String ref : refs) {
                  try {
                    totals.add(bystander.ref(ref).usage().reads());
                  } catch (UnavailableException e) {
                    // It was on that shard.
                  }
                }
                assertThat(totals).hasSizeGreaterThan(10).containsOnly(2L);
              });
    }
  }

  @Test
  void aSteadyNewcomerRisesAboveAFullBoard() {
    Counter node = node(redis);
    for (int i = 0; i < 100 * 5; i++) {
      node.counts().count(false, "main", List.of(), Requester.signedIn("early" + i % 100));
    }
    for (int round = 0; round < 10; round++) {
      node.write();
      node.counts().doChores();
      node.counts().count(false, "main", List.of(), Requester.signedIn("steady"));
    }

    assertThat(node.counts().callersOf(UsageSubject.ref("main")).top().get(0).name())
        .isEqualTo("steady");
  }

  @Test
  void aFloodOfCallersCostsNoCount() {
    Counter node = counting.node(redis, 20_000);
    for (int i = 0; i < 5000; i++) {
      node.counts().count(false, "main", List.of(), Requester.anonymous("10.0.0.1", "agent" + i));
    }
    node.counts().finish();

    assertThat(counting.storedReads("main")).isEqualTo(5000);
    assertThat(callersIn(keys("*:top:*").get(0))).isBetween(5L, 30L);
  }

  private static Counter node(TestRedis servers) {
    return counting.node(servers, 1 << 20);
  }

  /** One read, taken all the way to Redis. */
  private static void adaReads(Counter node, String ref, List<ContentKey> tables) {
    node.counts().count(false, ref, tables, Requester.signedIn("ada"));
    node.write();
    node.counts().doChores();
  }

  private static long callersIn(String board) {
    return Long.parseLong(redis.cli("zcount", board, "0", "+inf"));
  }

  private static List<String> keys(String pattern) {
    return redis.cli("--scan", "--pattern", pattern).lines().toList();
  }
}
