package io.refcache.iceberg.planning;

import static io.refcache.api.iceberg.Rest.assertError;
import static org.apache.iceberg.expressions.Expressions.and;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.apache.iceberg.expressions.Expressions.greaterThan;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import com.google.common.primitives.Bytes;
import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestKeys;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Plans on two nodes with sign-in. The second has little memory. Each test has a table of its own.
 */
@Tag("multi-node")
class ScanPlanningIT {
  private static final Path WAREHOUSE = Reaper.temporaryFolder("warehouse");
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.LongType.get()),
          optional(2, "ts", Types.TimestampType.withZone()),
          optional(3, "price", Types.DecimalType.of(9, 2)));
  private static NodeProcess a;
  private static NodeProcess b;
  private static RESTCatalog catalog;
  private static RESTCatalog planning;
  private static TestClient onA;
  private static TestClient onB;

  private final TableIdentifier name = TableIdentifier.of("db", "t" + UUID.randomUUID());
  private final String path = pathOn("main");

  @BeforeAll
  static void start() {
    var database = TestDatabase.create();
    a =
        TestKeys.protect(new NodeProcess(database))
            .set("nessie.catalog.warehouses.lake.location", WAREHOUSE);
    b =
        TestKeys.protect(new NodeProcess(database))
            .set("nessie.catalog.warehouses.lake.location", WAREHOUSE)
            .jvmOptions("-Xmx128m")
            .set("nessie.version.store.persist.cache-capacity-mb", 8);
    NodeProcess.startAll(a, b);
    onA = TestKeys.as(a.awaitCaching(), TestKeys.ADMIN);
    onB = TestKeys.as(b.awaitCaching(), TestKeys.ADMIN);
    catalog = Rest.catalog(a.url() + "/iceberg", "token", TestKeys.ADMIN);
    planning =
        Rest.catalog(b.url() + "/iceberg", "token", TestKeys.ADMIN, "scan-planning-mode", "server");
    catalog.createNamespace(Namespace.of("db"));
  }

  @AfterAll
  static void stop() {
    a.close();
    b.close();
  }

  @Test
  void aPlanIsFreshAndReadsOnlyWhatACommitAdded() {
    Table table = catalog.createTable(name, SCHEMA);
    assertThat(ids(path, "true")).isEmpty();
    for (int id = 0; id < 10; id++) {
      append(table, id, 1);
      double before = reads(b);
      assertThat(ids(path, compare("gt-eq", "id", "0"))).hasSize(id + 1);
      assertThat(reads(b) - before)
          .as("the metadata, the list and the manifest")
          .isBetween(2.0, 3.0);
    }
    double before = reads(b);
    assertThat(ids(path, compare("eq", "id", "7"))).containsExactly(7L);
    assertThat(reads(b)).isEqualTo(before);
  }

  @Test
  void branchesTagsAndCommitsShareTheirManifests() {
    Table table = catalog.createTable(name, SCHEMA);
    append(table, 0, 1);
    String hash = onA.get("/api/v2/trees/main").text("/reference/hash");
    for (String type : List.of("BRANCH", "TAG")) {
      onA.post(
              "/api/v2/trees?type=" + type + "&name=" + type,
              Map.of("type", "DETACHED", "hash", hash))
          .ok();
    }
    assertThat(ids(path, "true")).containsExactly(0L);
    append(table, 1, 1);
    assertThat(ids(path, "true")).containsExactly(0L, 1L);
    double before = reads(b);
    for (String ref : List.of("BRANCH", "TAG", "main@" + hash)) {
      assertThat(ids(pathOn(ref), "true")).containsExactly(0L);
    }
    assertThat(reads(b)).isEqualTo(before);
  }

  @Test
  void anyNodeServesAPageOfThePinnedSnapshotToWhoMayStillRead() {
    Table table = catalog.createTable(name, SCHEMA);
    append(table, 0, 9000);
    append(table, 9000, 10);
    List<JsonNode> pages = Plans.pages(path, Map.of(), onA, onB);
    assertThat(pages).hasSizeGreaterThan(2);
    assertThat(Plans.paths(pages)).hasSize(9010).doesNotHaveDuplicates();

    var task = Map.of("plan-task", pages.get(0).at("/plan-tasks/0").asText());
    append(table, 9010, 10);
    table.updateSchema().addColumn("more", Types.StringType.get()).commit();
    TestClient reader = TestKeys.as(b, TestKeys.create(a, "reader"));
    assertThat(reader.post(path + "/plan", Map.of()).status()).isEqualTo(403);
    TestKeys.grant(a, "read", "db", "reader", "*");
    assertThat(reader.post(path + "/tasks", task).ok().json()).isEqualTo(pages.get(1));
    onA.post("/api/access/grants/revoke", TestKeys.grants("read", "db", "reader", "*")).ok();
    assertThat(reader.post(path + "/tasks", task).status()).isEqualTo(403);

    catalog.dropTable(name, false);
    assertError(onB.post(path + "/tasks", task), 404, "NoSuchTable", name.name());
    append(catalog.createTable(name, SCHEMA), 0, 1);
    assertError(onB.post(path + "/tasks", task), 404, "NoSuchPlanTask", "Plan the scan again");
    assertError(
        onB.post(path + "/tasks", Map.of("plan-task", "e30")),
        404,
        "NoSuchPlanTask",
        "not from a plan");
  }

  @Test
  void aTableLargerThanTheCacheIsPlannedWholeAndLeavesOthersCached() throws IOException {
    Table table = catalog.createTable(name, SCHEMA);
    IntStream.range(0, 30).forEach(each -> append(table, each * 5000L, 5000));
    var small = TableIdentifier.of("db", "small");
    append(catalog.createTable(small, SCHEMA), 0, 1);
    ids(path.replace(name.name(), "small"), "true");

    try (var tasks =
        planning.loadTable(name).newScan().filter(greaterThan("id", 99L)).planFiles()) {
      assertThat(
              Streams.stream(tasks)
                  .mapToLong(task -> idOf(task.file().location()))
                  .sorted()
                  .toArray())
          .isEqualTo(LongStream.range(100, 150_000).toArray());
    }
    double before = reads(b);
    assertThat(ids(path, compare("eq", "id", "123456"))).containsExactly(123_456L);
    assertThat(reads(b) - before).as("some are cached, and not all").isBetween(1.0, 29.0);
    before = reads(b);
    assertThat(ids(path.replace(name.name(), "small"), "true")).hasSize(1);
    assertThat(reads(b)).isEqualTo(before);
  }

  @Test
  void aPageIsCutShortWhereEachFileHasManyDeletes() {
    Table table = catalog.createTable(name, SCHEMA);
    append(table, 0, 500);
    RowDelta delta = table.newRowDelta();
    IntStream.range(0, 1000)
        .forEach(
            each ->
                delta.addDeletes(
                    FileMetadata.deleteFileBuilder(table.spec())
                        .ofEqualityDeletes(3)
                        .withPath(table.location() + "/data/d" + each + ".parquet")
                        .withFileSizeInBytes(9)
                        .withRecordCount(1)
                        .build()));
    delta.commit();
    List<JsonNode> pages = Plans.pages(path, Map.of(), onB);
    assertThat(pages).hasSize(3);
    assertThat(Plans.paths(pages)).hasSize(500).doesNotHaveDuplicates();
    assertThat(pages)
        .flatMap(page -> page.findValues("delete-file-references"))
        .hasSize(500)
        .allMatch(references -> references.size() == 1000);
  }

  @Test
  void javasGenericReaderGetsTheRowsThatItWouldPlanItself() {
    Table table = catalog.createTable(name, Engine.SCHEMA);
    var engine = new Engine(table);
    engine.append(LongStream.range(0, 20).mapToObj(key -> engine.row(key, key)).toList());
    table.updateSpec().addField("part").commit();
    engine.append(LongStream.range(20, 40).mapToObj(key -> engine.row(key, key)).toList());
    engine.deletingByPosition(engine.rows().get(3), List.of(), true).commit();
    engine.deleteByKey(33, List.of());
    Table remote = planning.loadTable(name);
    assertThat(remote.getClass().getSimpleName()).isEqualTo("RESTTable");
    for (Expression filter :
        List.of(
            Expressions.alwaysTrue(),
            equal("part", 1),
            and(equal("part", 1), greaterThan("key", 25L)),
            Expressions.in("key", 5L, 33L, 34L))) {
      assertThat(Engine.read(IcebergGenerics.read(remote).where(filter).build()))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(
              Engine.read(IcebergGenerics.read(table).where(filter).build()));
    }
  }

  @Test
  void aTransformOfAPartitionFieldIsApplied() {
    Table table =
        catalog
            .buildTable(name, SCHEMA)
            .withPartitionSpec(PartitionSpec.builderFor(SCHEMA).identity("id").build())
            .create();
    AppendFiles append = table.newFastAppend();
    LongStream.of(9, 10, 19, 20)
        .forEach(
            id -> append.appendFile(file(table, id).withPartitionValues(List.of("" + id)).build()));
    append.commit();
    assertThat(
            ids(
                path,
                "{'type':'eq','term':{'type':'transform','transform':'truncate[10]','term':'id'},'value':10}"))
        .containsExactly(10L, 19L);
  }

  @Test
  void partitionsOfFixedBytesAndOfNanosecondsAreFound() {
    var schema =
        new Schema(
            optional(1, "code", Types.FixedType.ofLength(2)),
            optional(2, "ns", Types.TimestampNanoType.withoutZone()));
    Table table =
        catalog
            .buildTable(name, schema)
            .withProperty("format-version", "3")
            .withPartitionSpec(
                PartitionSpec.builderFor(schema).identity("code").identity("ns").build())
            .create();
    AppendFiles append = table.newFastAppend();
    for (long id : List.of(1L, 2L, 1000L)) {
      var partition = new PartitionData(table.spec().partitionType());
      partition.set(0, ByteBuffer.wrap(new byte[] {4, (byte) id}));
      partition.set(1, id);
      append.appendFile(
          file(table, id)
              .withMetrics(new Metrics(1L, null, null, null, null))
              .withPartition(partition)
              .build());
    }
    append.commit();
    assertThat(ids(path, compare("eq", "code", "'0402'"))).containsExactly(2L);
    assertThat(
            ids(
                path,
                "{'type':'in','term':'ns','values':['1970-01-01T00:00:00.000000001','1971-01-01']}"))
        .containsExactly(1L);
    assertError(plan(path, compare("eq", "ns", "1")), 400, "BadRequest", "give the time as text");
  }

  @Test
  void javaIsToldToPlanWhatItWouldGetWrong() {
    Table table = catalog.createTable(name, SCHEMA);
    append(table, 0, 1);
    long first = table.currentSnapshot().snapshotId();
    table.updateSchema().addColumn("more", Types.StringType.get()).commit();
    assertThat(onB.get(path).json().get("config").has("scan-planning-mode")).isFalse();

    Table loadedBefore = planning.loadTable(name);
    table.updateSchema().renameColumn("id", "key").commit();
    append(table, 1, 1);
    assertThat(onB.get(path + "?snapshots=refs").text("/config/scan-planning-mode"))
        .isEqualTo("client");
    assertThatThrownBy(
            () -> loadedBefore.newScan().useSnapshot(first).filter(equal("id", 0L)).planFiles())
        .hasMessageContaining("has been renamed");
    assertThat(
            planning
                .loadTable(name)
                .newScan()
                .useSnapshot(first)
                .filter(equal("id", 0L))
                .planFiles())
        .hasSize(1);

    table.updateProperties().set("format-version", "3").commit();
    assertThatThrownBy(() -> loadedBefore.newScan().planFiles())
        .hasMessageContaining("row lineage");
    assertThat(ids(path, compare("eq", "key", "0"))).containsExactly(0L);
  }

  @Test
  void aManifestOfAnotherTableIsNotReadEvenIfItIsCached() {
    var secret = TableIdentifier.of("db", "secret");
    Table other = catalog.createTable(secret, SCHEMA);
    append(other, 0, 1);
    assertThat(ids(path.replace(name.name(), "secret"), "true")).hasSize(1);
    ManifestFile foreign = other.currentSnapshot().allManifests(other.io()).get(0);
    Table table = catalog.createTable(name, SCHEMA);
    table.newFastAppend().appendManifest(unowned(foreign)).commit();
    assertError(
        onB.post(path + "/plan", Map.of()), 403, "Forbidden", "not in the table's directories");
  }

  @Test
  void aFileThatIsCutOffFailsThePlanAndIsNotKept() throws IOException {
    Table table = catalog.createTable(name, SCHEMA);
    append(table, 0, 3);
    Path list = Path.of(table.currentSnapshot().manifestListLocation().replaceFirst("^file:", ""));
    Path manifest =
        Path.of(
            table
                .currentSnapshot()
                .allManifests(table.io())
                .get(0)
                .path()
                .replaceFirst("^file:", ""));
    for (Path file : List.of(list, manifest)) {
      byte[] whole = Files.readAllBytes(file);
      byte[] sync = Arrays.copyOfRange(whole, whole.length - 16, whole.length);
      if (file.equals(list)) {
        Files.write(list, Files.readAllBytes(manifest));
        assertError(plan(path, "true"), 500, "ServiceFailure", "is no manifest list");
      }
      Files.write(file, Arrays.copyOf(whole, Bytes.indexOf(whole, sync) + sync.length));
      assertError(plan(path, "true"), 500, "ServiceFailure", file.getFileName() + " is cut off");
      Files.write(file, whole);
    }
    assertThat(ids(path, "true")).hasSize(3);
  }

  @Test
  void aTableThatLeftItsManifestsBehindIsPlannedByJava() {
    Table table = catalog.createTable(name, SCHEMA);
    append(table, 0, 3);
    table.updateLocation().setLocation(table.location() + "-moved").commit();
    table.updateProperties().set("owner", "etl").commit();
    assertThat(ids(path, "true")).hasSize(3);
    String file = onA.get(path).text("/metadata-location");
    catalog.dropTable(name, false);
    catalog.registerTable(name, file);
    assertThat(planning.loadTable(name).newScan().planFiles()).hasSize(3);
  }

  @Test
  void filtersAreReadInBothFormsAndAsClientsSpellThem() {
    append(catalog.createTable(name, SCHEMA), 0, 5);
    for (String filter :
        List.of(
            compare("eq", "id", "'3'"),
            compare("eq", "id", "3.0"),
            compare("eq", "price", "3"),
            compare("eq", "price", "'3.000'"),
            compare("eq", "ts", "3000000"),
            compare("eq", "ts", "'1970-01-01T00:00:03'"),
            compare("eq", "ts", "'1970-01-01 02:00:03+02:00'"),
            "{'type':'eq','left':{'type':'reference','name':'id'},'right':{'type':'literal','value':3}}",
            "{'type':'in','child':{'type':'reference','id':1},'values':[3,77]}",
            "{'type':'or','left':{'type':'is-nan','term':'id'},'right':"
                + compare("eq", "id", "3")
                + "}",
            "{'type':'and','left':{'type':'lt','left':2,'right':{'type':'reference','name':'id'}},'right':"
                + compare("lt", "id", "4")
                + "}")) {
      assertThat(ids(path, filter)).as(filter).containsExactly(3L);
    }
    assertThat(
            plan(path, "{'type':'gt','left':4,'right':{'type':'reference','id':1}}")
                .json()
                .at("/file-scan-tasks/0/residual-filter"))
        .hasToString(compare("lt", "id", "4").replace('\'', '"'));
    Map.of(
            compare("eq", "id", "2.5"),
            "no value of the type long",
            compare("eq", "price", "'1e999999999'"),
            "no value of the type decimal",
            compare("eq", "ts", "'1970-02-30'"),
            "no value of the type timestamptz",
            compare("eq", "ID", "1"),
            "no column 'ID'",
            compare("starts-with", "id", "1"),
            "id",
            "{'type':'eq','term':'id'}",
            "lacks its 'value'",
            "{'type':'like'}",
            "whose 'type'",
            "{'type':'not','child':".repeat(300) + "true" + "}".repeat(300),
            "nest")
        .forEach((filter, cause) -> assertError(plan(path, filter), 400, "", cause));
    assertError(
        onB.post(path + "/plan", Map.of("snapshot-id", 5)), 400, "BadRequest", "no snapshot 5");
    assertError(
        onB.post(path + "/plan", Map.of("start-snapshot-id", 5)), 400, "", "end-snapshot-id");
  }

  private String pathOn(String ref) {
    return "/iceberg/v1/" + ref + "/namespaces/db/tables/" + name.name();
  }

  /** The library appends only a manifest that no snapshot has. */
  private static ManifestFile unowned(ManifestFile manifest) {
    return (ManifestFile)
        Proxy.newProxyInstance(
            ManifestFile.class.getClassLoader(),
            new Class<?>[] {ManifestFile.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "snapshotId" -> null;
                  case "sequenceNumber", "minSequenceNumber" -> -1L;
                  default -> method.invoke(manifest, arguments);
                });
  }

  private static String compare(String operation, String column, String value) {
    return "{'type':'%s','term':'%s','value':%s}".formatted(operation, column, value);
  }

  private static Reply plan(String table, String filter) {
    return onB.post(table + "/plan", "{\"filter\":" + filter.replace('\'', '"') + "}");
  }

  private static List<Long> ids(String table, String filter) {
    return Plans.paths(Plans.pages(table, "{\"filter\":" + filter.replace('\'', '"') + "}", onB))
        .stream()
        .map(ScanPlanningIT::idOf)
        .sorted()
        .toList();
  }

  private static long idOf(String file) {
    return Long.parseLong(file.substring(file.lastIndexOf('_') + 1, file.lastIndexOf('.')));
  }

  private static double reads(NodeProcess node) {
    return node.metric("refcache_storage_calls_seconds_count", "operation=read");
  }

  private static void append(Table table, long first, int count) {
    AppendFiles append = table.newFastAppend();
    LongStream.range(first, first + count)
        .forEach(id -> append.appendFile(file(table, id).build()));
    append.commit();
  }

  /** Of one row, whose columns are all that number. */
  private static DataFiles.Builder file(Table table, long id) {
    var bounds =
        Map.of(
            1,
            Conversions.toByteBuffer(Types.LongType.get(), id),
            2,
            Conversions.toByteBuffer(Types.LongType.get(), id * 1_000_000),
            3,
            Conversions.toByteBuffer(Types.DecimalType.of(9, 2), BigDecimal.valueOf(id * 100, 2)));
    return DataFiles.builder(table.spec())
        .withPath(table.location() + "/data/" + UUID.randomUUID() + "_" + id + ".parquet")
        .withFileSizeInBytes(100)
        .withMetrics(new Metrics(1L, null, null, null, null, bounds, bounds));
  }
}
