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
import static io.refcache.api.iceberg.Rest.updates;
import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The REST catalog on two nodes and a local warehouse. Each test has a branch of its own. */
@Tag("multi-node")
class RestCatalogIT {
  private static final TableIdentifier T = TableIdentifier.of("db", "t");
  private static final Path WAREHOUSE = Reaper.temporaryFolder("warehouse");
  private static final Path SECOND = Reaper.temporaryFolder("second");
  private static TestDatabase database;
  private static NodeProcess a;
  private static NodeProcess b;

  private final String branch = "b" + UUID.randomUUID();
  private TestClient onA;
  private TestClient onB;

  @BeforeAll
  static void start() {
    database = TestDatabase.create();
    a = node();
    b = node();
    NodeProcess.startAll(a, b);
    a.awaitCaching();
    b.awaitCaching();
  }

  @AfterAll
  static void stop() {
    a.close();
    b.close();
  }

  @BeforeEach
  void branch() {
    a.api().createBranch(branch, TestClient.EMPTY).ok();
    onA = Rest.client(a, branch);
    onB = Rest.client(b, branch);
    onA.post("/namespaces", namespace("db")).ok();
  }

  @Test
  void aLoadIsNeverStaleAndThenNeedsNeitherDatabaseNorStorage() {
    Reply loaded = onA.post(TABLES, table("t")).ok();
    for (int id = 1; id <= 20; id++) {
      Reply committed = onA.post(TABLE, append(loaded.json(), id, "main")).ok();
      loaded = onB.get(TABLE).ok();
      assertThat(loaded.body()).isEqualTo(committed.body());
      assertThat(loaded.header("ETag")).isPresent().isEqualTo(committed.header("ETag"));
    }
    assertThat(loaded.json().at("/metadata/snapshots")).hasSize(20);

    // The release of the last hold may still be on its way.
    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () -> {
              List<Double> before = costs();
              IntStream.range(0, 50).forEach(i -> onB.get(TABLE).ok());
              assertThat(costs()).isEqualTo(before);
            });
    assertThat(costs()).allMatch(count -> count > 0);
    assertThat(a.api().messages(branch).get(0))
        .isEqualTo("Update table db.t: append (3 rows added)");
  }

  @Test
  void theEtagOutlivesACommitToAnotherTableAndTellsTheTwoFormsApart() {
    Reply first = onA.post(TABLE, append(onA.post(TABLES, table("t")).json(), 1, "main")).ok();
    String tag = onA.post(TABLE, append(first.json(), 2, "main")).ok().header("ETag").orElseThrow();
    onA.post(TABLES, table("other")).ok();

    assertThat(onB.withHeader("If-None-Match", tag).get(TABLE).status()).isEqualTo(304);
    Reply refs = onB.withHeader("If-None-Match", tag).get(TABLE + "?snapshots=refs").ok();
    assertThat(refs.json().at("/metadata/snapshots")).hasSize(1);
    assertThat(refs.json().at("/metadata/snapshot-log")).hasSize(2);
  }

  @Test
  void everyWayToNameABranchReachesIt() throws IOException {
    String before = a.api().head(branch);
    onA.post(TABLES, table("t")).ok();
    String tip = a.api().head(branch);
    String slashed = branch + "/nightly";
    a.api().createBranch(slashed, tip).ok();

    for (String path :
        List.of(
            "/B/v1",
            "/v1/B",
            "/v1/B%7Clake",
            "/v1/B%257Clake",
            "/main/v1/B",
            "/v1/v1/B",
            "/v1/B%1Fnightly",
            "/v1/B%2Fnightly",
            "/v1/B/nightly",
            "/B/nightly/v1",
            "/v1/B@" + tip,
            "/v1/@" + tip)) {
      given()
          .urlEncodingEnabled(false)
          .get(b.url() + "/iceberg" + path.replace("B", branch) + TABLE)
          .then()
          .statusCode(200);
    }
    TestClient onMain = Rest.client(b, "-");
    onMain.get(TABLE + "@" + branch).ok();
    onMain.get(TABLE + "@" + branch + "%23" + tip).ok();
    onB.get(TABLE + "%23" + Instant.now().plusSeconds(60)).ok();
    assertError(onB.get(TABLE + "%23" + before), 404, "NoSuchTable", "db.t");
    onMain.post(TABLE + "@" + branch, setProperty("by", "name")).ok();
    assertThat(onA.get(TABLE).text("/metadata/properties/by")).isEqualTo("name");

    try (var byUrl = catalog(b.url() + "/iceberg/" + slashed);
        var byWarehouse = catalog(b.url() + "/iceberg", "warehouse", slashed + "|second")) {
      assertThat(byUrl.listTables(T.namespace())).containsExactly(T);
      assertThat(byWarehouse.createTable(TableIdentifier.of("db", "far"), SCHEMA).location())
          .startsWith("file://" + SECOND + "/db/far_");
    }
  }

  @Test
  void anEarlierCommitAndTheTipHaveAnswersOfTheirOwn() {
    onA.post(TABLES, table("t")).ok();
    TestClient earlier = Rest.client(a, branch + "~1");

    assertThat(earlier.get(TABLES).ok().json().get("identifiers")).isEmpty();
    assertThat(onA.get(TABLES).ok().json().get("identifiers")).hasSize(1);
    onA.get(TABLE).ok();
    assertError(earlier.get(TABLE), 404, "NoSuchTable", "db.t");
  }

  @Test
  void aTableThatTookItsNamespacesDirectoryBlocksNoOther() {
    onA.post("/namespaces", namespace(branch)).ok();
    onA.post(TABLES, table("greedy", "location", WAREHOUSE + "/" + branch, "stage-create", true))
        .ok();

    assertThat(
            onA.post("/namespaces/" + branch + "/tables", table("t"))
                .ok()
                .text("/metadata/location"))
        .startsWith("file://" + WAREHOUSE + "/t_");
  }

  @Test
  void tagsAndHashesAreReadOnly() {
    onA.post(TABLES, table("t")).ok();
    String tip = a.api().head(branch);
    a.api().post("/trees?type=TAG&name=tag" + branch, Map.of("type", "DETACHED", "hash", tip)).ok();

    Rest.client(b, "tag" + branch).get(TABLE).ok();
    for (String prefix : List.of("tag" + branch, branch + "@" + tip)) {
      assertError(
          Rest.client(b, prefix).post(TABLE, setProperty("a", "b")),
          400,
          "BadRequest",
          "read-only");
    }
    assertError(Rest.client(b, "nowhere").get(TABLE), 404, "NoSuchReference", "nowhere");
  }

  @Test
  void aTableGoesBackAndForthBetweenNessieCatalogAndRest() throws IOException {
    try (var nessie = new NessieCatalog();
        var rest = catalog(b.url() + "/iceberg/" + branch)) {
      nessie.initialize(
          "v2",
          Map.of(
              "uri",
              a.apiUrl(),
              "ref",
              branch,
              "warehouse",
              WAREHOUSE.toString(),
              "io-impl",
              LocalFileIO.class.getName()));
      TableIdentifier other = TableIdentifier.of("db", "other");
      nessie
          .buildTable(T, SCHEMA)
          .withProperty("write.metadata.compression-codec", "gzip")
          .create();
      rest.createTable(other, SCHEMA);
      for (TableIdentifier name : List.of(T, other)) {
        append(nessie.loadTable(name));
        append(rest.loadTable(name));
        rest.loadTable(name).updateSchema().addColumn("note", Types.StringType.get()).commit();
        append(nessie.loadTable(name));

        assertThat(List.of(nessie.loadTable(name), rest.loadTable(name)))
            .allSatisfy(
                table -> {
                  assertThat(files(table)).isEqualTo(3);
                  assertThat(table.snapshots()).hasSize(3);
                  assertThat(table.schema().findField("note")).isNotNull();
                });
        assertThat(rest.loadTable(name).properties()).doesNotContainKey("nessie.commit.id");
      }
      TableIdentifier view = TableIdentifier.of("db", "v");
      nessie
          .buildView(view)
          .withSchema(SCHEMA)
          .withDefaultNamespace(T.namespace())
          .withQuery("spark", "select 1")
          .create();
      rest.loadView(view).updateProperties().set("by", "rest").commit();
      assertThat(nessie.loadView(view).properties()).containsEntry("by", "rest");
    }
  }

  @Test
  void theContentsSnapshotWinsOverTheFiles() {
    Reply first = onA.post(TABLE, append(onA.post(TABLES, table("t")).json(), 1, "main")).ok();
    onA.post(TABLE, append(first.json(), 2, "main")).ok();
    var content =
        ((ObjectNode) a.api().content(branch, "db.t").json().get("content")).put("snapshotId", 1);
    a.api()
        .commit(
            branch,
            a.api().head(branch),
            "back",
            List.of(
                Map.of(
                    "type",
                    "PUT",
                    "key",
                    Map.of("elements", List.of("db", "t")),
                    "content",
                    content)))
        .ok();

    Reply loaded = onB.get(TABLE).ok();
    assertThat(loaded.text("/metadata/current-snapshot-id")).isEqualTo("1");
    assertThat(
            onB.post(TABLE, append(loaded.json(), 3, "main"))
                .ok()
                .text("/metadata/snapshots/2/parent-snapshot-id"))
        .isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "2", "3"})
  void historyTableBranchesAndRollbackWorkInEveryFormat(String version) throws IOException {
    try (var rest = catalog(a.url() + "/iceberg/" + branch)) {
      rest.buildTable(T, SCHEMA)
          .withProperty("format-version", version)
          .createOrReplaceTransaction()
          .commitTransaction();
      Table table = rest.loadTable(T);
      append(table);
      long first = table.currentSnapshot().snapshotId();
      append(table);
      table
          .manageSnapshots()
          .createTag("audited", table.currentSnapshot().snapshotId())
          .createBranch("side", first)
          .commit();
      table.manageSnapshots().rollbackTo(first).commit();

      assertThat(onB.get(TABLE).text("/metadata/format-version")).isEqualTo(version);
      assertThat(files(rest.loadTable(T))).isEqualTo(1);
      assertThat(rest.loadTable(T).newScan().useRef("audited").planFiles()).hasSize(2);
      assertThat(rest.loadTable(T).refs()).containsOnlyKeys("main", "audited", "side");
    }
  }

  @Test
  void aStaleSequenceNumberIsAConflictThatARetrySolves() {
    JsonNode base =
        onA.post(TABLE, append(onA.post(TABLES, table("t")).json(), 1, "main")).ok().json();
    onA.post(TABLE, append(base, 2, "side")).ok();

    assertError(onB.post(TABLE, append(base, 3, "main")), 409, "CommitFailed", "sequence number");
    onB.post(TABLE, append(onB.get(TABLE).json(), 3, "main")).ok();
  }

  @Test
  void writersOfTheirOwnTablesNeverConflictAndThoseOfOneTableLoseNothing() throws IOException {
    String location = onA.post(TABLES, table("t")).ok().text("/metadata/location");
    IntStream.range(0, 16)
        .mapToObj(
            i ->
                CompletableFuture.runAsync(
                    () -> {
                      TestClient node = i % 2 == 0 ? onA : onB;
                      Reply own = node.post(TABLES, table("own" + i)).ok();
                      for (int id = 1; id <= 3; id++) {
                        own = node.post(TABLES + "/own" + i, append(own.json(), id, "main")).ok();
                      }
                      node.post(TABLE, setProperty("both" + i, "x")).ok();
                    },
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(onB.get(TABLE).json().at("/metadata/properties").properties())
        .filteredOn(each -> each.getKey().startsWith("both"))
        .hasSize(16);

    long before = count(location);
    IntStream.range(0, 32)
        .mapToObj(
            i ->
                CompletableFuture.runAsync(
                    () -> onA.post(TABLE, setProperty("one" + i, "x")).ok(),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(count(location) - before).as("files written through one node").isEqualTo(32);
  }

  @Test
  void aTransactionIsOneCommitOrNone() {
    JsonNode one = onA.post(TABLES, table("one")).ok().json();
    JsonNode two = onA.post(TABLES, table("two")).ok().json();
    onA.post(TABLES + "/two", append(two, 1, "main")).ok();
    String before = a.api().head(branch);

    assertError(
        onA.post("/transactions/commit", transaction(one, two)),
        409,
        "CommitFailed",
        "Requirement failed");
    assertThat(a.api().head(branch)).isEqualTo(before);

    assertThat(
            onA.post("/transactions/commit", transaction(one, onA.get(TABLES + "/two").json()))
                .status())
        .isEqualTo(204);
    assertThat(b.api().messages(branch))
        .hasSize(5)
        .first()
        .asString()
        .startsWith("Update 2 tables")
        .contains("db.one", "db.two");
  }

  @Test
  void aResentWriteGetsItsFirstAnswerOnAnyNode() {
    for (var write :
        List.<Function<TestClient, Reply>>of(
            node -> node.post(TABLES, table("t")),
            node ->
                node.post(
                    TABLE,
                    updates(Map.of("action", "upgrade-format-version", "format-version", 3))),
            node -> node.post("/namespaces", namespace("more")),
            node -> node.send("DELETE", TABLE + "?purgeRequested=True", null))) {
      String key = UUID.randomUUID().toString();
      Reply first = write.apply(onA.withHeader("Idempotency-Key", key));
      String tip = a.api().head(branch);
      Reply second = write.apply(onB.withHeader("Idempotency-Key", key));

      assertThat(second.status()).isEqualTo(first.status()).isBetween(200, 204);
      assertThat(second.body()).isEqualTo(first.body());
      assertThat(a.api().head(branch)).isEqualTo(tip);
      assertError(
          onB.withHeader("Idempotency-Key", key).post("/namespaces", namespace("other")),
          400,
          "BadRequest",
          "different request");
    }
  }

  @Test
  void aResentTransactionWithoutAKeyIsNoConflict() {
    var first = new HashMap<>(append(onA.post(TABLES, table("one")).ok().json(), 1, "main"));
    first.put("identifier", Map.of("namespace", List.of("db"), "name", "one"));
    onA.post(TABLES, table("two")).ok();
    var second =
        Map.of(
            "identifier",
            Map.of("namespace", List.of("db"), "name", "two"),
            "requirements",
            List.of(Map.of("type", "assert-current-schema-id", "current-schema-id", 0)),
            "updates",
            List.of(
                Map.of(
                    "action",
                    "add-schema",
                    "schema",
                    Map.of(
                        "type",
                        "struct",
                        "fields",
                        List.of(
                            Map.of("id", 1, "name", "key", "type", "long", "required", false)))),
                Map.of("action", "set-current-schema", "schema-id", -1)));

    for (TestClient node : List.of(onA, onB)) {
      assertThat(
              node.post("/transactions/commit", Map.of("table-changes", List.of(first, second)))
                  .status())
          .isEqualTo(204);
    }
  }

  @Test
  void aResentAppendWithoutAKeyIsNoConflict() {
    var append = append(onA.post(TABLES, table("t")).json(), 1, "main");
    onA.post(TABLE, append).ok();

    assertThat(onB.post(TABLE, append).ok().json().at("/metadata/snapshots")).hasSize(1);
  }

  @Test
  void pagesStayOnTheirCommitAndShowOnlyOneLevel() throws IOException {
    onA.post("/namespaces", namespace("db", "b")).ok();
    onA.post("/namespaces/db%1Fb/tables", table("deep")).ok();
    Stream.of("a", "b b", "c").forEach(name -> onA.post(TABLES, table(name)).ok());
    Reply first = onA.get(TABLES + "?pageToken=&pageSize=2").ok();
    onA.send("DELETE", TABLES + "/c", null);

    assertThat(first.json().findValuesAsText("name")).containsExactly("a", "b b");
    Reply second = onB.get(TABLES + "?pageSize=2&pageToken=" + first.text("/next-page-token")).ok();
    assertThat(second.json().findValuesAsText("name")).containsExactly("c");
    assertThat(second.json().get("next-page-token").isNull()).isTrue();
    assertThat(onB.get(TABLES + "?pageSize=1").json().get("identifiers")).hasSize(2);
    try (var paging = catalog(b.url() + "/iceberg/" + branch, "rest-page-size", "1")) {
      assertThat(paging.listNamespaces(Namespace.of("db")))
          .containsExactly(Namespace.of("db", "b"));
      assertThat(paging.listTables(Namespace.of("db"))).hasSize(2);
    }
  }

  @Test
  void oddNamesStayDistinctAndOutOfPaths() throws IOException {
    try (var rest = catalog(a.url() + "/iceberg/" + branch)) {
      for (String name : List.of("a b", "a+b", "a%20b", "a.b", "a/b", "*", "..", "größe'\"$")) {
        onA.post(TABLES, table(name, "properties", Map.of("name", name))).ok();
        Reply loaded = onB.get(TABLES + "/" + Prefix.escape(name).replace(".", "%2E")).ok();
        assertThat(loaded.text("/metadata/properties/name")).isEqualTo(name);
        assertThat(loaded.text("/metadata/location"))
            .matches("file://" + WAREHOUSE + "/db/[\\w-]+");
      }
      assertThat(rest.loadTable(TableIdentifier.of("db", "a+b")).properties())
          .containsEntry("name", "a+b");
      assertThat(onB.get(TABLES + "/a+b").text("/metadata/properties/name")).isEqualTo("a+b");
    }
  }

  @Test
  void stagingWritesNoFileAndNoEngineIsAskedToDelete() {
    String location = onA.get("/namespaces/db").ok().text("/properties/location") + "/" + branch;
    Reply staged =
        onA.post(
                TABLES,
                table(
                    "t",
                    "stage-create",
                    true,
                    "location",
                    location,
                    "properties",
                    Map.of("gc.enabled", "true")))
            .ok();
    assertThat(staged.json().has("metadata-location")).isFalse();
    assertThat(staged.text("/metadata/properties/gc.enabled")).isEqualTo("false");
    assertThat(Path.of(URI.create(location))).doesNotExist();
    assertThat(onB.send("HEAD", TABLE, null).status()).isEqualTo(404);

    String file = onA.post(TABLES, table("t")).ok().text("/metadata-location");
    assertThat(
            onA.post(TABLE, setProperty("gc.enabled", "true"))
                .ok()
                .text("/metadata/properties/gc.enabled"))
        .isEqualTo("false");
    assertThat(onA.send("DELETE", TABLE + "?purgeRequested=true", null).status()).isEqualTo(204);
    assertThat(Path.of(URI.create(file))).exists();
  }

  @Test
  void noWayLeadsOutOfTheWarehouseOrIntoAnotherTable(@TempDir Path outside) throws IOException {
    String root = WAREHOUSE + "/" + branch;
    onA.post(TABLES, table("t", "location", root + "/test")).ok();
    onA.post(TABLES, table("sibling", "location", "file:" + root + "/test2/")).ok();
    Files.createSymbolicLink(Path.of(root, "out"), outside);
    Files.createSymbolicLink(Path.of(root, "alias"), Path.of(root, "test"));
    onA.send("DELETE", TABLE, null);
    onA.post(TABLES, table("own")).ok();
    String tip = a.api().head(branch);

    for (String location :
        List.of(
            outside.toString(),
            WAREHOUSE + "2/t",
            WAREHOUSE.toString(),
            root + "/../../t",
            root + "//t",
            "relative",
            "s3://lake/t",
            "http://127.0.0.1:1/t",
            root + "/out/t",
            root,
            root + "/test",
            "file://" + root + "/test/",
            root + "/test/data",
            root + "/alias")) {
      List<Reply> replies = new ArrayList<>();
      for (boolean staged : List.of(false, true)) {
        replies.add(onA.post(TABLES, table("x", "location", location, "stage-create", staged)));
      }
      replies.add(
          onA.post(
              TABLES + "/own", updates(Map.of("action", "set-location", "location", location))));
      for (String property :
          List.of(
              "write.data.path",
              "write.metadata.path",
              "write.object-storage.path",
              "write.folder-storage.path")) {
        replies.add(onA.post(TABLES + "/own", setProperty(property, location)));
        replies.add(
            onA.post(
                TABLES,
                table("x", "properties", Map.of(property, location), "stage-create", true)));
      }
      assertThat(replies)
          .as(location)
          .allSatisfy(reply -> assertError(reply, 403, "Forbidden", "location"));
    }
    assertError(
        onA.post(TABLES + "/own", append(onA.get(TABLES + "/sibling").json(), 1, "main")),
        403,
        "Forbidden",
        "not in the table's directories");
    assertError(
        onA.post(
            "/namespaces/db/register",
            Map.of("name", "x", "metadata-location", outside + "/a.metadata.json")),
        403,
        "Forbidden",
        "not below a warehouse");
    assertThat(a.api().head(branch)).isEqualTo(tip);
    assertThat(outside).isEmptyDirectory();
    onA.post(TABLES, table("t", "location", root + "/test")).ok();
  }

  @Test
  void aFileThatIsChangedMissingOrHugeIsAnErrorThatShowsNothingOfIt() throws IOException {
    Path file = Path.of(URI.create(onA.post(TABLES, table("t")).ok().text("/metadata-location")));
    String json = Files.readString(file);
    Files.writeString(file, json.replace("\"id\",", "\"secret\","));
    assertError(onB.get(TABLE), 500, "ServiceFailure", "changed after its commit");
    Files.delete(file);
    assertError(onB.get(TABLE), 500, "ServiceFailure", "does not exist");

    Path bomb = file.resolveSibling("bomb.gz.metadata.json");
    try (var out = new GZIPOutputStream(Files.newOutputStream(bomb))) {
      out.write(new byte[8 << 20]);
    }
    Path junk =
        Files.writeString(
            file.resolveSibling("junk.metadata.json"), "{\"format-version\": \"secret\"}");
    Path astray =
        Files.writeString(
            file.resolveSibling("astray.metadata.json"),
            json.replace("file://" + WAREHOUSE, "/secret"));
    Map.of(
            bomb,
            "max-metadata-bytes",
            junk,
            "does not hold the metadata",
            astray,
            "not below a warehouse")
        .forEach(
            (bad, cause) -> {
              Reply reply =
                  onB.post(
                      "/namespaces/db/register",
                      Map.of("name", "x", "metadata-location", bad.toString()));
              assertThat(reply.status()).isIn(400, 403);
              assertThat(reply.body()).contains(cause).doesNotContain("secret");
            });
  }

  @Test
  void aTablesPropertiesCannotSetUpItsReaders() throws IOException {
    Path file = Path.of(URI.create(onA.post(TABLES, table("t")).ok().text("/metadata-location")));
    for (String name :
        List.of(
            "s3.endpoint",
            "py-io-impl",
            "io-impl",
            "client.region",
            "gcs.service.host",
            "adls.sas-token.x")) {
      assertError(onA.post(TABLE, setProperty(name, "x")), 400, "BadRequest", name);
    }
    Path planted =
        Files.writeString(
            file.resolveSibling("planted.metadata.json"),
            Files.readString(file)
                .replace("\"properties\":{", "\"properties\":{\"s3.endpoint\":\"elsewhere\","));
    point(a.api(), branch, "t", planted.toString());

    assertThat(onB.get(TABLE).ok().body()).contains("planted").doesNotContain("elsewhere");
    assertThat(onB.post(TABLE, setProperty("a", "b")).ok().body()).doesNotContain("elsewhere");
  }

  @Test
  void badInputGetsIcebergsErrorBodyAndChangesNothing() {
    onA.post(TABLES, table("t")).ok();
    String tip = a.api().head(branch);

    assertError(onA.get("/nothing"), 404, "NotFound", "no route");
    assertError(new TestClient(a.url()).get("/iceberg"), 404, "NotFound", "no route");
    assertError(
        new TestClient(a.url()).get("/iceberg/v1/config?warehouse=none"),
        404,
        "NoSuchWarehouse",
        "lake, second");
    assertError(onA.send("PUT", TABLE, Map.of()), 405, "BadRequest", "GET, HEAD, POST, DELETE");
    assertError(onA.get(TABLES + "?pageToken=junk"), 400, "BadRequest", "pageToken");
    assertError(onA.get(TABLE + "?snapshots=some"), 400, "BadRequest", "snapshots");
    assertError(
        onA.get("/namespaces/db%1Ft/tables/snapshots"), 404, "NoSuchTable", "db.t.snapshots");
    assertError(onA.get("/namespaces?parent=none"), 404, "NoSuchNamespace", "none");
    assertError(
        onA.post(
            "/namespaces/db/properties",
            Map.of("removals", List.of("a"), "updates", Map.of("a", "b"))),
        422,
        "UnprocessableEntity",
        "a");
    assertError(
        onA.post(TABLES, table("x", "properties", Map.of("format-version", "4"))),
        400,
        "IllegalArgument",
        "1, 2 or 3");
    for (Object update :
        List.of(
            Map.of("action", "explode"),
            Map.of("action", "upgrade-format-version", "format-version", 4),
            Map.of("action", "set-current-schema", "schema-id", 9),
            Map.of("action", "set-default-spec", "spec-id", 9),
            Map.of("action", "set-default-sort-order", "sort-order-id", 9),
            Map.of("action", "assign-uuid", "uuid", UUID.randomUUID()),
            Map.of("action", "set-current-view-version", "view-version-id", 1),
            Map.of(),
            7)) {
      assertError(onA.post(TABLE, updates(update)), 400, "", "");
    }
    for (String path :
        List.of(
            "/namespaces",
            TABLES,
            TABLE,
            "/namespaces/db/views",
            "/namespaces/db/register",
            "/tables/rename",
            "/transactions/commit",
            TABLE + "/metrics",
            TABLE + "/sign")) {
      for (String body :
          List.of(
              "",
              "{",
              "null",
              "[]",
              "{} {}",
              "{\"name\":[],\"namespace\":{},\"updates\":1}",
              "[".repeat(5000),
              "{\"namespace\":[\"\"],\"name\":\"\\u0000\",\"updates\":[null]}")) {
        assertError(onA.post(path, body), 400, "", "");
      }
    }
    assertThat(a.api().head(branch)).isEqualTo(tip);
    assertThat(a.log()).doesNotContain("A request failed");
  }

  @Test
  void loadsAndCommitsAreCountedAndReportsTaken() {
    String name = "t" + branch.replace("-", "");
    onA.post(TABLES, table(name)).ok();
    onA.get(TABLES + "/" + name).ok();
    onA.get(TABLES + "/" + name).ok();

    JsonNode usage =
        new TestClient(a.url()).get("/api/usage/tables/db." + name + "?ref=" + branch).ok().json();
    assertThat(usage.findValue("reads").asInt()).isEqualTo(2);
    assertThat(usage.findValue("commits").asInt()).isEqualTo(1);
    assertThat(
            onA.post(
                    TABLES + "/" + name + "/metrics",
                    Map.of(
                        "report-type",
                        "commit-report",
                        "table-name",
                        name,
                        "snapshot-id",
                        1,
                        "sequence-number",
                        1,
                        "operation",
                        "append",
                        "metrics",
                        Map.of()))
                .status())
        .isEqualTo(204);
    assertThat(a.metric("refcache_iceberg_reports_total", "type=commit_report")).isPositive();
    assertThat(a.metric("refcache_requests_total", "route=iceberg_load_table", "status=2xx"))
        .isPositive();
  }

  @Test
  void ownersSurviveAnExport() {
    String location = onA.post(TABLES, table("t")).ok().text("/metadata/location");
    Path export = Reaper.temporaryFolder("export").resolve("export.gz");
    var copy = TestDatabase.create();
    try (var exporter = new NodeProcess(database).launch("export", export.toString());
        var importer = new NodeProcess(copy)) {
      assertThat(exporter.awaitExit()).as(exporter::log).isZero();
      assertThat(importer.launch("import", export.toString()).awaitExit())
          .as(importer::log)
          .isZero();
    }

    String owners = "select directory || content_id || name from table_directories where owned";
    assertThat(copy.query(owners))
        .containsExactlyInAnyOrderElementsOf(database.query(owners))
        .anyMatch(row -> row.startsWith(location));
  }

  private static NodeProcess node() {
    return new NodeProcess(database)
        .set("nessie.catalog.default-warehouse", "lake")
        .set("nessie.catalog.warehouses.lake.location", WAREHOUSE)
        .environment("NESSIE_CATALOG_WAREHOUSES_SECOND_LOCATION", SECOND.toString())
        .set("refcache.limits.max-metadata-bytes", 1 << 20);
  }

  private static List<Double> costs() {
    return List.of(
        b.metric("refcache_database_queries_total", "kind=refs"),
        b.metric("refcache_database_queries_total", "kind=objects"),
        b.metric("refcache_storage_calls_seconds_count")
            - b.metric("refcache_storage_calls_seconds_count", "operation=sign_of_life"));
  }

  private static long count(String location) throws IOException {
    try (Stream<Path> files = Files.list(Path.of(URI.create(location + "/metadata")))) {
      return files.count();
    }
  }

  private static Map<String, Object> transaction(JsonNode one, JsonNode two) {
    return Map.of(
        "table-changes",
        Map.of("one", one, "two", two).entrySet().stream()
            .map(
                each -> {
                  var change = new HashMap<>(append(each.getValue(), 9, "main"));
                  change.put(
                      "identifier", Map.of("namespace", List.of("db"), "name", each.getKey()));
                  return change;
                })
            .toList());
  }
}
