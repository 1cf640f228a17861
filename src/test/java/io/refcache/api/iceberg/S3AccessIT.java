package io.refcache.api.iceberg;

import static io.refcache.api.iceberg.Rest.SCHEMA;
import static io.refcache.api.iceberg.Rest.TABLE;
import static io.refcache.api.iceberg.Rest.TABLES;
import static io.refcache.api.iceberg.Rest.append;
import static io.refcache.api.iceberg.Rest.assertError;
import static io.refcache.api.iceberg.Rest.catalog;
import static io.refcache.api.iceberg.Rest.files;
import static io.refcache.api.iceberg.Rest.namespace;
import static io.refcache.api.iceberg.Rest.point;
import static io.refcache.api.iceberg.Rest.setProperty;
import static io.refcache.api.iceberg.Rest.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestIssuer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Sign-in, rules and storage access, on a real MinIO. Alice owns db.t, and Mallory her own branch
 * and db.m*.
 */
class S3AccessIT {
  private static final String RULE = "nessie.server.authorization.rules.";
  private static final String DELEGATION = "X-Iceberg-Access-Delegation";
  private static final String PLAIN = "nessie.catalog.service.s3.buckets.lake.";
  @AutoClose private static Minio minio;
  @AutoClose private static TestIssuer issuer;
  @AutoClose private static TcpProxy storageLink;
  @AutoClose private static NodeProcess node;
  private static String location;
  private static String file;

  @BeforeAll
  static void start() {
    minio = new Minio();
    issuer = new TestIssuer();
    storageLink = new TcpProxy(minio.port());
    node =
        minio
            .serve(issuer.protect(new NodeProcess(TestDatabase.create())))
            .set(Minio.OPTIONS + "endpoint", "http://" + storageLink.address())
            .set("nessie.catalog.warehouses.local.location", Reaper.temporaryFolder("warehouse"))
            .set(Minio.OPTIONS + "store-checks-enabled", false)
            .set("nessie.catalog.warehouses.absent.location", "s3://absent/tables")
            .set("nessie.catalog.warehouses.plain.location", "s3://lake/plain")
            .set(PLAIN + "path-prefix", "plain")
            .set(PLAIN + "client-iam.enabled", false)
            .set("refcache.storage.timeout", "PT5S")
            .set("refcache.limits.worker-threads", 8)
            .set("nessie.server.authorization.enabled", true)
            .set(RULE + "admin", "role == 'admin'")
            .set(RULE + "register", "role == 'admin' && op == 'REGISTER_TABLE'")
            .set(RULE + "view", "op == 'VIEW_REFERENCE'")
            .set(RULE + "alice", "role == 'alice'")
            .set(
                RULE + "reader",
                "role == 'reader' && op.startsWith('READ_') && api.apiName == 'Iceberg'")
            .set(
                RULE + "mallory",
                "role == 'mallory' && ref == 'scratch' && (path == '' || path.startsWith('db.m'))")
            .start();
    rest("alice", "main").post("/namespaces", namespace("db")).ok();
    Reply created = rest("alice", "main").post(TABLES, table("t")).ok();
    location = created.text("/metadata/location");
    file = created.text("/metadata-location");
    api("admin").createBranch("scratch", api("admin").head("main")).ok();
  }

  @ParameterizedTest
  @ValueSource(strings = {"vended-credentials", "remote-signing"})
  void javasClientStagesWritesAndReadsWithNoKeysOfItsOwnAndCannotDelete(String delegation)
      throws IOException {
    try (var rest =
        catalog(
            node.url() + "/iceberg",
            "io-impl",
            "org.apache.iceberg.aws.s3.S3FileIO",
            "http-client.type",
            "urlconnection",
            "token",
            issuer.token("alice"),
            "header." + DELEGATION,
            delegation)) {
      var name = TableIdentifier.of("db", "by " + delegation);
      var creation = rest.buildTable(name, SCHEMA).createTransaction();
      append(creation.table());
      creation.commitTransaction();
      Table table = rest.loadTable(name);
      append(table);

      assertThat(files(rest.loadTable(name))).isEqualTo(2);
      // The client is told not to ask.
      table.io().deleteFile(table.currentSnapshot().manifestListLocation());
      assertThat(files(rest.loadTable(name))).isEqualTo(2);
    }
    assertThat(
            api("admin")
                .get("/trees/main/history?max-records=1")
                .text("/logEntries/0/commitMeta/committer"))
        .isEqualTo("alice");
  }

  @Test
  void vendedCredentialsReachOneDirectoryAndWriteOnlyForAWriter() {
    Reply loaded = vending("alice", "main").get(TABLE).ok();
    try (S3Client writer = s3(loaded.json().get("config"));
        S3Client reader =
            s3(
                vending("reader", "main")
                    .get(TABLE + "/credentials")
                    .ok()
                    .json()
                    .at("/storage-credentials/0/config"));
        S3Client atHash =
            s3(
                vending("alice", "main@" + api("admin").head("main"))
                    .get(TABLE)
                    .ok()
                    .json()
                    .get("config"))) {
      put(writer, location + "/data/one");
      assertThat(
              reader
                  .listObjectsV2(list -> list.bucket(Minio.BUCKET).prefix(key(location) + "/data/"))
                  .contents())
          .hasSize(1);
      assertThat(
              reader
                  .getObjectAsBytes(get -> get.bucket(Minio.BUCKET).key(key(file)))
                  .asUtf8String())
          .contains("table-uuid");

      assertDenied(() -> put(writer, location + "2/data/one"));
      assertDenied(
          () -> writer.listObjectsV2(list -> list.bucket(Minio.BUCKET).prefix(key(location))));
      assertDenied(() -> put(reader, location + "/data/two"));
      assertDenied(() -> put(atHash, location + "/data/two"));
    }
    assertThat(loaded.header("Cache-Control")).hasValue("no-store");
    assertThat(loaded.text("/config/s3.endpoint")).isEqualTo(minio.url() + "/");
    assertThat(loaded.body() + node.log()).doesNotContain(Minio.SECRET);
    assertThat(loaded.body()).doesNotContain(storageLink.address());
    assertThat(node.log()).doesNotContain(loaded.text("/config/s3.secret-access-key"));
  }

  @Test
  void aNotModifiedNeedsTheSameCredentialsAndThePermission() {
    String tag = vending("alice", "main").get(TABLE).ok().header("ETag").orElseThrow();

    assertThat(vending("alice", "main").withHeader("If-None-Match", tag).get(TABLE).status())
        .isEqualTo(304);
    vending("reader", "main").withHeader("If-None-Match", tag).get(TABLE).ok();
    assertError(
        vending("mallory", "main").withHeader("If-None-Match", "*").get(TABLE),
        403,
        "Forbidden",
        "READ_ENTITY_VALUE");
    assertThat(rest("reader", "main").get(TABLE).ok().body()).doesNotContain("access-key");
  }

  @Test
  void aWildcardInALocationStandsForItself() {
    Reply staged =
        vending("mallory", "scratch")
            .post(
                TABLES,
                table(
                    "mstar",
                    "location",
                    "s3://lake/warehouse/db/*_" + location.substring(location.length() - 36),
                    "stage-create",
                    true))
            .ok();

    try (S3Client s3 = s3(staged.json().get("config"))) {
      assertDenied(() -> s3.getObjectAsBytes(get -> get.bucket(Minio.BUCKET).key(key(file))));
    }
  }

  @Test
  void pointingAtAnotherTablesFilesGivesNeitherMetadataNorCredentials() {
    TestClient mallory = vending("mallory", "scratch");
    point(api("admin"), "scratch", "mirror", file);

    assertError(mallory.get(TABLES + "/mirror"), 403, "Forbidden", "another table");
    assertError(mallory.get(TABLES + "/mirror/credentials"), 403, "Forbidden", "another table");
    assertError(
        mallory.post(TABLES + "/mirror", setProperty("a", "b")), 403, "Forbidden", "another table");
    assertError(
        mallory.post("/namespaces/db/register", Map.of("name", "mine", "metadata-location", file)),
        403,
        "Forbidden",
        "REGISTER_TABLE");
    assertError(
        mallory.post(
            TABLES,
            table("mine", "location", location.replace("s3:", "s3a:"), "stage-create", true)),
        403,
        "Forbidden",
        "overlaps");
    assertError(
        mallory.post(
            "/tables/rename",
            Map.of(
                "source",
                Map.of("namespace", List.of("db"), "name", "t"),
                "destination",
                Map.of("namespace", List.of("db"), "name", "mine"))),
        403,
        "Forbidden",
        "");
    assertThat(mallory.get(TABLES).ok().json().findValuesAsText("name"))
        .contains("mirror")
        .doesNotContain("t");
    rest("alice", "main").get(TABLE).ok();
  }

  @Test
  void aFileOfOnesOwnThatNamesAnotherDirectoryGivesNoAccessToIt() {
    Reply own = vending("mallory", "scratch").post(TABLES, table("mask")).ok();
    String planted = own.text("/metadata/properties/write.metadata.path") + "/a.metadata.json";
    try (S3Client s3 = s3(own.json().get("config"))) {
      s3.putObject(
          put -> put.bucket(Minio.BUCKET).key(key(planted)),
          RequestBody.fromString(
              ((ObjectNode) own.json().get("metadata")).put("location", location).toString()));
    }
    assertThatThrownBy(() -> point(api("mallory"), "scratch", "mask", planted))
        .hasMessageContaining("overlaps");
    point(api("admin"), "scratch", "mask", planted);

    try (S3Client s3 =
        s3(vending("mallory", "scratch").get(TABLES + "/mask").ok().json().get("config"))) {
      assertDenied(() -> s3.getObjectAsBytes(get -> get.bucket(Minio.BUCKET).key(key(file))));
    }
    assertError(
        vending("mallory", "scratch").post(TABLES + "/mask", setProperty("a", "b")),
        403,
        "Forbidden",
        "not in the table's directories");
  }

  @Test
  void aTableFromApiV2LoadsAndCannotBeTakenByWhoeverAsksFirst() {
    String quiet = legacyTable("quiet");
    String wanted = legacyTable("wanted");
    TestClient mallory = vending("mallory", "scratch");

    assertError(
        mallory.post(
            TABLES,
            table(
                "mine",
                "location",
                "s3://lake/warehouse/old/quiet/data_" + UUID.randomUUID(),
                "stage-create",
                true)),
        403,
        "Forbidden",
        "overlaps");
    assertThat(rest("reader", "main").get(TABLES + "/quiet").ok().text("/metadata-location"))
        .isEqualTo(quiet);

    point(api("admin"), "scratch", "mfirst", wanted);
    assertError(mallory.get(TABLES + "/mfirst"), 403, "Forbidden", "another table");
    assertError(rest("alice", "main").get(TABLES + "/wanted"), 403, "Forbidden", "REGISTER_TABLE");
    rest("admin", "main")
        .post(
            "/namespaces/db/register",
            Map.of("name", "wanted", "metadata-location", wanted, "overwrite", true))
        .ok();
    rest("alice", "main").get(TABLES + "/wanted").ok();
    assertError(mallory.get(TABLES + "/mfirst"), 403, "Forbidden", "another table");
  }

  @Test
  void theSignerServesOnlyThoseWhoMayUseTheTable() {
    var upload =
        Map.of(
            "method",
            "PUT",
            "region",
            "us-east-1",
            "uri",
            minio.url() + "/lake/" + key(location) + "/data/x",
            "headers",
            Map.of());

    rest("alice", "main").post(TABLE + "/sign", upload).ok();
    assertError(
        rest("reader", "main").post(TABLE + "/sign", upload), 403, "Forbidden", "read-only");
    assertError(
        rest("mallory", "scratch").post(TABLE + "/sign", upload),
        403,
        "Forbidden",
        "READ_ENTITY_VALUE");
    assertError(
        rest("mallory", "scratch").post(TABLES + "/missing/sign", upload),
        404,
        "NoSuchTable",
        "missing");
  }

  @Test
  void aDirectoryWithFilesInItIsNobodysToTakeAndABroadRuleGrantsNoRegister() {
    try (S3Client s3 = minio.root()) {
      put(s3, "s3://lake/warehouse/loose/data.parquet");
    }

    assertError(
        rest("alice", "main").post(TABLES, table("loose", "location", "s3://lake/warehouse/loose")),
        403,
        "Forbidden",
        "files that are there");
    assertError(
        rest("alice", "main")
            .post("/namespaces/db/register", Map.of("name", "again", "metadata-location", file)),
        403,
        "Forbidden",
        "REGISTER_TABLE");
  }

  @Test
  void anUploadWithATrailerIsSignedAsPythonSendsItOverTls()
      throws IOException, InterruptedException {
    String url =
        minio.url() + "/lake/" + key(location) + "/zone=a%252Fb/trailed".replace("=", "%3D");
    var headers =
        Map.of(
            "X-Amz-Trailer",
            List.of("x-amz-checksum-crc32"),
            "X-Amz-Decoded-Content-Length",
            List.of("1"));
    Reply signed =
        rest("alice", "main")
            .post(
                TABLE + "/sign",
                Map.of("method", "PUT", "region", "us-east-1", "uri", url, "headers", headers))
            .ok();

    var upload =
        HttpRequest.newBuilder(URI.create(url))
            .version(HttpClient.Version.HTTP_1_1)
            .header("Content-Encoding", "aws-chunked")
            .PUT(
                HttpRequest.BodyPublishers.ofString(
                    "1\r\nx\r\n0\r\nx-amz-checksum-crc32:jNwWgw==\r\n\r\n"));
    signed
        .json()
        .get("headers")
        .forEachEntry(
            (name, values) -> {
              if (!name.equals("Host")) {
                upload.header(name, values.get(0).asText());
              }
            });
    var response =
        HttpClient.newHttpClient().send(upload.build(), HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
  }

  @Test
  void aLastingRefusalOfTheStoreIsNamedAndNotToBeRepeated() {
    Reply refused = rest("alice", "main%7Cabsent").post(TABLES, table("nowhere"));

    assertError(refused, 424, "StorageRefused", "NoSuchBucket");
    assertThat(refused.header("Retry-After")).isEmpty();
  }

  @Test
  void aNamespaceKeepsTheWarehouseThatItWasCreatedIn() {
    rest("alice", "main%7Cplain").post("/namespaces", namespace("fin")).ok();

    assertThat(
            rest("alice", "main")
                .post("/namespaces/fin/tables", table("t"))
                .text("/metadata/location"))
        .startsWith("s3://lake/plain/fin/t_");
  }

  @Test
  void eachClientGetsTheSettingsThatItCanUse() {
    rest("alice", "main%7Cplain").post(TABLES, table("plain")).ok();
    String plain = TABLES + "/plain";

    assertThat(vending("alice", "main%7Cplain").get(plain).ok().json().get("config"))
        .as("for DuckDB, which gets no credentials there")
        .isEmpty();
    assertThat(rest("alice", "main%7Cplain").get(plain).ok().body())
        .as("a role signs without vending")
        .contains("signer.endpoint", "\"s3.delete-enabled\":\"false\"");
    assertThat(rest("alice", "main").withHeader("User-Agent", "iceberg-rs/0.9.0").get(TABLE).body())
        .contains("s3.session-token")
        .doesNotContain("signer");
  }

  @Test
  void refusalsHaveIcebergsErrorBody() {
    assertError(Rest.client(node, "main").get(TABLE), 401, "NotAuthorized", "token");
    assertError(
        rest("reader", "main").post(TABLE, setProperty("a", "b")),
        403,
        "Forbidden",
        "COMMIT_CHANGE_AGAINST_REFERENCE");
    assertThat(api("reader").content("main", "db.t").status())
        .as("the rule names the protocol")
        .isEqualTo(403);
  }

  @Test
  @Tag("long")
  void deadStorageCostsOnlyTheRequestsThatNeedIt() {
    TestClient alice = rest("alice", "main").withTimeout(Duration.ofMinutes(1));
    alice.get(TABLE).ok();
    String tip = api("admin").head("main");
    var calls = new Semaphore(0);
    storageLink.observeRequests(request -> calls.release());
    storageLink.pause(TcpProxy.Direction.TO_CLIENT);
    try {
      var stuck =
          IntStream.range(0, 10)
              .mapToObj(
                  i ->
                      CompletableFuture.supplyAsync(
                          () -> alice.post(TABLES, table("stuck" + i)),
                          task -> new Thread(task).start()))
              .toList();
      await().atMost(Duration.ofSeconds(30)).until(() -> calls.availablePermits() >= 4);

      alice.get(TABLE).ok();
      alice.get(TABLES).ok();
      rest("alice", "main%7Clocal").post(TABLES, table("elsewhere")).ok();
      api("alice").commitTable("main", tip, "plain").ok();
      assertThat(stuck).as("while some still wait").anyMatch(each -> !each.isDone());
      assertThat(stuck).allSatisfy(each -> assertThat(each.join().status()).isIn(429, 503));
    } finally {
      storageLink.pass();
    }
    assertThat(alice.get(TABLES).body()).doesNotContain("stuck");
    alice.post(TABLES, table("stuck0")).ok();
  }

  private static String legacyTable(String name) {
    String directory = "s3://lake/warehouse/old/" + name;
    String metadata = directory + "/metadata/00000-" + UUID.randomUUID() + ".metadata.json";
    try (S3Client s3 = minio.root()) {
      s3.putObject(
          put -> put.bucket(Minio.BUCKET).key(key(metadata)),
          RequestBody.fromString(
              TableMetadataParser.toJson(
                  TableMetadata.newTableMetadata(
                      SCHEMA, PartitionSpec.unpartitioned(), directory, Map.of()))));
    }
    point(api("alice"), "main", name, metadata);
    return metadata;
  }

  private static TestClient api(String user) {
    return node.api().withHeader("Authorization", "Bearer " + issuer.token(user));
  }

  private static TestClient rest(String user, String prefix) {
    return Rest.client(node, prefix).withHeader("Authorization", "Bearer " + issuer.token(user));
  }

  private static TestClient vending(String user, String prefix) {
    return rest(user, prefix).withHeader(DELEGATION, "vended-credentials");
  }

  private static S3Client s3(JsonNode config) {
    return minio.client(
        AwsSessionCredentials.create(
            config.get("s3.access-key-id").asText(),
            config.get("s3.secret-access-key").asText(),
            config.get("s3.session-token").asText()));
  }

  private static String key(String url) {
    return url.substring("s3://lake/".length());
  }

  private static void put(S3Client s3, String url) {
    s3.putObject(put -> put.bucket(Minio.BUCKET).key(key(url)), RequestBody.fromString("x"));
  }

  private static void assertDenied(Runnable call) {
    assertThatThrownBy(call::run).hasMessageContaining("Access Denied");
  }
}
