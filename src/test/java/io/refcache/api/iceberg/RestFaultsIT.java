package io.refcache.api.iceberg;

import static io.refcache.api.iceberg.Rest.TABLE;
import static io.refcache.api.iceberg.Rest.TABLES;
import static io.refcache.api.iceberg.Rest.append;
import static io.refcache.api.iceberg.Rest.assertError;
import static io.refcache.api.iceberg.Rest.namespace;
import static io.refcache.api.iceberg.Rest.setProperty;
import static io.refcache.api.iceberg.Rest.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What the REST catalog answers when its database or its clouds misbehave. Nothing is cached, so
 * every load reads its file.
 */
class RestFaultsIT {
  private static final String SERVICE = "nessie.catalog.service.";
  private static FakeClouds clouds;
  private static TcpProxy databaseLink;
  private static NodeProcess node;

  @BeforeAll
  static void start() throws IOException {
    clouds = new FakeClouds();
    var database = TestDatabase.create();
    databaseLink = new TcpProxy(database.port());
    node =
        new NodeProcess(database.through(databaseLink.port()))
            .set("refcache.cache.enabled", false)
            .environment("AWS_EC2_METADATA_DISABLED", "true")
            .environment("NO_GCE_CHECK", "true")
            .set("nessie.catalog.default-warehouse", "local")
            .set("nessie.catalog.warehouses.local.location", Reaper.temporaryFolder("warehouse"))
            .set("nessie.catalog.warehouses.gcs.location", "gs://lake/tables")
            .set(SERVICE + "gcs.default-options.host", clouds.url())
            .set(SERVICE + "gcs.buckets.lake.auth-type", "ACCESS_TOKEN")
            .set(SERVICE + "gcs.buckets.lake.oauth2-token", "urn:nessie-secret:quarkus:google")
            .set("google.token", "server-token")
            .set(
                "nessie.catalog.warehouses.adls.location",
                "abfss://lake@account.dfs.core.windows.net/tables")
            .set(SERVICE + "adls.default-options.endpoint", clouds.url() + "/account")
            .set(SERVICE + "adls.file-systems.lake.account", "urn:nessie-secret:quarkus:azure")
            .set("azure.name", "account")
            .set("azure.secret", "c2VydmVyLWtleQ==")
            .set("nessie.catalog.warehouses.s3.location", "s3://lake/tables")
            .set(Minio.OPTIONS + "endpoint", clouds.url())
            .set(Minio.OPTIONS + "path-style-access", true)
            .set(Minio.OPTIONS + "access-key.name", "id")
            .set(Minio.OPTIONS + "access-key.secret", "key")
            .set(Minio.OPTIONS + "client-iam.enabled", true)
            .set(Minio.OPTIONS + "client-iam.assume-role", "arn:aws:iam::1:role/r")
            .start();
    Rest.client(node, "main").post("/namespaces", namespace("db")).ok();
  }

  @AfterAll
  static void stop() {
    node.close();
    databaseLink.close();
    clouds.close();
  }

  @ParameterizedTest
  @CsvSource({
    "gcs, gs://lake/tables/db/, Bearer server-token",
    "adls, abfss://lake@account.dfs.core.windows.net/tables/db/, SharedKey account"
  })
  void aTableIsWrittenAndReadWithTheServersOwnCredentialsWhichNoClientGets(
      String warehouse, String root, String authorization) {
    TestClient rest =
        Rest.client(node, "main%7C" + warehouse)
            .withHeader("X-Iceberg-Access-Delegation", "vended-credentials");
    Reply created = rest.post(TABLES, table(warehouse));
    assertThat(created.status()).as(node::log).isEqualTo(200);
    assertThat(rest.post(TABLES + "/" + warehouse, append(created.json(), 1, "main")).status())
        .as(node::log)
        .isEqualTo(200);

    Reply loaded = rest.get(TABLES + "/" + warehouse).ok();
    assertThat(loaded.text("/metadata/current-snapshot-id")).isEqualTo("1");
    assertThat(loaded.text("/metadata-location")).startsWith(root);
    assertThat(clouds.authorizations).contains(authorization);
    assertThat(loaded.body()).doesNotContain("server-token", "c2VydmVyLWtleQ");

    clouds.files.clear();
    assertError(rest.get(TABLES + "/" + warehouse), 500, "ServiceFailure", "does not exist");
  }

  @Test
  void credentialsAreRenewedBeforeTheyExpire() {
    TestClient rest =
        Rest.client(node, "main%7Cs3")
            .withHeader("X-Iceberg-Access-Delegation", "vended-credentials");
    Reply staged = rest.post(TABLES, table("job", "stage-create", true));
    assertThat(staged.status()).as(node::log).isEqualTo(200);
    var client = new TestClient(node.url() + "/iceberg/");

    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () -> {
              JsonNode renewed =
                  client
                      .get(staged.text("/config/client.refresh-credentials-endpoint"))
                      .ok()
                      .json()
                      .at("/storage-credentials/0/config");
              assertThat(renewed.get("s3.session-token-expires-at-ms").asLong())
                  .isGreaterThan(
                      staged.json().at("/config/s3.session-token-expires-at-ms").asLong());
            });
  }

  @Test
  void aCommitWhoseReplyIsLostIsNeverARefusalAndItsResendSucceeds() {
    TestClient rest = Rest.client(node, "main").withTimeout(Duration.ofMinutes(1));
    var append = append(rest.post(TABLES, table("t")).ok().json(), 1, "main");
    TestClient keyed = rest.withHeader("Idempotency-Key", "once");
    // The database stays away, so the node cannot look up what became of the commit.
    var cut =
        databaseLink
            .cutAfterRequest(request -> request.contains("Update table db.t"))
            .thenRun(databaseLink::refuse);

    Reply first = keyed.post(TABLE, append);
    cut.join();
    if (first.status() != 200) {
      assertError(first, 500, "CommitStateUnknown", "may or may not");
    }
    assertError(keyed.post(TABLE, append), 500, "CommitStateUnknown", "may or may not");
    assertError(rest.post(TABLE, setProperty("never", "sent")), 503, "ServiceUnavailable", "");

    databaseLink.pass();
    await().atMost(Duration.ofSeconds(30)).until(() -> keyed.post(TABLE, append).status() == 200);
    assertThat(rest.get(TABLE).json().at("/metadata/snapshots")).hasSize(1);
  }
}
