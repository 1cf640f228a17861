package io.refcache.access;

import static io.refcache.api.iceberg.Rest.setProperty;
import static io.refcache.api.iceberg.Rest.updates;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.api.iceberg.Rest;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every way to point a table at a directory, by a writer who is confined to sales. */
class DirectoryRuleIT {
  private static final String ROOT = "s3://lake/warehouse/";
  private static final String BRANCH = "sales-dev";

  private static final Path FOLDER = Reaper.temporaryFolder("warehouse");

  @AutoClose private static RuledLake lake;
  private static TestClient admin;
  private static TestClient writer;
  private static String pay;
  private static int count;

  private enum Way {
    CREATE(directory -> lake.create("writer", BRANCH, newName(), "location", directory)),
    STAGE(
        directory ->
            lake.create("writer", BRANCH, newName(), "location", directory, "stage-create", true)),
    CREATE_WITH_DATA_PATH(
        directory ->
            lake.create(
                "writer", BRANCH, newName(), "properties", Map.of("write.data.path", directory))),
    SET_LOCATION(
        directory -> change(updates(Map.of("action", "set-location", "location", directory)))),
    SET_METADATA_PATH(directory -> change(setProperty("write.metadata.path", directory))),
    PUT_NEW(directory -> put(writer, BRANCH, newName(), pointer(fileIn(directory), null))),
    PUT_EXISTING(
        directory -> {
          String name = newTable();
          return put(writer, BRANCH, name, pointer(fileIn(directory), idOf(name)));
        }),
    PUT_A_FILE_THAT_NAMES_IT(
        directory ->
            put(
                writer,
                BRANCH,
                newName(),
                pointer(write(random("sales/new"), Map.of("write.data.path", directory)), null))),
    RESOLVED_CONTENT(directory -> resolve(pointer(fileIn(directory), null)));

    @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
    final Function<String, Reply> pointAt;

    Way(Function<String, Reply> pointAt) {
      this.pointAt = pointAt;
    }
  }

  @BeforeAll
  static void start() {
    lake = new RuledLake();
    lake.node
        .set("nessie.catalog.warehouses.local.location", FOLDER)
        .set(
            "nessie.server.authorization.rules.blind",
            "role == 'stranger' && (op != 'READ_ENTITY_VALUE' || path.startsWith('sales.'))");
    lake.start();
    admin = lake.api("admin");
    writer = lake.api("writer");
    lake.rest("admin", "main").post("/namespaces", Rest.namespace("finance")).ok();
    pay = lake.create("admin", "main", "people.pay").text("/metadata/location");
    lake.branch("writer", BRANCH, "main");
  }

  @ParameterizedTest
  @EnumSource
  void oneRuleJudges(Way way) {
    String live = random("people/live");
    put(admin, "main", "people.live" + ++count, pointer(write(live, Map.of()), null)).ok();

    for (String directory :
        List.of(pay, live, random(pay.substring(ROOT.length()) + "/in"), droppedTable())) {
      assertRefused(way.pointAt.apply(directory), "overlaps");
    }
    assertRefused(way.pointAt.apply(ROOT + "finance"), "may be meant for other tables");
    assertRefused(way.pointAt.apply(ROOT + "finance/ledger"), "may be meant for other tables");
    way.pointAt.apply(random("sales/free")).ok();
  }

  @Test
  void aTableMayHaveTheDirectoryOfItsOwnNameUnlessANamespaceHasThatName() {
    lake.create("writer", BRANCH, "sales.named", "location", ROOT + "sales/named").ok();

    lake.branch("engineer", "scratch", "main");
    TestClient scratch = lake.rest("engineer", "scratch");
    scratch.send("DELETE", "/namespaces/finance", null).ok();
    assertRefused(
        put(lake.api("engineer"), "scratch", "finance", pointer(fileIn(ROOT + "finance"), null)),
        "may be meant for other tables");
    lake.create("registrar", "main", "people.anywhere", "location", ROOT + "elsewhere").ok();
  }

  @Test
  void ownersAreFoundInCommitsThatNoRefAndNoLogLeadsTo() {
    String directory = droppedTable();
    lake.database.execute("delete from ref_log");

    assertRefused(Way.PUT_NEW.pointAt.apply(directory), "another table");
  }

  @Test
  void aPointerFromBeforeTheRulesDoesNotGetADroppedTablesFiles() {
    String name = newName();
    put(lake.api("registrar"), BRANCH, name, pointer(fileIn(droppedTable()), null)).ok();

    assertRefused(lake.rest("writer", BRANCH).get(RuledLake.pathOf(name)), "another table");
  }

  @Test
  void filesThatNoCommitHereHasNamedAreNotTakenByPointingAtThem() throws IOException {
    Path directory = FOLDER.resolve("foreign_" + UUID.randomUUID());
    Path file = Files.createDirectories(directory.resolve("metadata")).resolve("v1.metadata.json");
    Files.writeString(file, metadata(directory.toString(), Map.of()));
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(2))));

    assertRefused(
        put(writer, BRANCH, newName(), pointer(file.toString(), null)), "files that are there");
    assertRefused(Way.CREATE.pointAt.apply(directory.toString()), "files that are there");
  }

  @Test
  void aRenameNeedsTheRightToReadTheOldName() {
    JsonNode hidden = admin.content(BRANCH, "people.pay").json().get("content");
    var rename = List.of(drop("people.pay"), operation("sales.pay", hidden));

    assertRefused(
        lake.api("stranger").commit(BRANCH, admin.head(BRANCH), "rename", rename),
        "READ_ENTITY_VALUE for key 'people.pay'");
  }

  @Test
  void aResolvedContentCannotBorrowAnId() {
    JsonNode hidden = admin.content("main", "people.pay").json().get("content");

    assertRefused(
        resolve(pointer(hidden.get("metadataLocation").asText(), hidden.get("id").asText())),
        "must have the id");
  }

  @Test
  void aClientOfNessiesApiCreatesRetriesMovesAndRenamesItsTable() {
    String data = random("data");
    lake.write(data + "/rows.parquet", "rows");
    String directory = ROOT + "any/name";
    String name = newName();
    String tip = writer.head(BRANCH);
    var creation =
        List.of(operation(name, pointer(write(directory, Map.of("write.data.path", data)), null)));
    TestClient retrying = writer.withHeader("Idempotency-Key", "once");

    String created = retrying.commit(BRANCH, tip, "create", creation).hash();
    assertThat(storage(name).get(data + "/rows.parquet").body()).isEqualTo("rows");
    assertThat(retrying.commit(BRANCH, tip, "create", creation).hash()).isEqualTo(created);

    String moved = write(ROOT + "any/other", Map.of("write.data.path", data));
    put(writer, BRANCH, name, pointer(moved, idOf(name))).ok();
    writer
        .commit(
            BRANCH,
            writer.head(BRANCH),
            "rename",
            List.of(drop(name), operation(name + "b", pointer(moved, idOf(name)))))
        .ok();
    storage(name + "b").get(moved).ok();
  }

  private static StorageClient storage(String name) {
    return new StorageClient(
        lake.minio, lake.rest("writer", BRANCH), name, StorageClient.Way.SIGNATURE);
  }

  /** Made through API v2 on a branch that is gone too, and never loaded. */
  private static String droppedTable() {
    String directory = random("people/dropped");
    lake.branch("admin", "gone", "main");
    put(lake.api("registrar"), "gone", "people.dropped", pointer(write(directory, Map.of()), null))
        .ok();
    admin
        .delete(
            "gone",
            admin
                .commit("gone", admin.head("gone"), "drop", List.of(drop("people.dropped")))
                .hash())
        .ok();
    return directory;
  }

  private static Reply resolve(Map<String, Object> content) {
    String name = newTable();
    String source = "sales-source" + count;
    lake.branch("writer", source, BRANCH);
    lake.rest("writer", source).post(RuledLake.pathOf(name), setProperty("a", "b")).ok();
    return writer.post(
        "/trees/" + BRANCH + "@" + writer.head(BRANCH) + "/history/merge",
        Map.of(
            "fromRefName",
            source,
            "fromHash",
            writer.head(source),
            "keyMergeModes",
            List.of(
                Map.of(
                    "key",
                    key(name),
                    "mergeBehavior",
                    "NORMAL",
                    "expectedTargetContent",
                    writer.content(BRANCH, name).json().get("content"),
                    "resolvedContent",
                    content))));
  }

  private static Reply change(Object request) {
    return lake.rest("writer", BRANCH).post(RuledLake.pathOf(newTable()), request);
  }

  private static Reply put(TestClient api, String branch, String name, Object content) {
    return api.commit(branch, api.head(branch), "put", List.of(operation(name, content)));
  }

  private static Map<String, Object> operation(String name, Object content) {
    return Map.of("type", "PUT", "key", key(name), "content", content);
  }

  private static Map<String, Object> drop(String name) {
    return Map.of("type", "DELETE", "key", key(name));
  }

  private static Map<String, Object> key(String name) {
    return Map.of("elements", name.split("\\."));
  }

  private static Map<String, Object> pointer(String file, String id) {
    Map<String, Object> content = new HashMap<>();
    content.putAll(Map.of("type", "ICEBERG_TABLE", "metadataLocation", file, "snapshotId", -1));
    content.putAll(Map.of("schemaId", 0, "specId", 0, "sortOrderId", 0));
    content.put("id", id);
    return content;
  }

  /** As a client with keys of its own does. */
  private static String write(String directory, Map<String, String> properties) {
    lake.write(fileIn(directory), metadata(directory, properties));
    return fileIn(directory);
  }

  private static String metadata(String directory, Map<String, String> properties) {
    return TableMetadataParser.toJson(
        TableMetadata.newTableMetadata(
            Rest.SCHEMA, PartitionSpec.unpartitioned(), directory, properties));
  }

  private static String fileIn(String directory) {
    return directory + "/metadata/00000-first.metadata.json";
  }

  private static String random(String prefix) {
    return ROOT + prefix + "_" + UUID.randomUUID();
  }

  private static String newName() {
    return "sales.t" + ++count;
  }

  private static String newTable() {
    String name = newName();
    lake.create("writer", BRANCH, name).ok();
    return name;
  }

  private static String idOf(String name) {
    return writer.content(BRANCH, name).text("/content/id");
  }

  private static void assertRefused(Reply reply, String cause) {
    assertThat(reply.status()).as(reply.body()).isEqualTo(403);
    assertThat(reply.body()).contains(cause);
  }
}
