package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.api.iceberg.Rest;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Iceberg loads beside commits to other tables of their branch, on two nodes. */
@Tag("multi-node")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KeyHoldsIT {
  private static final String TABLES = "/namespaces/db/tables";
  private static final AtomicInteger BRANCHES = new AtomicInteger();

  private final TestDatabase database = TestDatabase.create();
  @AutoClose private final NodeProcess writer = new NodeProcess(database);
  @AutoClose private final NodeProcess reader = new NodeProcess(database);
  private String branch;

  @BeforeAll
  void start() {
    String warehouse = Reaper.temporaryFolder("warehouse").toString();
    for (NodeProcess node : List.of(writer, reader)) {
      node.set("nessie.catalog.warehouses.lake.location", warehouse)
          .set("refcache.audit.interval", "0");
    }
    NodeProcess.startAll(writer, reader);
  }

  @BeforeEach
  void createTables() {
    writer.awaitCaching();
    reader.awaitCaching();
    branch = "b" + BRANCHES.incrementAndGet();
    writer.api().createBranch(branch, TestClient.EMPTY).ok();
    rest(writer).post("/namespaces", Rest.namespace("db")).ok();
    for (String table : List.of("quiet", "a", "b")) {
      rest(writer).post(TABLES, Rest.table(table)).ok();
    }
  }

  @Test
  void loadsOfOtherTablesNeedNoRefFromTheDatabaseWhileACommitIsStuck() throws Exception {
    // Until the peers' channel is open, holds name no keys.
    eventually()
        .untilAsserted(
            () -> {
              List.of(writer, reader).forEach(node -> rest(node).get(TABLES + "/quiet").ok());
              try (Connection lock = database.connect()) {
                lock.setAutoCommit(false);
                lock.createStatement()
                    .execute("select from refs where name = '" + branch + "' for update");
                String value = UUID.randomUUID().toString();
                var commit = CompletableFuture.runAsync(() -> set("a", value));
                try {
                  eventually()
                      .until(
                          () ->
                              !database
                                  .query(
                                      "select pid from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'")
                                  .isEmpty());
                  for (NodeProcess node : List.of(writer, reader)) {
                    double before = refMisses(node);
                    rest(node).get(TABLES + "/quiet").ok();
                    assertThat(rest(node).get(TABLES + "/absent").status()).isEqualTo(404);
                    assertThat(refMisses(node)).isEqualTo(before);

                    assertThat(property(node, "a")).isNotEqualTo(value);
                    assertThat(refMisses(node)).isGreaterThan(before);
                  }
                } finally {
                  lock.rollback();
                  commit.join();
                }
                assertThat(property(reader, "a")).isEqualTo(value);
              }
            });
  }

  @Test
  void eachKindOfChangeShowsAtOnceOnBothNodes() {
    for (int round = 0; round < 5; round++) {
      String value = "v" + round;
      set("a", value);
      assertEverywhere("a", value);

      var changes =
          Stream.of("a", "b")
              .map(
                  table -> {
                    var change = new HashMap<>(Rest.setProperty("p", "both" + value));
                    change.put("identifier", Map.of("namespace", List.of("db"), "name", table));
                    return change;
                  })
              .toList();
      rest(writer).post("/transactions/commit", Map.of("table-changes", changes)).ok();
      assertEverywhere("a", "both" + value);
      assertEverywhere("b", "both" + value);

      rename("b", "c");
      assertEverywhere("b", null);
      assertEverywhere("c", "both" + value);
      rename("c", "b");
      assertEverywhere("c", null);

      String before = writer.api().head(branch);
      String side = branch + "-" + round;
      writer.api().createBranch(side, before).ok();
      Rest.client(writer, side).post(TABLES + "/quiet", Rest.setProperty("p", "merged")).ok();
      writer.api().merge(branch, before, side, writer.api().head(side)).ok();
      assertEverywhere("quiet", "merged");

      writer.api().assign(branch, writer.api().head(branch), before).ok();
      assertEverywhere("quiet", "");
    }
  }

  /** Null for a table that does not exist. */
  private void assertEverywhere(String table, String value) {
    assertThat(List.of(reader, writer))
        .allSatisfy(node -> assertThat(property(node, table)).isEqualTo(value));
  }

  private String property(NodeProcess node, String table) {
    Reply reply = rest(node).get(TABLES + "/" + table);
    return reply.status() == 404 ? null : reply.ok().json().at("/metadata/properties/p").asText();
  }

  private void set(String table, String value) {
    rest(writer).post(TABLES + "/" + table, Rest.setProperty("p", value)).ok();
  }

  private void rename(String from, String to) {
    Function<String, Object> identifier = name -> Map.of("namespace", List.of("db"), "name", name);
    rest(writer)
        .post(
            "/tables/rename",
            Map.of("source", identifier.apply(from), "destination", identifier.apply(to)))
        .ok();
  }

  private TestClient rest(NodeProcess node) {
    return Rest.client(node, branch);
  }

  private static double refMisses(NodeProcess node) {
    return node.metric("refcache_cache_misses_total", "cache=refs");
  }
}
