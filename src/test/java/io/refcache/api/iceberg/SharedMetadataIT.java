package io.refcache.api.iceberg;

import static io.refcache.api.iceberg.Rest.TABLE;
import static io.refcache.api.iceberg.Rest.TABLES;
import static io.refcache.api.iceberg.Rest.namespace;
import static io.refcache.api.iceberg.Rest.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.RedisProcess;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Metadata files that nodes pass to each other through Redis. */
class SharedMetadataIT {
  private final TestDatabase database = TestDatabase.create();
  private final Path warehouse = Reaper.temporaryFolder("warehouse");

  @Test
  void anotherNodeTakesAFileFromRedisAndOnlyAMissingOneFromStorage() {
    try (var redis = new RedisProcess();
        var writer = node(redis);
        var reader = node(redis)) {
      NodeProcess.startAll(writer, reader);
      await()
          .until(
              () -> writer.metric("refcache_redis_up") + reader.metric("refcache_redis_up") == 2);
      TestClient rest = Rest.client(writer, "main");
      rest.post("/namespaces", namespace("db")).ok();
      var shared = rest.post(TABLES, table("t")).ok().json().get("metadata");
      var lost = rest.post(TABLES, table("lost")).ok().json().get("metadata");
      await()
          .until(
              () ->
                  writer.metric("refcache_shared_writes_total", "cache=metadata", "outcome=written")
                      == 2);

      TestClient other = Rest.client(reader, "main");
      assertThat(other.get(TABLE).ok().json().get("metadata")).isEqualTo(shared);
      assertThat(storageReads(reader)).isZero();

      redis.cli("flushall");
      assertThat(other.get(TABLES + "/lost").ok().json().get("metadata")).isEqualTo(lost);
      assertThat(storageReads(reader)).isOne();
    }
  }

  private static double storageReads(NodeProcess node) {
    return node.metric("refcache_storage_calls_seconds_count", "operation=read");
  }

  private NodeProcess node(RedisProcess redis) {
    var node =
        new NodeProcess(database)
            .set("nessie.catalog.default-warehouse", "local")
            .set("nessie.catalog.warehouses.local.location", warehouse);
    redis.settings().forEach(node::set);
    return node.set("quarkus.redis.timeout", "2s");
  }
}
