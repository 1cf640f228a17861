package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.api.iceberg.Rest;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Each read counts once: as a hit, or as a miss with its cause. */
@Tag("multi-node")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MissCausesIT {
  private static final String PERSIST = "nessie.version.store.persist.";
  private static final String TABLES = "/namespaces/db/tables";

  private final TestDatabase database = TestDatabase.create();
  private final String warehouse = Reaper.temporaryFolder("warehouse").toString();
  @AutoClose private final NodeProcess writer = node().start();

  @BeforeAll
  void createNamespace() {
    rest(writer).post("/namespaces", Rest.namespace("db")).ok();
  }

  @Test
  void aLoadMissesAtFirstAndAfterACommitToItsTable() {
    rest(writer).post(TABLES, Rest.table("t")).ok();
    try (var reader = node().start().awaitCaching()) {
      Runnable load = () -> rest(reader).get(TABLES + "/t").ok();

      assertThat(outcome(reader, load)).isEqualTo("first_use");
      assertThat(outcome(reader, load)).isEqualTo("hit");
      rest(writer).post(TABLES + "/t", Rest.setProperty("p", "v")).ok();
      assertThat(outcome(reader, load)).isEqualTo("commit");
      assertThat(
              outcome(
                  reader, () -> new TestClient(reader.url()).get("/api/resolve?revision=abcdef0")))
          .isEqualTo("uncached");
      assertThat(
              outcome(
                  reader, () -> rest(reader).post(TABLES + "/t", Rest.setProperty("p", "w")).ok()))
          .isEmpty();
      assertThat(reader.metric("refcache_request_seconds_count", "route=iceberg_load_table"))
          .isEqualTo(3);

      load.run();
      database.execute("update members set revoked = true");
      eventually().until(() -> outcome(reader, load).equals("no_lease"));
    }
  }

  @Test
  void expiredRefsAndAbsencesAreToldApart() {
    try (var reader = node().set(PERSIST + "reference-cache-ttl", "200ms").start().awaitCaching()) {
      eventually().until(() -> outcome(reader, () -> reader.api().head("main")).equals("ttl"));
      eventually()
          .until(
              () ->
                  outcome(reader, () -> reader.api().get("/trees/absent")).equals("negative_ttl"));
    }
  }

  @Test
  void theStatusAsksForMemoryWhenTheTablesDoNotFit() {
    for (int i = 0; i < 30; i++) {
      rest(writer)
          .post(TABLES, Rest.table("wide" + i, "properties", Map.of("p", "x".repeat(50_000))))
          .ok();
    }
    try (var reader = node().set(PERSIST + "cache-capacity-mb", 1).start().awaitCaching()) {
      for (int i = 0; i < 90; i++) {
        rest(reader).get(TABLES + "/wide" + (i % 30)).ok();
      }

      assertThat(reader.metric("refcache_read_misses_total", "cause=eviction")).isGreaterThan(20);
      JsonNode reads = writer.management().get("/status/cluster.json").ok().json().get("reads");
      assertThat(reads.get("advice").asText()).startsWith("More memory would help");
      assertThat(reads.at("/routes/0/name").asText()).isEqualTo("iceberg_load_table");
      assertThat(reads.at("/routes/0/requests").asInt()).isEqualTo(90);
      assertThat(reads.at("/routes/0/medianMillis").asDouble()).isPositive();
    }
  }

  private NodeProcess node() {
    return new NodeProcess(database)
        .set("nessie.catalog.warehouses.lake.location", warehouse)
        .set("refcache.cache.warm-start", "0");
  }

  private static TestClient rest(NodeProcess node) {
    return Rest.client(node, "main");
  }

  private static String outcome(NodeProcess node, Runnable request) {
    List<String> before = counts(node);
    request.run();
    return counts(node).stream()
        .filter(line -> !before.contains(line))
        .map(line -> line.contains("hits") ? "hit" : line.split("\"", -1)[1])
        .collect(joining(" "));
  }

  private static List<String> counts(NodeProcess node) {
    return node.management()
        .get("/q/metrics")
        .ok()
        .body()
        .lines()
        .filter(line -> line.startsWith("refcache_read_"))
        .toList();
  }
}
