package io.refcache.cluster.node;

import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.Measurement;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.cluster.peers.PeerRoutes;
import io.refcache.cluster.redis.TestLinks;
import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefType;
import io.refcache.model.RefUpdate;
import io.refcache.settings.Settings;
import io.refcache.store.RefStore;
import io.refcache.testing.Ports;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestPools;
import io.refcache.testing.TestRedis;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.handler.BodyHandler;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** A node inside the test's JVM, with a real database and a real management port. */
public final class TestNode implements AutoCloseable {
  public static final String PERSIST = "nessie.version.store.persist.";
  private static final Vertx VERTX = Vertx.vertx();

  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final Node node;
  private final HttpServer management;

  /** {@code settings} are names and values in turn. */
  public TestNode(TestDatabase database, String... settings) {
    this(database, Map.of(), settings);
  }

  public TestNode(TestDatabase database, TestRedis redis, String... settings) {
    this(database, redis.settings(), settings);
  }

  private TestNode(TestDatabase database, Map<String, String> redis, String[] settings) {
    Map<String, String> all = new HashMap<>(database.settings());
    all.putAll(redis);
    all.put("quarkus.management.host", "127.0.0.1");
    all.put("quarkus.management.port", Integer.toString(Ports.free()));
    all.put("refcache.lease.term", "1s");
    all.put(PERSIST + "cache-capacity-mb", "16");
    for (int i = 0; i < settings.length; i += 2) {
      all.put(settings[i], settings[i + 1]);
    }
    Settings read = settings(all);
    node =
        Node.start(
            read,
            TestPools.open(read),
            meters,
            Node.Role.SERVER,
            read.redis().enabled() ? TestLinks.servers(all) : null);
    Router router = Router.router(VERTX);
    router.route().order(PeerRoutes.ORDER).handler(BodyHandler.create(false));
    node.cluster().routes().addTo(router);
    management =
        VERTX
            .createHttpServer()
            .requestHandler(router)
            .listen(
                Integer.parseInt(all.get("quarkus.management.port")),
                all.get("quarkus.management.host"))
            .toCompletionStage()
            .toCompletableFuture()
            .join();
  }

  public static Settings settings(Map<String, String> values) {
    return Settings.from(new SmallRyeConfigBuilder().withDefaultValues(values).build());
  }

  /** A tip that no commit has. The ref store does not look at what a tip names. */
  public static Hash newTip() {
    return Hash.digest(UUID.randomUUID().toString().getBytes(StandardCharsets.UTF_8));
  }

  public static Change change(RefUpdate... updates) {
    return new Change(List.of(updates), List.of(), Set.of(), List.of(), List.of());
  }

  public Node node() {
    return node;
  }

  public RefStore refs() {
    return node.refs();
  }

  public TestNode awaitCaching() {
    await()
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(30))
        .until(() -> node.cluster().membership().session().isCaching());
    return this;
  }

  /** Waits until Redis answers and the shared tier knows its generation. */
  public TestNode awaitRedis() {
    TestLinks.eventually()
        .until(() -> node.redis().isUp() && node.cluster().events().cacheGeneration() != null);
    return this;
  }

  /** Moves a branch to a new tip, creating it if need be. */
  public static Ref advance(RefStore refs, String name) {
    RefUpdate update =
        refs.find(name)
            .map(ref -> RefUpdate.move(ref, newTip()))
            .orElseGet(() -> RefUpdate.create(name, RefType.BRANCH, newTip()));
    return ((ChangeResult.Applied) refs.apply(change(update))).refs().get(0);
  }

  public Ref advance(String name) {
    return advance(refs(), name);
  }

  public double metric(String name, String... tags) {
    Measurement first = meters.get(name).tags(tags).meter().measure().iterator().next();
    return first.getValue();
  }

  public double refQueries() {
    return metric("refcache.database.queries", "kind", "refs");
  }

  @Override
  public void close() {
    node.close();
    management.close().toCompletionStage().toCompletableFuture().join();
  }

  /** A node as a command starts it. */
  public static Node tool(Map<String, String> values) {
    Settings settings = settings(values);
    return Node.start(
        settings, TestPools.open(settings), new SimpleMeterRegistry(), Node.Role.TOOL, null);
  }
}
