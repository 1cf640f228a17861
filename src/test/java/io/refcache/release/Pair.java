package io.refcache.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import org.awaitility.core.ConditionFactory;

/** A node of the release and one of the current code, on one database and one warehouse. */
record Pair(TestDatabase database, Path warehouse, NodeProcess released, NodeProcess current)
    implements AutoCloseable {
  /** Neither is started yet. */
  static Pair create() {
    var jar = LatestRelease.jar();
    var database = TestDatabase.create();
    var warehouse = Reaper.temporaryFolder("warehouse");
    return new Pair(
        database, warehouse, node(database, warehouse).jar(jar), node(database, warehouse));
  }

  /** Not yet started, and with the current code. */
  static NodeProcess node(TestDatabase database, Path warehouse) {
    return new NodeProcess(database).set("nessie.catalog.warehouses.lake.location", warehouse);
  }

  /** The limit catches what never happens, not what is slow. */
  static ConditionFactory eventually() {
    return await().pollInSameThread().pollDelay(Duration.ZERO).atMost(Duration.ofSeconds(60));
  }

  List<NodeProcess> nodes() {
    return List.of(released, current);
  }

  /** The release goes first, so that the current code migrates the database under it. */
  void start() {
    nodes().forEach(NodeProcess::start);
    nodes().forEach(NodeProcess::awaitCaching);
  }

  void bothWays(BiConsumer<NodeProcess, NodeProcess> check) {
    check.accept(released, current);
    check.accept(current, released);
  }

  /** Some series appear with their first use, so both nodes must have had the same requests. */
  void assertKeepsMetrics() {
    eventually().untilAsserted(() -> assertThat(series(current)).containsAll(series(released)));
  }

  /** Names with their types, and with their labels. */
  private static List<String> series(NodeProcess node) {
    List<String> series =
        node.management()
            .withHeader("Accept", "text/plain")
            .get("/q/metrics")
            .ok()
            .body()
            .lines()
            .filter(line -> line.matches("(# TYPE )?refcache_.*"))
            .map(line -> line.startsWith("#") ? line : line.substring(0, line.lastIndexOf(' ')))
            .toList();
    assertThat(series).contains("refcache_caching");
    return series;
  }

  @Override
  public void close() {
    nodes().forEach(NodeProcess::close);
  }
}
