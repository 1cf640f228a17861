package io.refcache.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.iceberg.tables.ScratchTable;
import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Ports;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a running node refuses, through either protocol, once gc has been at a table. */
class DeletedFilesIT {
  private static final Path WAREHOUSE = Reaper.temporaryFolder("warehouse");
  private static final String LOCATION = "nessie.catalog.warehouses.lake.location";
  private static TestDatabase database;
  private static NodeProcess node;
  private static RESTCatalog catalog;

  private final TestClient api = node.api();

  @BeforeAll
  static void start() {
    database = TestDatabase.create();
    node = new NodeProcess(database).set(LOCATION, WAREHOUSE).start().awaitCaching();
    Rest.client(node, "main").post("/namespaces", Rest.namespace("db")).ok();
    catalog = Rest.catalog(node.url() + "/iceberg/main");
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void aJobWhoseFilesWereDeletedIsRefusedOnEveryWay() throws IOException {
    Table table = catalog.createTable(name("slow"), Engine.SCHEMA);
    append(table);
    Transaction creation = catalog.newCreateTableTransaction(name("staged"), Engine.SCHEMA);
    DataFile ofTable = dataFile(table);
    DataFile ofCreation = dataFile(creation.table());
    sweep();
    String head = api.head("main");

    creation.newAppend().appendFile(ofCreation).commit();
    var base = ((BaseTable) table).operations().current();
    var job = new ScratchTable(base, table.io());
    job.table().newAppend().appendFile(ofTable).commit();
    List<Runnable> commits =
        List.of(
            () -> table.newAppend().appendFile(ofTable).commit(),
            () -> catalog.commitTransaction(TableCommit.create(name("slow"), base, job.current())),
            creation::commitTransaction);
    for (Runnable commit : commits) {
      assertThatThrownBy(commit::run)
          .isInstanceOf(BadRequestException.class)
          .hasMessageContaining("'refcache gc' has deleted");
    }

    Path file = folder(table).resolve("metadata/00002-" + UUID.randomUUID() + ".metadata.json");
    Files.writeString(file, TableMetadataParser.toJson(job.current()));
    assertThatThrownBy(() -> catalog.registerTable(name("again"), "file://" + file))
        .hasMessageContaining("'refcache gc' has deleted");
    assertRefusedThroughNessie("slow", "file://" + file, "'refcache gc' has deleted");
    assertThat(api.head("main")).isEqualTo(head);

    append(catalog.loadTable(name("slow")));
    assertThat(new Engine(catalog.loadTable(name("slow"))).rows()).hasSize(2);
  }

  @Test
  void aPutOfAnEarlierMetadataFileSavesItOrIsRefused() {
    Table table = catalog.createTable(name("back"), Engine.SCHEMA);
    String first = fileOf("back");
    append(table);
    String second = fileOf("back");
    append(table);
    gc();

    put("back", second).ok();
    gc();

    assertThat(new Engine(catalog.loadTable(name("back"))).rows()).hasSize(1);
    assertRefusedThroughNessie("back", first, "does not exist");
  }

  @Test
  void aUsualCommitAsksNothingMoreAfterGcHasDeletedOnlyMetadataFiles() throws IOException {
    Table table = catalog.createTable(name("usual"), Engine.SCHEMA);
    append(table);
    append(table);
    sweep();
    await().until(() -> Files.exists(WAREHOUSE.resolve("_refcache.signs")));
    append(table);
    Path next = folder(table).resolve("metadata/00009-" + UUID.randomUUID() + ".metadata.json");
    Files.copy(Path.of(URI.create(fileOf("usual"))), next);
    String announced = "select location from announced_metadata";
    List<String> before = database.query(announced);
    double reads = node.metric("refcache_storage_calls_seconds_count", "operation=read");

    append(table);
    put("usual", "file://" + next).ok();

    assertThat(node.metric("refcache_storage_calls_seconds_count", "operation=read"))
        .isEqualTo(reads);
    assertThat(database.query(announced)).isEqualTo(before);
  }

  @Test
  void aPurgeLetsFilesGoAndADropIsReported() {
    Path purged = folder(catalog.createTable(name("purged"), Engine.SCHEMA)).resolve("metadata");
    Path dropped = folder(catalog.createTable(name("dropped"), Engine.SCHEMA)).resolve("metadata");
    catalog.dropTable(name("purged"), true);
    catalog.dropTable(name("dropped"), false);

    assertThat(sweep().out())
        .containsSubsequence("Left alone", "--dropped", "db.dropped", "1 file");
    assertThat(purged).isEmptyDirectory();
    assertThat(dropped).isNotEmptyDirectory();

    sweep("--dropped");
    assertThat(dropped).isEmptyDirectory();
  }

  @Test
  void icebergGoMayNotExpireSnapshots() {
    Table table = catalog.createTable(name("go"), Engine.SCHEMA);
    append(table);
    long first = table.currentSnapshot().snapshotId();
    append(table);
    Map<String, Object> expiry =
        Map.of(
            "identifier", Map.of("namespace", List.of("db"), "name", "go"),
            "requirements", List.of(),
            "updates",
                List.of(Map.of("action", "remove-snapshots", "snapshot-ids", List.of(first))));
    TestClient rest = Rest.client(node, "main");
    TestClient go = rest.withHeader("User-Agent", "GoIceberg/v0.6.0");

    for (Reply refused :
        List.of(
            go.post("/namespaces/db/tables/go", expiry),
            go.post("/transactions/commit", Map.of("table-changes", List.of(expiry))))) {
      assertThat(refused.status()).isEqualTo(400);
      assertThat(refused.body()).contains("refcache expire-snapshots");
    }
    assertThat(catalog.loadTable(name("go")).snapshots()).hasSize(2);
    go.post("/namespaces/db/tables", Rest.table("by-go")).ok();
    assertThat(rest.post("/namespaces/db/tables/go", expiry).ok().json().at("/metadata/snapshots"))
        .hasSize(1);
  }

  @Test
  void aNodeLeavesASignThatStopsAnotherCatalogsGc() {
    Table table = catalog.createTable(name("shared"), Engine.SCHEMA);
    Path export = Reaper.temporaryFolder("export").resolve("export.gz");
    Run.of(settings(database), "export", export).succeeded();
    var other = TestDatabase.create();
    Run.of(settings(other), "import", export).succeeded();
    other.execute("update repository set copied_at = null");
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> Run.of(settings(other), "gc").succeeded().out().contains("sign of life"));

    assertThat(Run.of(settings(other), "gc").out()).contains(table.location());
    assertThat(Run.of(settings(other), "gc", "--ignore-other-catalogs").out())
        .doesNotContain("sign of life");
    assertThat(gc().out()).doesNotContain("sign of life");
  }

  @Test
  void aStartLoadsNoClientOfAStoreAndAStoreThatIsAwayOnlyCausesAWarning() throws IOException {
    try (var cutOff =
        new NodeProcess(TestDatabase.create())
            .environment("AWS_EC2_METADATA_DISABLED", "true")
            .set(LOCATION, "s3://lake/tables")
            .set(Minio.OPTIONS + "endpoint", "http://127.0.0.1:" + Ports.free())
            .set(Minio.OPTIONS + "path-style-access", true)
            .set(Minio.OPTIONS + "access-key.name", "id")
            .set(Minio.OPTIONS + "access-key.secret", "key")
            .jvmOptions("-Xlog:class+load:file=classes.log:tid")
            .start()) {
      await().atMost(Duration.ofMinutes(1)).until(() -> cutOff.log().contains("no sign of life"));
      cutOff.api().commitTable("main", cutOff.api().head("main"), "t").ok();

      List<String> loaded = Files.readAllLines(cutOff.folder().resolve("classes.log"));
      String starting =
          loaded.stream()
              .filter(line -> line.contains(" io.refcache.api.http.NodeStarted "))
              .findFirst()
              .orElseThrow()
              .replaceFirst("].*", "]");
      assertThat(loaded)
          .filteredOn(
              line -> line.matches(".*] (software.amazon|org.apache.iceberg.(?!exceptions)).*"))
          .isNotEmpty()
          .noneMatch(line -> line.startsWith(starting));
    }
  }

  private void assertRefusedThroughNessie(String table, String file, String cause) {
    String source = "source-" + UUID.randomUUID();
    api.createBranch(source, api.head("main")).ok();
    api.commit(
            source, api.head(source), "drop", List.of(Map.of("type", "DELETE", "key", key(table))))
        .ok();
    Reply merge =
        api.post(
            "/trees/main@" + api.head("main") + "/history/merge",
            Map.of(
                "fromRefName", source,
                "fromHash", api.head(source),
                "keyMergeModes",
                    List.of(
                        Map.of(
                            "key",
                            key(table),
                            "mergeBehavior",
                            "NORMAL",
                            "expectedTargetContent",
                            api.content("main", "db." + table).json().get("content"),
                            "resolvedContent",
                            pointing(table, file)))));
    api.delete(source, api.head(source)).ok();
    for (Reply refused : List.of(merge, put(table, file))) {
      assertThat(refused.status()).as(refused.body()).isEqualTo(400);
      assertThat(refused.body()).contains(cause);
    }
  }

  private Reply put(String table, String file) {
    return api.commit(
        "main",
        api.head("main"),
        "put",
        List.of(Map.of("type", "PUT", "key", key(table), "content", pointing(table, file))));
  }

  private JsonNode pointing(String table, String file) {
    return ((ObjectNode) api.content("main", "db." + table).json().get("content"))
        .put("metadataLocation", file);
  }

  private String fileOf(String table) {
    return api.content("main", "db." + table).text("/content/metadataLocation");
  }

  private static Map<String, Object> key(String table) {
    return Map.of("elements", List.of("db", table));
  }

  private static TableIdentifier name(String table) {
    return TableIdentifier.of("db", table);
  }

  private static Path folder(Table table) {
    return Path.of(URI.create(table.location()));
  }

  private static void append(Table table) {
    var engine = new Engine(table);
    engine.append(List.of(engine.row(1, 1)));
  }

  private static DataFile dataFile(Table table) throws IOException {
    Path file = Files.createDirectories(folder(table).resolve("data")).resolve("slow.avro");
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath("file:" + Files.writeString(file, "x"))
        .withRecordCount(1)
        .withFileSizeInBytes(1)
        .build();
  }

  private static Run sweep(String... more) {
    gc(more);
    return gc(more);
  }

  private static Run gc(String... more) {
    String words = "gc --keep 0s --grace 0s --wait 0s --delete " + String.join(" ", more);
    return Run.of(settings(database), (Object[]) words.split(" ")).succeeded();
  }

  private static Map<String, String> settings(TestDatabase of) {
    var settings = new HashMap<>(of.settings());
    settings.put(LOCATION, WAREHOUSE.toString());
    return settings;
  }
}
