package io.refcache.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.api.iceberg.Rest;
import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Writes of many tables on one node, with slow storage, while another node keeps committing to one
 * of them.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ManyTablesIT {
  private static final int TABLES = 30;

  @AutoClose private Minio minio;
  @AutoClose private TcpProxy slowStorage;
  @AutoClose private NodeProcess slow;
  @AutoClose private NodeProcess busy;

  @BeforeAll
  void start() {
    minio = new Minio();
    slowStorage = new TcpProxy(minio.port());
    var database = TestDatabase.create();
    slow =
        minio
            .serve(new NodeProcess(database))
            .set(Minio.OPTIONS + "endpoint", "http://" + slowStorage.address());
    busy = minio.serve(new NodeProcess(database));
    NodeProcess.startAll(slow, busy);
    rest(busy, "main").post("/namespaces", Rest.namespace("db")).ok();
    IntStream.range(0, TABLES)
        .forEach(
            table ->
                rest(busy, "main").post("/namespaces/db/tables", Rest.table("t" + table)).ok());
    rest(slow, "main").get("/namespaces/db/tables/t0").ok();
    slowStorage.delay(TcpProxy.Direction.TO_CLIENT, Duration.ofMillis(150));
  }

  @Test
  void aTransactionLandsAndWritesAboutOneFileForEachTable() {
    double written = writes();
    besideCommits(
        () -> rest(slow, "main").post("/transactions/commit", setOnAll("in-transaction")).ok());
    assertAllHave("in-transaction", written);
  }

  @Test
  void soDoesAMerge() {
    busy.api().createBranch("dev", busy.api().head("main")).ok();
    rest(busy, "dev").post("/transactions/commit", setOnAll("on-dev")).ok();
    rest(busy, "main").post("/transactions/commit", setOnAll("on-main")).ok();
    double written = writes();
    besideCommits(
        () ->
            slow.api().merge("main", busy.api().head("main"), "dev", busy.api().head("dev")).ok());
    assertAllHave("on-dev", written);
  }

  private void besideCommits(Runnable write) {
    var running = new AtomicBoolean(true);
    var commits =
        CompletableFuture.supplyAsync(
            () -> {
              int count = 0;
              while (running.get()) {
                rest(busy, "main").post("/namespaces/db/tables/t0", set("count", ++count)).ok();
              }
              return count;
            });
    try {
      write.run();
    } finally {
      running.set(false);
    }
    assertThat(commits.join().toString())
        .isEqualTo(
            rest(slow, "main").get("/namespaces/db/tables/t0").text("/metadata/properties/count"));
  }

  private void assertAllHave(String property, double writtenBefore) {
    assertThat(writes() - writtenBefore).isBetween((double) TABLES, TABLES + 10.0);
    for (int table = 0; table < TABLES; table++) {
      assertThat(
              rest(busy, "main")
                  .get("/namespaces/db/tables/t" + table)
                  .text("/metadata/properties/" + property))
          .isEqualTo("1");
    }
  }

  private double writes() {
    return slow.metric("refcache_storage_calls_seconds_count", "operation=write");
  }

  private static Map<String, Object> setOnAll(String property) {
    return Map.of(
        "table-changes",
        IntStream.range(0, TABLES)
            .mapToObj(
                table -> {
                  Map<String, Object> change = new HashMap<>(set(property, 1));
                  change.put("identifier", Map.of("namespace", List.of("db"), "name", "t" + table));
                  return change;
                })
            .toList());
  }

  private static Map<String, Object> set(String property, int value) {
    return Map.of(
        "requirements",
        List.of(),
        "updates",
        List.of(Map.of("action", "set-properties", "updates", Map.of(property, "" + value))));
  }

  private static TestClient rest(NodeProcess node, String branch) {
    return new TestClient(node.url() + "/iceberg/v1/" + branch);
  }
}
