package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.api.iceberg.Rest;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.sql.Connection;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("multi-node")
class WarmStartIT {
  private static final String TABLES = "/namespaces/db/tables";
  private static final int HOT = 20;

  private final TestDatabase database = TestDatabase.create();
  private final String warehouse = Reaper.temporaryFolder("warehouse").toString();
  @AutoClose private final NodeProcess old = node().start();

  @BeforeEach
  void readSomeTables() {
    rest(old).post("/namespaces", Rest.namespace("db")).ok();
    rest(old).post(TABLES, Rest.table("unread")).ok();
    for (int i = 0; i < HOT; i++) {
      rest(old).post(TABLES, Rest.table("t" + i)).ok();
    }
    loadAll(old);
    awaitCounts(HOT);
  }

  @Test
  void aNewNodeIsReadyWithWhatWasReadAndNothingElse() {
    try (var fresh =
        node().set("refcache.cache.warm-start", "1m").set("refcache.lease.term", "10s").start()) {
      assertThat(storageReads(fresh)).isEqualTo(HOT);

      double misses = fresh.metric("refcache_read_misses_total");
      loadAll(fresh);

      assertThat(fresh.metric("refcache_read_misses_total")).isEqualTo(misses);
      rest(old).post(TABLES + "/t0", Rest.setProperty("p", "new")).ok();
      assertThat(rest(fresh).get(TABLES + "/t0").json().at("/metadata/properties/p").asText())
          .isEqualTo("new");
    }
  }

  @Test
  void aNodeWithPeersWaitsUntilItsDeadlineAndALoneOneNotAtAll() throws Exception {
    try (Connection lock = database.connect()) {
      lock.setAutoCommit(false);
      lock.createStatement().execute("lock table usage_counts");
      try (var fresh = node().set("refcache.cache.warm-start", "1s").start()) {
        assertThat(storageReads(fresh)).isZero();
        loadAll(fresh);
        fresh.kill();
      }
      old.kill();
      database.execute("delete from members");
      try (var lone = node().set("refcache.cache.warm-start", "1h").start()) {
        assertThat(storageReads(lone)).isZero();
        lock.rollback();

        eventually().until(() -> storageReads(lone) == HOT);
      }
    }
  }

  @Test
  void aTableThatOnlyNessiesClientsReadClaimsNoDirectory() {
    Rest.point(old.api(), "main", "theirs", warehouse + "/theirs/metadata/1.metadata.json");
    old.api().content("main", "db.theirs").ok();
    awaitCounts(HOT + 1);

    try (var fresh = node().set("refcache.cache.warm-start", "1m").start()) {
      assertThat(storageReads(fresh)).isEqualTo(HOT);
      assertThat(fresh.log()).contains("21 tables; 0 loads failed");
    }
  }

  private void awaitCounts(int tables) {
    eventually()
        .until(
            () ->
                database
                        .query(
                            "select distinct name from usage_counts where kind = 'TABLE' and reads > 0")
                        .size()
                    == tables);
  }

  private NodeProcess node() {
    return new NodeProcess(database).set("nessie.catalog.warehouses.lake.location", warehouse);
  }

  private static void loadAll(NodeProcess node) {
    IntStream.range(0, HOT).forEach(i -> rest(node).get(TABLES + "/t" + i).ok());
  }

  private static double storageReads(
      NodeProcess node) { // Nothing of the catalog exists before its first use.
    rest(node).get("/namespaces").ok();
    return node.metric("refcache_storage_calls_seconds_count", "operation=read");
  }

  private static TestClient rest(NodeProcess node) {
    return Rest.client(node, "main");
  }
}
