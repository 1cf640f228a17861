package io.refcache.cluster.cache.shared;

import static io.refcache.cluster.redis.TestLinks.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.api.http.Answer;
import io.refcache.api.serving.AnswerCodec;
import io.refcache.cluster.cache.CacheBudget;
import io.refcache.cluster.cache.results.Computed;
import io.refcache.cluster.cache.results.RefState;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.cluster.cache.results.ResultKey;
import io.refcache.cluster.cache.results.ResultKind;
import io.refcache.cluster.cache.results.SharedResults;
import io.refcache.cluster.node.TestNode;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.cluster.redis.TestLinks;
import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.RefType;
import io.refcache.model.RefUpdate;
import io.refcache.model.StoredObject;
import io.refcache.model.TooLargeException;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.store.ObjectStore;
import io.refcache.store.postgres.PostgresObjectStore;
import io.refcache.store.postgres.RepositoryRow;
import io.refcache.support.MemoryAccount;
import io.refcache.support.MemoryBudget;
import io.refcache.testing.RedisProcess;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestRedisCluster;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;

/** One node stores objects, and another, whose own cache lacks them, reads. */
class SharedTierTest {
  private static TestDatabase database;
  private static RedisProcess redis;
  private static TestNode writer;
  private static TestNode reader;

  @BeforeAll
  static void start() {
    redis = new RedisProcess();
    database = TestDatabase.create();
    writer = new TestNode(database, redis);
    reader = new TestNode(database, redis);
  }

  @AfterAll
  static void stop() {
    if (reader != null) {
      reader.close();
      writer.close();
      redis.close();
    }
  }

  @BeforeEach
  void emptyRedis() {
    writer.awaitRedis();
    reader.awaitRedis();
    redis.cli("flushall");
  }

  @Test
  void whatOneNodeStoredAnotherReadsWithoutAQuery() {
    List<EncodedObject> objects = IntStream.range(0, 300).mapToObj(i -> table(10)).toList();
    commit(objects);
    redis.awaitReply("300", "dbsize");
    double before = objectQueries();

    var found =
        reader.node().objects().findAll(objects.stream().map(o -> o.object().id()).toList());

    objects.forEach(o -> assertThat(found).containsEntry(o.object().id(), o.object()));
    assertThat(objectQueries()).isEqualTo(before);
    String key = keyOf(objects.get(0).object());
    assertThat(key).startsWith("refcache:1:" + reader.node().description().id() + ":objects1:");
    assertThat(Long.parseLong(redis.cli("ttl", key))).isBetween(86_000L, 86_400L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flushed", "changed", "cut", "huge", "another's", "a list"})
  void aLostOrDamagedValueIsLoadedAndWrittenAgain(String harm) {
    StoredObject object = shared();
    String key = keyOf(object);
    String digest = "return redis.sha1hex(redis.call('get', KEYS[1]))";
    String whole = redis.cli("eval", digest, "1", key);
    switch (harm) {
      case "flushed" -> redis.cli("flushall");
      case "changed" -> redis.cli("setrange", key, "60", "~");
      case "cut" -> redis.cli("set", key, "x");
      case "huge" -> redis.cli("setrange", key, "20000000", "x");
      case "another's" -> redis.cli("copy", keyOf(shared()), key, "replace");
      default ->
          redis.cli("eval", "redis.call('del', KEYS[1]) redis.call('lpush', KEYS[1], 1)", "1", key);
    }
    String outcome =
        Map.of("flushed", "miss", "a list", "unavailable").getOrDefault(harm, "damaged");
    double before = reads(outcome);

    assertThat(reader.node().objects().find(object.id())).contains(object);

    assertThat(reads(outcome)).isEqualTo(before + 1);
    redis.awaitReply(whole, "eval", digest, "1", key);
  }

  @Test
  void aClusterThatLacksAShardStillServesTheOthersValues() {
    try (var cluster = new TestRedisCluster(3);
        var link =
            new RedisLink(
                TestLinks.servers(cluster.settings()),
                UUID.randomUUID(),
                Duration.ofSeconds(2),
                new SimpleMeterRegistry());
        var tier =
            new SharedTier(
                link, () -> new UUID(0, 0), Duration.ofDays(1), new SimpleMeterRegistry())) {
      cluster
          .shards()
          .forEach(shard -> shard.cli("config", "set", "cluster-require-full-coverage", "no"));
      eventually().until(link::isUp);
      cluster.shards().get(0).kill();
      eventually().until(() -> !link.isUp());
      SharedCache.Visit visit = tier.cache("objects", 1).begin();
      List<Hash> names = IntStream.range(0, 300).mapToObj(i -> table(1).object().id()).toList();

      names.forEach(name -> visit.offer(name, 1, () -> new byte[] {1}));

      eventually()
          .untilAsserted(
              () -> {
                int stored =
                    cluster.shards().stream()
                        .skip(1)
                        .mapToInt(shard -> Integer.parseInt(shard.cli("dbsize")))
                        .sum();
                assertThat(stored).isGreaterThan(128);
                assertThat(visit.findAll(names, (name, bytes) -> bytes)).hasSize(stored);
              });
    }
  }

  @Test
  void largeValuesAreReadAFewAtATimeAndChargedMeanwhile() {
    SharedCache.Visit visit = reader.node().sharedTier().cache("sized", 1).begin();
    Map<Hash, Integer> sizes = new HashMap<>();
    for (int size : List.of(1, 8187, 8188, 8189, 300_000, 500_000, 900_000, 1 << 20, 1 << 20)) {
      Hash name = TestNode.newTip();
      sizes.put(name, size);
      visit.offer(name, size, () -> new byte[size]);
      redis.awaitReply(name.toString(), "--scan");
    }
    List<Hash> names = List.copyOf(sizes.keySet());
    var enough = new MemoryBudget(4 << 20);
    var tooSmall = new MemoryBudget(1 << 20);
    BiFunction<Hash, byte[], Integer> decoder =
        (name, bytes) -> {
          assertThat(enough.used() + tooSmall.used()).isGreaterThan(bytes.length);
          return bytes.length;
        };

    eventually()
        .untilAsserted(
            () ->
                new MemoryAccount(enough, () -> false)
                    .run(() -> assertThat(visit.findAll(names, decoder)).isEqualTo(sizes)));
    eventually()
        .untilAsserted(
            () ->
                assertThatThrownBy(
                        () ->
                            new MemoryAccount(tooSmall, () -> false)
                                .run(() -> visit.findAll(names, decoder)))
                    .isInstanceOf(TooLargeException.class));
    assertThat(enough.used() + tooSmall.used()).isZero();
  }

  @Test
  void aFullRedisIsStillRead() {
    StoredObject early = shared();
    double hits = reads("hit");
    double failed = writes("failed");
    redis.cli("config", "set", "maxmemory", "1");
    try {
      EncodedObject late = table(10);
      commit(List.of(late));
      eventually().until(() -> writes("failed") == failed + 1);

      assertThat(reader.node().objects().find(late.object().id())).contains(late.object());
      assertThat(reader.node().objects().find(early.id())).contains(early);
      assertThat(reads("hit")).isEqualTo(hits + 1);
      eventually()
          .until(
              () ->
                  reader.metric("refcache.shared.writes", "cache", "objects", "outcome", "failed")
                      > 0);
    } finally {
      redis.cli("config", "set", "maxmemory", "0");
    }
  }

  @Test
  void aFrozenRedisFailsNoReadAndQueuesOnlySoMuch() {
    StoredObject object = shared();
    double unavailable = reads("unavailable");
    double dropped = writes("dropped");
    EncodedObject large = table(500_000);
    var objects = new SharedObjectStore(stored(), writer.node().sharedTier());
    redis.freeze();
    try {
      IntStream.range(0, 100).forEach(i -> objects.beginWrite().accept(List.of(large)));
      assertThat(writes("dropped")).isGreaterThan(dropped + 30);

      assertThat(reader.node().objects().find(object.id())).contains(object);
      assertThat(reads("unavailable")).isEqualTo(unavailable + 1);
      eventually().until(() -> !writer.node().redis().isUp() && !reader.node().redis().isUp());
    } finally {
      redis.thaw();
    }
  }

  @Test
  void aValueOverTheLimitIsNotKept() {
    double dropped = writes("dropped");
    EncodedObject large = table(WriteBehind.LARGEST_CONTENT_BYTES);

    commit(List.of(large));

    eventually().until(() -> writes("dropped") == dropped + 1);
    assertThat(reader.node().objects().find(large.object().id())).contains(large.object());
  }

  @Test
  void whatACleanupDeletesDuringALoadIsFoundNowhere() {
    StoredObject kept = shared();
    EncodedObject loading = table(10);
    commit(List.of(loading));
    Hash id = loading.object().id();
    redis.awaitReply(id.toString(), "--scan");
    redis.cli("del", keyOf(loading.object()));
    var overtaken =
        new ObjectStore() {
          @Override
          public Map<Hash, StoredObject> findAll(Collection<Hash> ids) {
            var found = stored().findAll(ids);
            database.execute("delete from objs");
            startGeneration();
            return found;
          }
        };

    assertThat(new SharedObjectStore(overtaken, writer.node().sharedTier()).find(id)).isPresent();

    redis.awaitReply(id.toString(), "--scan");
    assertThat(reader.node().objects().findAll(List.of(id, kept.id()))).isEmpty();
    assertThat(writer.node().objects().findAll(List.of(id, kept.id()))).isEmpty();
  }

  @Test
  void aResultIsSharedWithinItsViewAndGenerationAndNeverIfItFollowsARef() {
    var refs = List.of(new RefState("main", RefType.BRANCH, TestNode.newTip()));
    var ofCommits = new ResultKind("a", 1, ResultKind.Source.COMMITS, ResultKind.Cost.SCAN);
    var ofRefs = new ResultKind("b", 1, ResultKind.Source.REFS, ResultKind.Cost.SCAN);
    var key = new ResultKey(ofCommits, refs, null, "", "analysts");
    var tables = List.of(ContentKey.of("a.b", "ü"), ContentKey.of("c"));
    var first = new Computed.Complete<Result>(Answer.ofRead("first".getBytes(UTF_8), tables));
    var own = new Computed.Complete<Result>(Answer.ofRead("own".getBytes(UTF_8), List.of()));
    results(writer).get(new ResultKey(ofRefs, refs, null, "", ""), () -> first);
    results(writer).get(key, () -> first);
    eventually()
        .until(
            () ->
                writer.metric("refcache.shared.writes", "cache", "results", "outcome", "written")
                    > 0);

    assertThat(redis.cli("--scan", "--pattern", "*:results1:*").lines())
        .singleElement()
        .asString()
        .endsWith(key.portableName().toString());
    assertThat(
            ((Answer) ((Computed.Complete<Result>) results(reader).get(key, () -> own)).result())
                .tables())
        .isEqualTo(tables);
    assertThat(results(reader).get(new ResultKey(ofCommits, refs, null, "", "guests"), () -> own))
        .isSameAs(own);
    startGeneration();
    assertThat(results(reader).get(key, () -> own)).isSameAs(own);
  }

  @Test
  void afterARestoreRedisIsLeftAloneUntilTheCachesAreEmptyAndTheGenerationNew() {
    StoredObject lost = shared();
    var events = reader.node().cluster().events();
    UUID before = events.cacheGeneration();
    List<Optional<UUID>> duringFlushes = new CopyOnWriteArrayList<>();
    events.onFlush(() -> duringFlushes.add(Optional.ofNullable(events.cacheGeneration())));
    database.execute("delete from objs");

    events.databaseWentBack();

    assertThat(reader.node().objects().find(lost.id())).isEmpty();
    eventually().until(() -> events.cacheGeneration() != null);
    assertThat(events.cacheGeneration()).isNotEqualTo(before);
    assertThat(duringFlushes).containsExactly(Optional.empty(), Optional.empty());
    startGeneration();
  }

  @Test
  void aRestoreThatNoNodeSawLeavesNothingOfTheLostCommitsInUse() {
    TestDatabase backup = database.copy();
    StoredObject lost = shared();

    try (var restored = new TestNode(backup, redis).awaitRedis();
        var original = new TestNode(database, redis).awaitRedis()) {
      assertThat(restored.node().objects().find(lost.id())).isEmpty();
      assertThat(original.node().cluster().events().cacheGeneration())
          .isEqualTo(reader.node().cluster().events().cacheGeneration());
    }
  }

  private static ResultCache<Result> results(TestNode node) {
    var shared = new SharedResults<>(node.node().sharedTier(), new AnswerCodec());
    return new ResultCache<>(new CacheBudget(1 << 20), shared, new SimpleMeterRegistry());
  }

  private static void startGeneration() {
    new RepositoryRow(writer.node().database()).startCacheGeneration();
    UUID started =
        UUID.fromString(database.query("select cache_generation from repository").get(0));
    for (TestNode node : List.of(writer, reader)) {
      eventually().until(() -> started.equals(node.node().cluster().events().cacheGeneration()));
    }
  }

  private static void commit(List<EncodedObject> objects) {
    var update = RefUpdate.create("b" + UUID.randomUUID(), RefType.BRANCH, TestNode.newTip());
    assertThat(
            writer
                .refs()
                .apply(new Change(List.of(update), objects, Set.of(), List.of(), List.of())))
        .isInstanceOf(ChangeResult.Applied.class);
  }

  /** A new object that the database and Redis have. */
  private static StoredObject shared() {
    EncodedObject encoded = table(100);
    commit(List.of(encoded));
    redis.awaitReply(encoded.object().id().toString(), "--scan");
    return encoded.object();
  }

  private static EncodedObject table(int padding) {
    String id = UUID.randomUUID().toString();
    return ObjectCodec.encodeContent(IcebergTable.of("x".repeat(padding), 1, 0, 0, 0, id));
  }

  private static ObjectStore stored() {
    return new PostgresObjectStore(writer.node().database());
  }

  private static String keyOf(StoredObject object) {
    return redis.cli("--scan", "--pattern", "*:" + object.id());
  }

  private static double objectQueries() {
    return reader.metric("refcache.database.queries", "kind", "objects");
  }

  private static double reads(String outcome) {
    return reader.metric("refcache.shared.reads", "cache", "objects", "outcome", outcome);
  }

  private static double writes(String outcome) {
    return writer.metric("refcache.shared.writes", "cache", "objects", "outcome", outcome);
  }
}
