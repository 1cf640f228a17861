package io.refcache.cluster.cache;

import static io.refcache.cluster.node.TestNode.PERSIST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.github.benmanes.caffeine.cache.Ticker;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.cluster.coherence.Membership;
import io.refcache.cluster.node.TestNode;
import io.refcache.model.Change;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.model.RefType;
import io.refcache.model.RefUpdate;
import io.refcache.model.UnavailableException;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.settings.CacheSettings;
import io.refcache.store.RefStore;
import io.refcache.store.postgres.refs.PostgresRefReader;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestDatabase;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.projectnessie.model.Namespace;

class RefCacheTest {
  private static final CacheSettings SETTINGS =
      new CacheSettings(
          1 << 20,
          Duration.ofSeconds(10),
          Duration.ofSeconds(2),
          Duration.ZERO,
          Duration.ZERO,
          Duration.ZERO);

  private static TestDatabase database;
  private static TestNode a;
  private static TestNode b;

  private final CompletableFuture<Void> resume = new CompletableFuture<>();
  private final AtomicInteger loads = new AtomicInteger();

  @BeforeAll
  static void start() {
    database = TestDatabase.create();
    a = new TestNode(database, "refcache.lease.term", "2s");
    b = new TestNode(database, "refcache.lease.term", "2s", PERSIST + "cache-capacity-mb", "1");
  }

  @BeforeEach
  void awaitCaching() {
    a.awaitCaching();
    b.awaitCaching();
  }

  @AfterAll
  static void stop() {
    a.close();
    b.close();
  }

  @Test
  void aHitAndANegativeHitMakeNoQuery() {
    Ref tip = a.advance("hit");
    await()
        .until(() -> b.refs().find("hit").isPresent() && b.node().refCache().peek("hit") != null);
    b.refs().find("no-hit");
    double queries = b.refQueries();
    double negativeHits = b.metric("refcache.cache.negative.hits");

    assertThat(b.refs().find("hit")).contains(tip);
    assertThat(b.refs().find("no-hit")).isEmpty();
    assertThat(b.refQueries()).isEqualTo(queries);
    assertThat(b.metric("refcache.cache.negative.hits")).isEqualTo(negativeHits + 1);
  }

  @Test
  void aWriterKnowsItsOwnTip() {
    Ref tip = a.advance("own");

    assertThat(a.node().refCache().peek("own")).isEqualTo(new RefLookup.Found(tip));
  }

  @Test
  void aReleaseBringsTheTipAndItsObjectsToANodeThatReadsTheRef() {

    a.advance("pushed");
    // The first holds go as requests, while the channel is being opened.
    await()
        .until(
            () -> {
              b.refs().find("pushed");
              Ref tip = a.advance("pushed");
              await().until(() -> membership().session().guard().holdCount() == 0);
              return new RefLookup.Found(tip).equals(b.node().refCache().peek("pushed"));
            });
    double objectQueries = b.metric("refcache.database.queries", "kind", "objects");

    // More in all than may be under way at once.
    for (int i = 0; i < 50; i++) {
      var table =
          ObjectCodec.encodeContent(Namespace.of(Map.of("text", "x".repeat(30_000)), "pushed" + i));
      var move = RefUpdate.move(a.refs().find("pushed").orElseThrow(), table.object().id());
      // Its small cache would refuse some.
      b.node().cacheBudget().flush();
      a.refs().apply(new Change(List.of(move), List.of(table), Set.of(), List.of(), List.of()));

      await().until(() -> b.node().refCache().peek("pushed") != null);
      assertThat(b.node().objects().find(table.object().id())).contains(table.object());
    }
    assertThat(b.metric("refcache.database.queries", "kind", "objects")).isEqualTo(objectQueries);

    Ref unread = a.advance("unread");
    await().until(() -> membership().session().guard().holdCount() == 0);
    assertThat(b.node().refCache().peek(unread.name())).isNull();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLoadThatBeganBeforeACommitIsNeitherCachedNorShared(boolean existed) throws Exception {
    String name = "race-" + existed;
    Optional<Ref> old = existed ? Optional.of(a.advance(name)) : Optional.empty();
    await().until(() -> membership().session().guard().holdCount() == 0);
    RefStore slow = pausingAfterEachQuery();
    var early = read(slow, name);
    await().until(() -> loads.get() == 1);

    Ref tip = a.advance(name);
    var late = read(slow, name);
    resume.complete(null);

    assertThat(early.get()).isEqualTo(old);
    assertThat(late.get()).contains(tip);
    assertThat(b.refs().find(name)).contains(tip);
  }

  @Test
  void aLoadThatBeganBeforeAFlushIsNotCached() throws Exception {
    var early = read(pausingAfterEachQuery(), "by-hand");
    await().until(() -> loads.get() == 1);
    database.execute("insert into refs (name, type, tip) values ('by-hand', 'TAG', '\\x00')");

    a.node().cluster().flushAll();
    resume.complete(null);

    assertThat(early.get()).isEmpty();
    assertThat(b.refs().find("by-hand")).isPresent();
  }

  @Test
  void concurrentMissesMakeOneQuery() throws Exception {
    RefStore slow = pausingAfterEachQuery();
    var reads = new ArrayList<>(List.of(read(slow, "crowd")));
    await().until(() -> loads.get() == 1);
    for (int i = 0; i < 16; i++) {
      reads.add(read(slow, "crowd"));
    }
    resume.complete(null);

    for (var read : reads) {
      assertThat(read.get()).isEmpty();
    }
    assertThat(loads).hasValue(1);
  }

  @Test
  void aDatabaseErrorIsNotCachedAsAbsence() {
    resume.completeExceptionally(new UnavailableException("down", null));

    assertThatThrownBy(() -> pausingAfterEachQuery().find("failing")).hasMessageContaining("down");
    assertThat(b.node().refCache().peek("failing")).isNull();
  }

  @Test
  void theSetOfRefsHasANewTokenAfterAnyChange() {
    Object before = await().until(b.node().refCache()::refSetToken, token -> token != null);

    a.advance("any");

    assertThat(b.node().refCache().refSetToken()).isNotSameAs(before);
  }

  @Test
  void aFloodOfMissingNamesPushesOutNoLiveRef() {
    var entries = tables(Ticker.systemTicker()).newEntries();
    var live = new RefLookup.Found(new Ref("live", RefType.BRANCH, Hash.EMPTY, 1));
    entries.put("live", live);

    for (int i = 0; i < 100_000; i++) {
      entries.put("missing-" + i, new RefLookup.Missing());
    }

    assertThat(entries.get("live")).isEqualTo(live);
    assertThat(((CaffeineRefEntries) entries).bytes())
        .isLessThan(SETTINGS.capacityBytes() / 50 + 500);
  }

  @Test
  void eachTtlCountsFromTheLoadHoweverOftenTheEntryIsRead() {
    var now = new AtomicLong();
    var entries = tables(now::get).newEntries();
    entries.put("live", new RefLookup.Found(new Ref("live", RefType.BRANCH, Hash.EMPTY, 1)));
    entries.put("missing", new RefLookup.Missing());

    for (int second = 0; second < 12; second++) {
      now.set(Duration.ofSeconds(second).toNanos());
      assertThat(entries.get("live") != null).isEqualTo(second < 10);
      assertThat(entries.get("missing") != null).isEqualTo(second < 2);
    }
  }

  @Test
  void aLastKnownTipOutlastsARejoinAndAgesOnlyWhileTheDatabaseIsAway() {
    var own = TestDatabase.create();
    try (var link = new TcpProxy(own.port());
        var node =
            new TestNode(own.through(link.port()), "refcache.refs.stale-if-error", "3s")
                .awaitCaching()) {
      Ref tip = node.advance("idle");
      RefCache cache = node.node().refCache();

      own.execute("update members set revoked = true");
      await()
          .until(() -> node.node().cluster().membership().session().entries().get("idle") == null);

      await()
          .during(Duration.ofSeconds(4))
          .until(() -> cache.lastKnown("idle").equals(Optional.of(tip)));
      link.refuse();
      await().until(() -> cache.lastKnown("idle").isEmpty());
    }
  }

  @Test
  void aRestoreEmptiesTheCachesOfAllNodes() {
    a.advance("restored");
    var flushes = new AtomicInteger();
    b.node().refCache().onDrop(name -> {}, flushes::incrementAndGet);
    var generation = b.node().cluster().events().cacheGeneration();

    database.execute("update members set counter = -1 where node = '" + nodeOf(a) + "'");

    await().until(() -> !generation.equals(b.node().cluster().events().cacheGeneration()));
    await().until(() -> flushes.get() > 0);
    a.awaitCaching();
  }

  private static Object nodeOf(TestNode node) {
    return node.node().cluster().membership().node();
  }

  private static Membership membership() {
    return b.node().cluster().membership();
  }

  private static RefCacheFactory tables(Ticker ticker) {
    return new RefCacheFactory(
        SETTINGS,
        new CacheBudget(SETTINGS.capacityBytes()),
        ticker,
        new CacheMetrics(new SimpleMeterRegistry(), "refs"));
  }

  /** Reads into B's cache, but each load waits for {@code resume} once it has its answer. */
  private RefStore pausingAfterEachQuery() {
    var reader = new PostgresRefReader(b.node().database());
    var pausing =
        (RefStore)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {RefStore.class},
                (proxy, method, arguments) -> {
                  Optional<Ref> ref = reader.find((String) arguments[0]);
                  loads.incrementAndGet();
                  resume.join();
                  return ref;
                });
    var meters = new SimpleMeterRegistry();
    return new CachingRefStore(
        pausing,
        membership(),
        b.node().cluster().events(),
        tables(Ticker.systemTicker()),
        null,
        meters);
  }

  /** Returns once the read is under way or over. */
  private static FutureTask<Optional<Ref>> read(RefStore store, String name) {
    var read = new FutureTask<>(() -> store.find(name));
    var thread = new Thread(read);
    thread.start();
    await()
        .pollInterval(Duration.ofMillis(2))
        .until(() -> read.isDone() || thread.getState() == Thread.State.WAITING);
    return read;
  }
}
