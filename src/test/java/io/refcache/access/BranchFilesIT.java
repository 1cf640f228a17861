package io.refcache.access;

import static io.refcache.api.iceberg.Rest.setProperty;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.access.StorageClient.Way;
import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers on branches, on MinIO. Refs change on one node, and credentials come from another. */
class BranchFilesIT {
  @AutoClose private static RuledLake lake;
  private static TestClient admin;
  private static int count;

  private String branch;
  private String table;
  private long rows;

  @BeforeAll
  static void start() {
    lake = new RuledLake();
    lake.start(lake.trusting);
    admin = lake.api("admin");
  }

  @BeforeEach
  void makeATableAndABranch() {
    table = "sales.t" + ++count;
    branch = "sales-" + count;
    lake.create("admin", "main", table).ok();
    lake.branch("admin", branch, "main");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "merge",
        "transplant",
        "branch",
        "tag at a hash",
        "assign",
        "merge under another name"
      })
  void newCredentialsDoNotReachFilesThatAnotherRefHasTaken(String way) {
    lake.branch("admin", branch + "-other", "main");
    for (int round = 0; round < 3; round++) {
      StorageClient before = writer();
      String file = before.newFile();
      before.put(file, "audited").ok();
      before.catalog.post(RuledLake.pathOf(table), setProperty("round", "" + round)).ok();
      writer().put(file, "audited").ok();

      take(way, round);

      StorageClient after = writer();
      after.put(file, "changed");
      assertThat(lake.read(file)).hasValue("audited");
      after.put(after.newFile(), "more").ok();
      assertThat(after.catalog.get(RuledLake.pathOf(table) + "/credentials").ok().body())
          .as("a renewal gives the same session")
          .contains(after.loaded.text("/config/s3.access-key-id"));
    }
  }

  private void take(String way, int round) {
    String tip = admin.head(branch);
    String main = admin.head("main");
    String other = branch + "-other";
    switch (way) {
      case "merge" -> lake.api("engineer").merge("main", main, branch, tip).ok();
      case "merge under another name" -> admin.merge("main", main, other, tip).ok();
      case "transplant" ->
          admin
              .post(
                  "/trees/main@" + main + "/history/transplant",
                  Map.of("fromRefName", branch, "hashesToTransplant", List.of(tip)))
              .ok();
      case "branch" -> lake.branch("admin", "release-" + count + round, branch);
      case "assign" -> admin.assign(other, admin.head(other), tip).ok();
      default ->
          admin
              .post(
                  "/trees?type=TAG&name=v" + count + round, Map.of("type", "DETACHED", "hash", tip))
              .ok();
    }
  }

  @Test
  void aBranchThatIsResetOrMadeAnewDoesNotGetItsDirectoryBack() {
    String start = admin.head(branch);
    String file = writer().newFile();
    writer().put(file, "audited").ok();
    writer().catalog.post(RuledLake.pathOf(table), setProperty("a", "b")).ok();
    take("merge", 0);

    admin.assign(branch, admin.head(branch), start).ok();
    writer().put(file, "changed");
    admin.delete(branch, start).ok();
    admin.createBranch(branch, start).ok();
    writer().put(file, "changed");

    assertThat(lake.read(file)).hasValue("audited");
  }

  @Test
  void aClientThatKeepsItsCredentialsWritesOnAfterManyMerges() {
    StorageClient first = writer();
    for (int round = 0; round < 17; round++) {
      String file = writer().newFile();
      first.put(file, "audited").ok();
      first.catalog.post(RuledLake.pathOf(table), setProperty("round", "" + round)).ok();
      take("merge", round);

      writer().put(file, "changed");
      assertThat(lake.read(file)).hasValue("audited");
    }
  }

  @Test
  void aJobKeepsItsDirectoryWhileOnlyOtherTablesAreTaken() {
    take("branch", 0);
    Reply before = writer().loaded;
    lake.create("writer", branch, table + "b").ok();

    take("merge", 0);

    assertThat(writer().loaded.body()).isEqualTo(before.body());
  }

  @Test
  void aCachedLoadWithCredentialsAsksNobody() {
    // The node's housekeeping may come between.
    await()
        .untilAsserted(
            () -> {
              double before = calls();
              assertThat(writer().newFile()).contains("/branch-");
              assertThat(calls()).isEqualTo(before);
            });
  }

  private static double calls() {
    return lake.trusting.metric("refcache_database_queries_total", "kind=refs")
        + lake.trusting.metric("refcache_database_queries_total", "kind=objects")
        + lake.trusting.metric("refcache_database_queries_total", "kind=other")
        + lake.trusting.metric("refcache_storage_calls_seconds_count", "operation=credentials")
        + lake.trusting.metric("refcache_storage_calls_seconds_count", "operation=read");
  }

  @Test
  void aReadersUploadGoesToAPathThatNamesTheMissingPermission() {
    TestClient main = lake.rest("reader", "main");
    var vended = new StorageClient(lake.minio, main, table, Way.CREDENTIALS);
    var signed = new StorageClient(lake.minio, main, table, Way.SIGNATURE);

    assertThat(vended.put(vended.newFile(), "x").body())
        .contains("AccessDenied", "missing-permission-COMMIT_CHANGE_AGAINST_REFERENCE");
    assertThat(signed.put(signed.newFile(), "x").body())
        .contains("Missing permission COMMIT_CHANGE_AGAINST_REFERENCE on reference 'main'");

    JsonNode properties = vended.loaded.json().at("/metadata/properties");
    lake.create("admin", "main", table + "like", "properties", properties).ok();
    assertThat(stored("main", table + "like")).doesNotContain("missing-permission");
  }

  @Test
  void aTablesOwnPathsStayAsTheyWereSet() throws IOException {
    String data = "s3://lake/warehouse/data_" + UUID.randomUUID();
    try (RESTCatalog catalog = catalog(lake.trusting, "writer", branch, "vended-credentials")) {
      var name = TableIdentifier.parse(table + "own");
      var creation =
          catalog
              .buildTable(name, Engine.SCHEMA)
              .withProperty("write.data.path", data)
              .createTransaction();
      append(creation.table());
      creation.commitTransaction();
      append(catalog.loadTable(name));

      assertThat(new Engine(catalog.loadTable(name)).rows())
          .hasSize(2)
          .allSatisfy(row -> assertThat(Engine.fileOf(row)).startsWith(data + "/branch-"));
    }
    assertThat(stored(branch, table + "own"))
        .contains("\"write.data.path\":\"" + data + "\"")
        .doesNotContain("write.metadata.path");
  }

  /** The node that checks its store has the client sign instead. */
  @ParameterizedTest
  @ValueSource(strings = {"trusted", "vended-credentials", "remote-signing"})
  void branchesWriteAndMergeAndAreThenCollected(String way) throws IOException {
    NodeProcess node = way.equals("trusted") ? lake.trusting : lake.node;
    String wish = way.equals("trusted") ? "vended-credentials" : way;
    var name = TableIdentifier.parse(table + "rows");
    try (RESTCatalog ours = catalog(node, "engineer", branch, wish);
        RESTCatalog main = catalog(node, "admin", "main", wish)) {
      var creation = ours.buildTable(name, Engine.SCHEMA).createTransaction();
      append(creation.table());
      creation.commitTransaction();
      take("merge", 0);
      // More than a table may have directories.
      int rounds = way.equals("trusted") ? 9 : 1;
      for (int round = 0; round < rounds; round++) {
        Table job = ours.loadTable(name);
        var engine = new Engine(job);
        var pending = engine.appending(List.of(engine.row(++rows, rows)));
        append(ours.loadTable(name));
        append(main.loadTable(name));
        take("merge", 0);
        pending.commit();
      }
      take("merge", 0);
      assertThat(new Engine(main.loadTable(name)).rows()).hasSize((int) rows);
      assertThat(stored("main", name.toString())).doesNotContain("write.data.path");

      admin
          .at(lake.node.url())
          .post("/api/revert", Map.of("branch", "main", "hash", admin.head("main")))
          .ok();
      Set<String> replaced = new HashSet<>();
      new Engine(main.loadTable(name)).rows().forEach(row -> replaced.add(Engine.fileOf(row)));
      new Engine(main.loadTable(name)).compact();
      if (way.equals("trusted")) {
        admin.delete(branch, admin.head(branch)).ok();
        command("expire-snapshots", "--table=" + name, "--older-than=0s", "--retain-last=1");
        command("gc", "--delete", "--keep=0s", "--grace=0s", "--wait=0s");
        command("gc", "--delete", "--keep=0s", "--grace=0s", "--wait=0s");
        assertThat(replaced)
            .anyMatch(file -> file.contains("/branch-"))
            .allSatisfy(file -> assertThat(lake.read(file)).isEmpty());
      }
      assertThat(new Engine(main.loadTable(name)).rows()).hasSize((int) rows - 1);
    }
  }

  @Test
  void withoutRulesOrARoleASignedUploadStillReachesOnlyItsTable() {
    try (NodeProcess open = lake.minio.serveWithoutRole(new NodeProcess(TestDatabase.create()))) {
      open.set("nessie.catalog.warehouses.lake.location", "s3://lake/open").start();
      TestClient rest = Rest.client(open, "main");
      rest.post("/namespaces", Rest.namespace("db")).ok();
      rest.post("/namespaces/db/tables", Rest.table("own")).ok();
      String foreign =
          rest.post("/namespaces/db/tables", Rest.table("other")).ok().text("/metadata-location");
      var client = new StorageClient(lake.minio, rest, "db.own", Way.SIGNATURE);
      String file = client.newFile();

      client.put(file, "whole").ok();
      client.putInParts(file, "in parts");
      Reply copy =
          client.put(
              file, "", Map.of(), Map.of("x-amz-copy-source", foreign.substring("s3:/".length())));

      assertThat(copy.status()).isEqualTo(403);
      assertThat(client.get(file).ok().body()).isEqualTo("in parts");
    }
  }

  @Test
  void withoutARoleNothingIsSignedUnlessThatIsAskedForAndTheStoreIsSafe() {
    String asked = "nessie.catalog.service.s3.buckets.asked.";
    try (NodeProcess plain = lake.minio.serveWithoutRole(lake.ruled())) {
      plain
          .set("nessie.catalog.warehouses.asked.location", "s3://lake/warehouse/people")
          .set(asked + "name", Minio.BUCKET)
          .set(asked + "path-prefix", "warehouse/people")
          .set(asked + "request-signing-enabled", true)
          .start();
      lake.create("engineer", branch, "people.pay").ok();
      TestClient rest = lake.rest(plain, "engineer", branch);
      var unasked = new StorageClient(lake.minio, rest, table, Way.SIGNATURE);
      var unsafe = new StorageClient(lake.minio, rest, "people.pay", Way.SIGNATURE);

      assertThat(unasked.loaded.ok().body()).doesNotContain("signer");
      assertThat(unasked.put(unasked.newFile(), "x").body()).contains("signs no requests");
      assertThat(plain.log()).contains("'lake' signs no requests");
      assertThat(unsafe.put(unsafe.newFile(), "x").body()).contains("headers that are not signed");
      unsafe.get(unsafe.loaded.text("/metadata-location")).ok();
      plain.stop();
    }
  }

  private StorageClient writer() {
    return new StorageClient(
        lake.minio, lake.rest(lake.trusting, "writer", branch), table, Way.CREDENTIALS);
  }

  private void append(Table to) {
    var engine = new Engine(to);
    engine.append(List.of(engine.row(++rows, rows)));
  }

  private static String stored(String ref, String name) {
    return lake.read(admin.content(ref, name).text("/content/metadataLocation")).orElseThrow();
  }

  private static void command(String... arguments) {
    try (NodeProcess command = lake.newNode().launch(arguments)) {
      assertThat(command.awaitExit()).as(command.log()).isZero();
    }
  }

  private static RESTCatalog catalog(NodeProcess node, String caller, String ref, String wish) {
    return Rest.catalog(
        node.url() + "/iceberg/" + ref,
        "io-impl",
        "org.apache.iceberg.aws.s3.S3FileIO",
        "http-client.type",
        "urlconnection",
        "token",
        lake.token(caller),
        "header.X-Iceberg-Access-Delegation",
        wish);
  }
}
