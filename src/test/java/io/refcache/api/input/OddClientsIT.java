package io.refcache.api.input;

import static io.refcache.api.iceberg.Rest.append;
import static io.refcache.api.iceberg.Rest.assertError;
import static io.refcache.api.iceberg.Rest.setProperty;
import static io.refcache.api.iceberg.Rest.table;
import static io.refcache.api.iceberg.Rest.updates;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.api.iceberg.Rest;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the specifications allow, and clients other than Java's send. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OddClientsIT {
  private static final String TABLES = "/namespaces/db/tables";
  private static final String TABLE = TABLES + "/t";

  @AutoClose private final Stage stage = new Stage();
  private String branch;
  private TestClient rest;

  @BeforeEach
  void branch() {
    branch = "b" + UUID.randomUUID();
    stage.node.api().createBranch(branch, stage.node.api().head("main")).ok();
    rest = Rest.client(stage.node, branch);
  }

  @Test
  void aViewIsReplacedAnyNumberOfTimesThoughEachBringsANewLocation() {
    for (int i = 0; i < 20; i++) {
      Reply replaced =
          rest.post(
              "/namespaces/db/views/v",
              updates(
                  Map.of(
                      "action",
                      "set-location",
                      "location",
                      stage.warehouse + "/" + branch + "-" + i),
                  Map.of("action", "set-properties", "updates", Map.of("round", "" + i))));

      assertThat(replaced.ok().text("/metadata-location"))
          .contains(replaced.text("/metadata/location"));
      assertThat(rest.get("/namespaces/db/views/v").text("/metadata/properties/round"))
          .isEqualTo("" + i);
    }
  }

  @Test
  void aLoadWithoutHistoryKeepsTheStatisticsOfEarlierSnapshots() {
    Reply first = rest.post(TABLE, append(rest.post(TABLES, table("t")).json(), 1, "main")).ok();
    var statistics =
        Map.of(
            "snapshot-id", 1,
            "statistics-path", first.text("/metadata/location") + "/metadata/1.stats",
            "file-size-in-bytes", 9,
            "file-footer-size-in-bytes", 5,
            "blob-metadata", List.of());
    rest.post(TABLE, updates(Map.of("action", "set-statistics", "statistics", statistics))).ok();
    rest.post(TABLE, append(first.json(), 2, "main")).ok();

    JsonNode metadata = rest.get(TABLE + "?snapshots=refs").ok().json().get("metadata");

    assertThat(metadata.get("snapshots").findValuesAsText("snapshot-id")).containsExactly("2");
    assertThat(metadata.get("statistics").findValuesAsText("snapshot-id")).containsExactly("1");
  }

  @Test
  void partitionFieldsWithoutIdsGetOnesThatMeanNothingElse() {
    String field =
        "{\"field-id\":null,\"source-id\":1,\"name\":\"p%1$d\",\"transform\":\"truncate[%1$d]\"}";
    rest.post(
            TABLES,
            table(
                "t",
                "partition-spec",
                json("{\"spec-id\":null,\"fields\":[" + field.formatted(1) + "]}")))
        .ok();
    JsonNode spec = json("{\"fields\":[" + field.formatted(2) + "," + field.formatted(1) + "]}");

    Reply evolved = rest.post(TABLE, updates(Map.of("action", "add-spec", "spec", spec))).ok();

    assertThat(evolved.json().at("/metadata/partition-specs").findValuesAsText("field-id"))
        .containsExactly("1000", "1001", "1000");
    assertThat(evolved.text("/metadata/last-partition-id")).isEqualTo("1001");
  }

  @Test
  void defaultsOfFormatThreeSurviveCommitsAndMerges() throws IOException {
    JsonNode schema =
        json(
            """
            {"type":"struct","fields":[
              {"id":1,"name":"price","type":"double","required":false,"initial-default":0},
              {"id":2,"name":"place","required":false,"doc":"Where","initial-default":{},"write-default":{},
               "type":{"type":"struct","fields":[
                 {"id":4,"name":"floor","type":"int","required":false,"initial-default":1}]}},
              {"id":3,"name":"odd","type":"int","required":false,"doc":"\\uFDD0{}"}]}""");
    assertError(rest.post(TABLES, table("t", "schema", schema)), 400, "", "v3");
    rest.post(TABLES, table("t", "schema", schema, "properties", Map.of("format-version", 3))).ok();
    TestClient api = stage.node.api();
    api.createBranch(branch + "x", api.head(branch)).ok();
    rest.post(TABLE, setProperty("a", "1")).ok();
    Rest.client(stage.node, branch + "x").post(TABLE, setProperty("b", "2")).ok();
    api.merge(branch, api.head(branch), branch + "x", api.head(branch + "x")).ok();

    Reply loaded = rest.get(TABLE).ok();

    ((ObjectNode) schema.at("/fields/0")).put("initial-default", 0.0);
    assertThat(loaded.json().at("/metadata/schemas/0/fields")).isEqualTo(schema.get("fields"));
    assertThat(json(Files.readString(fileOf(loaded))).at("/schemas/0/fields"))
        .isEqualTo(schema.get("fields"));
    assertThat(loaded.text("/metadata/properties/b")).isEqualTo("2");
  }

  @Test
  void aDefaultThatIsNoValueOfItsTypeIsNamed() {
    String schema =
        "{\"type\":\"struct\",\"fields\":[{\"id\":1,\"name\":\"a\",\"required\":false,\"type\":%s,\"initial-default\":%s}]}";
    Map.of(
            "\"date\"", "\"04/03/2026\"",
            "\"decimal(9,999999999)\"", "\"1E-999999999\"",
            "\"double\"", "1e999",
            "{\"type\":\"struct\",\"fields\":[]}", "[]")
        .forEach(
            (type, value) ->
                assertError(
                    rest.post(
                        TABLES,
                        "{\"name\":\"t\",\"schema\":" + schema.formatted(type, value) + "}"),
                    400,
                    "IllegalArgument",
                    "'schema.fields[0].initial-default'"));
    assertError(
        rest.post(
            TABLES,
            table(
                "t",
                "schema",
                json(schema.formatted("{\"type\":\"struct\",\"fields\":[]}", "{}")))),
        400,
        "IllegalArgument",
        "needs format-version 3");
  }

  @Test
  void anOddFileIsTakenOrItsFaultIsNamed() throws IOException {
    Path file =
        fileOf(rest.post(TABLE, append(rest.post(TABLES, table("t")).json(), 1, "main")).ok());

    register(file, json -> json.putObject("refs")).ok();
    assertThat(
            rest.get(TABLES + "/copy?snapshots=refs").ok().text("/metadata/refs/main/snapshot-id"))
        .isEqualTo("1");
    assertError(register(file, json -> json.put("format-version", 3)), 400, "", "next-row-id");
    assertError(
        register(
            file,
            json ->
                ((ObjectNode) json.at("/snapshots/0"))
                    .put("manifest-list", file.getParent() + "//1.avro")),
        403,
        "",
        "free of //");
  }

  @Test
  void anEmptyLogMayBeAnObject() throws IOException {
    register(
            fileOf(rest.post(TABLES, table("t")).ok()),
            json -> List.of("snapshot-log", "metadata-log").forEach(json::putObject))
        .ok();

    rest.post(TABLES + "/copy", setProperty("a", "1")).ok();
  }

  @Test
  void aWrongPathOrADamagedGzipIsNoOutage() throws IOException {
    Path folder = Files.createDirectories(Path.of(stage.warehouse + "/" + branch));
    Path plain = Files.writeString(folder.resolve("v1.gz.metadata.json"), "{}");
    Function<Path, Reply> register =
        file ->
            rest.post(
                "/namespaces/db/register", Map.of("name", "t", "metadata-location", "" + file));

    assertError(register.apply(plain), 400, "", "not gzip");
    assertError(
        register.apply(Files.createDirectory(folder.resolve("v2.metadata.json"))),
        424,
        "",
        "Is a directory");
    assertError(
        rest.post(TABLES, table("t", "location", plain + "/t")), 424, "", "Not a directory");
  }

  @Test
  void aPropertyKeepsItsDigitsAndOneThatMustBeANumberIsNamed() {
    rest.post(TABLES, table("t")).ok();
    String digits = "{\"updates\":[{\"action\":\"set-properties\",\"updates\":{\"v\":1.10}}]}";

    assertThat(rest.post(TABLE, digits).ok().text("/metadata/properties/v")).isEqualTo("1.10");
    for (String name : List.of("format-version", "write.metadata.previous-versions-max")) {
      assertError(rest.post(TABLES, table("u", "properties", Map.of(name, "v2"))), 400, "", name);
      assertError(rest.post(TABLE, setProperty(name, "v2")), 400, "", name);
    }
  }

  @Test
  void aRegisteredPropertyThatMustBeANumberIsNamedAndCanBeMended() throws IOException {
    String name = "write.metadata.previous-versions-max";
    register(
            fileOf(rest.post(TABLES, table("t")).ok()),
            json -> json.withObjectProperty("properties").put(name, "many"))
        .ok();

    assertError(rest.post(TABLES + "/copy", setProperty("a", "1")), 400, "", name);
    rest.post(TABLES + "/copy", setProperty(name, "5")).ok();
  }

  @Test
  void aColumnIdThatAnotherBranchTookIsRefusedWithTheProtocolsType() {
    JsonNode schema = rest.post(TABLES, table("t")).ok().json().at("/metadata/schemas/0");
    stage.node.api().createBranch(branch + "x", stage.node.api().head(branch)).ok();
    ObjectNode column = ((ObjectNode) schema).withArrayProperty("fields").addObject();
    column.put("id", 100).put("name", "a").put("type", "int").put("required", false);
    var addition = updates(Map.of("action", "add-schema", "schema", schema));
    Rest.client(stage.node, branch + "x").post(TABLE, addition).ok();

    column.put("name", "b");

    assertError(rest.post(TABLE, addition), 409, "CommitFailed", "Another branch");
  }

  @ParameterizedTest
  @ValueSource(strings = {"dayz", "day"})
  void aTransformThatIsMisspeltOrFitsNoNumberIsNamed(String transform) {
    rest.post(TABLES, table("t")).ok();
    var spec =
        Map.of("fields", List.of(Map.of("name", "p", "source-id", 1, "transform", transform)));

    assertError(rest.post(TABLES, table("u", "partition-spec", spec)), 400, "", "transform'");
    assertError(
        rest.post(TABLE, Rest.updates(Map.of("action", "add-spec", "spec", spec))),
        400,
        "",
        "transform'");
  }

  @Test
  void removingASnapshotThatIsGoneChangesNothing() {
    String file = rest.post(TABLES, table("t")).ok().text("/metadata-location");
    var removal = Map.of("action", "remove-snapshots", "snapshot-ids", List.of(5, 6));

    assertThat(rest.post(TABLE, Rest.updates(removal)).ok().text("/metadata-location"))
        .isEqualTo(file);
  }

  @Test
  void aWrongClockIsNamed() {
    JsonNode base =
        rest.post(TABLE, append(rest.post(TABLES, table("t")).json(), 1, "main")).ok().json();
    for (int minutes : List.of(-2, 2)) {
      JsonNode append = new ObjectMapper().valueToTree(append(base, 2, "main"));
      ((ObjectNode) append.at("/updates/0/snapshot"))
          .put("timestamp-ms", System.currentTimeMillis() + 60_000L * minutes);

      assertError(rest.post(TABLE, append), 400, "", "clock");
    }
  }

  @Test
  void aPlusIsASpaceOnlyForJavasClient() {
    TestClient java = rest.withHeader("X-Client-Version", "Apache Iceberg 1.10.0 (commit 2114bf6)");
    TestClient rust = rest.withHeader("X-Client-Version", "0.14.1");
    for (String name : List.of("a b", "a+b")) {
      rest.post(TABLES, table(name, "properties", Map.of("name", name))).ok();
    }

    assertThat(java.get(TABLES + "/a+b").text("/metadata/properties/name")).isEqualTo("a b");
    assertThat(java.get(TABLES + "/a%2Bb").text("/metadata/properties/name")).isEqualTo("a+b");
    assertThat(rust.send("DELETE", TABLES + "/a+b", null).status()).isEqualTo(204);
    assertError(rest.send("DELETE", TABLES + "/a+b", null), 404, "NoSuchTable", "a+b");
    assertThat(rest.get(TABLES).json().findValuesAsText("name")).containsExactly("a b");
  }

  @Test
  void aRetryGetsTheFirstRefusalThoughItsCauseIsGone() {
    TestClient keyed = rest.withHeader("Idempotency-Key", UUID.randomUUID().toString());
    rest.post(TABLES, table("t")).ok();
    Reply first = keyed.post(TABLES, table("t"));
    rest.send("DELETE", TABLE, null).ok();

    Reply again = keyed.post(TABLES, table("t"));

    assertError(again, 409, "AlreadyExists", "db.t");
    assertThat(again.body()).isEqualTo(first.body());
    assertError(keyed.post(TABLES, table("other")), 400, "", "different request");
    assertThat(rest.get(TABLES).json().get("identifiers")).isEmpty();
  }

  @Test
  void attemptsOfOneRequestAgreeWhileTheCauseOfARefusalComesAndGoes() {
    for (int round = 0; round < 30; round++) {
      String name = "n" + round;
      TestClient keyed = rest.withHeader("Idempotency-Key", name);
      var child = Rest.namespace(name, "child");
      var one =
          CompletableFuture.supplyAsync(
              () -> keyed.post("/namespaces", child), job -> new Thread(job).start());
      rest.post("/namespaces", Rest.namespace(name)).ok();
      int status = keyed.post("/namespaces", child).status();

      assertThat(one.join().status()).isEqualTo(status);
      assertThat(rest.get("/namespaces/" + name + "%1Fchild").status()).isEqualTo(status);
    }
  }

  @Test
  void aBodyAsPeopleSaveItIsTakenOrItsFaultIsNamed() {
    String body = "{\r\n\t\"namespace\": [\"%s\"],\r\n\t\"properties\": {\"size\": 3}\r\n}\r\n";

    assertThat(
            rest.post("/namespaces", "\ufeff" + body.formatted("saved"))
                .ok()
                .text("/properties/size"))
        .isEqualTo("3");
    assertError(rest.post("/namespaces", body.replace("3}", "3},")), 400, "", "line 4");
    assertError(rest.post("/namespaces", "// Mine\n" + body), 400, "", "comment");
    rest.post(TABLES, "{\"name\":\"t\",\"schema\":{\"type\":\"STRUCT\",\"fields\":[]}}").ok();
    assertError(rest.post("/namespaces", body.substring(0, 20)), 400, "", "end-of-input");
  }

  private Reply register(Path original, Consumer<ObjectNode> change) throws IOException {
    var json = (ObjectNode) json(Files.readString(original));
    change.accept(json);
    Path file =
        Files.writeString(
            original.resolveSibling(UUID.randomUUID() + ".metadata.json"), json.toString());
    return rest.post(
        "/namespaces/db/register",
        Map.of("name", "copy", "metadata-location", file.toString(), "overwrite", true));
  }

  private static Path fileOf(Reply table) {
    return Path.of(URI.create(table.text("/metadata-location")));
  }

  private static JsonNode json(String text) {
    return new Reply(200, null, text).json();
  }
}
