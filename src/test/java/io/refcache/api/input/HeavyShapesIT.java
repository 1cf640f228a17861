package io.refcache.api.input;

import static io.refcache.testing.TestClient.EMPTY;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.api.iceberg.Rest;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Grows each costly shape of a body or a file until a node with 128 MiB refuses it. The property
 * {@code shapes.growth} sets finer steps, which come closer to the limit.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HeavyShapesIT {
  private static final double GROWTH = Double.parseDouble(System.getProperty("shapes.growth", "3"));

  /** The columns of a schema. */
  private static final Map<String, IntFunction<String>> COLUMNS =
      Map.of(
          "flat",
          n -> columns(200 * n),
          "a long name over many fields",
          n -> struct(-1, "x".repeat(100_000), columns(n)),
          "a long name beyond Latin-1",
          n -> struct(-1, "漢".repeat(10_000), columns(5 * n)),
          "deep",
          n -> deep(60, columns(20 * n)),
          "one long comment",
          n -> column(1).replace("}", ",\"doc\":\"" + "x".repeat(50_000 * n) + "\"}"),
          "one long comment beyond Latin-1",
          n -> column(1).replace("}", ",\"doc\":\"漢" + "x".repeat(50_000 * n) + "\"}"));

  private final Path warehouse = Reaper.temporaryFolder("lake");

  @AutoClose
  private final NodeProcess node =
      new NodeProcess(TestDatabase.create())
          .jvmOptions("-Xmx128m", "-XX:+ExitOnOutOfMemoryError")
          .set("nessie.server.authorization.enabled", true)
          .set(
              "nessie.server.authorization.rules.all",
              "ref != 'main' || op != 'COMMIT_CHANGE_AGAINST_REFERENCE'")
          .set("nessie.server.authorization.rules.register", "op == 'REGISTER_TABLE'")
          .set("refcache.lease.term", "PT8S")
          .set("nessie.catalog.warehouses.lake.location", warehouse);

  private TestClient rest;
  private String branch;
  private int names;

  @BeforeEach
  void start() {
    if (rest == null || !node.isAlive()) {
      node.start();
    }
  }

  @Test
  void schemasInBodies() {
    COLUMNS.forEach(
        (shape, columns) -> {
          grow(
              "table, " + shape,
              n -> create("tables", "\"schema\":" + schema(0, columns.apply(n))));
          grow(
              "view, " + shape,
              n -> create("views", VIEW + "\"schema\":" + schema(0, columns.apply(n))));
        });
  }

  @Test
  void theRulesAreAskedBeforeASchemaIsBuilt() {
    String schema = schema(0, struct(-1, "x".repeat(100_000), columns(5000)));
    String update = "\"updates\":[{\"action\":\"add-schema\",\"schema\":" + schema + "}]}";
    node.api().createBranch("open", EMPTY).ok();

    for (String ref : List.of("main", "open")) {
      TestClient client = Rest.client(node, "open");
      assertThat(
              List.of(
                  client.post(
                      "/namespaces/db/tables",
                      "{\"name\":\"t@%s\",\"schema\":%s}".formatted(ref, schema)),
                  client.post("/namespaces/db/views/v@" + ref, "{" + update),
                  client.post(
                      "/transactions/commit",
                      "{\"table-changes\":[{\"identifier\":{\"name\":\"t@%s\"},%s]}"
                          .formatted(ref, update))))
          .extracting(Reply::status)
          .containsOnly(ref.equals("main") ? 403 : 413);
    }
  }

  @Test
  void aManifestListThatInflatesFailsOnlyItsMerge() throws IOException {
    TestClient api = node.api();
    api.createBranch("target", EMPTY).ok();
    Rest.client(node, "target").post("/namespaces", Rest.namespace("db")).ok();
    Reply table = Rest.client(node, "target").post("/namespaces/db/tables", Rest.table("t")).ok();
    api.createBranch("source", api.head("target")).ok();
    for (int id = 1; id <= 2; id++) {
      Path list =
          Path.of(URI.create(table.text("/metadata/location") + "/metadata/snap-" + id + ".avro"));
      try (var writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
        var schema = SchemaBuilder.record("manifest_file").fields().requiredBytes("a").endRecord();
        writer.setCodec(CodecFactory.deflateCodec(1)).create(schema, list.toFile());
        writer.appendEncoded(ByteBuffer.allocate(130 << 20));
      }
      Rest.client(node, id == 1 ? "target" : "source")
          .post("/namespaces/db/tables/t", Rest.append(table.json(), id, "main"))
          .ok();
    }

    Reply merge = api.merge("target", api.head("target"), "source", api.head("source"));

    assertThat(merge.body()).contains("this node's memory");
    api.ref("target").ok();
  }

  @Test
  void schemasInFiles() {
    COLUMNS.forEach(
        (shape, columns) -> grow(shape, n -> register(schema(0, columns.apply(n)), "")));
    grow("deeper than a body", n -> register(schema(0, deep(320, columns(5 * n))), ""));
    grow("many schemas", n -> register(each(10 * n, i -> schema(i, columns(50))), ""));
  }

  /** Release 0.2.0 loaded such a file, of 3.4 MB, with this heap. */
  @Test
  void aFileOfManyWideSchemasStillLoads() {
    newBranch();

    register(each(61, i -> schema(i, columns(1000))), "").get(0).ok();

    assertThat(rest.get("/namespaces/db/tables/t").ok().json().at("/metadata/schemas")).hasSize(61);
  }

  @Test
  void otherPartsOfFiles() {
    String one = schema(0, columns(1));
    grow("empty objects", n -> register(one, ",\"x\":[" + each(5000 * n, i -> "{}") + "]"));
    grow("properties", n -> register(one, ",\"properties\":{" + properties(1000 * n) + "}"));
    grow(
        "snapshots",
        n ->
            register(
                one,
                ",\"snapshots\":["
                    + each(
                        500 * n,
                        i -> "{\"snapshot-id\":" + i + ",\"timestamp-ms\":1,\"manifests\":[]}")
                    + "]"));
  }

  @Test
  void manyUpdates() {
    grow(
        "schemas",
        n ->
            update(
                each(
                    n,
                    i ->
                        "{\"action\":\"add-schema\",\"schema\":%s},{\"action\":\"set-current-schema\",\"schema-id\":-1}"
                            .formatted(schema(i, struct(-1, i + "x".repeat(2000), columns(50)))))));
    grow(
        "specs",
        n ->
            update(
                each(
                    n,
                    i ->
                        "{\"action\":\"add-spec\",\"spec\":{\"fields\":[%s]}}"
                            .formatted(
                                each(
                                    300,
                                    k ->
                                        "{\"source-id\":1,\"name\":\"p%d\",\"transform\":\"truncate[%d]\"}"
                                            .formatted(k, 300 * i + k + 1))))));
    grow(
        "properties",
        n -> update("{\"action\":\"set-properties\",\"updates\":{" + properties(1000 * n) + "}}"));
  }

  /** Each level with two names doubles the index of a mapping. Here each side has one. */
  @Test
  void nameMappingsInAMerge() {
    grow(
        "name mapping",
        n -> {
          int levels = Math.min(n + 2, 50);
          create("tables", "\"schema\":" + schema(0, deep(levels, column(1)))).get(0).ok();
          String side = branch + "-side";
          node.api().createBranch(side, node.api().head(branch)).ok();
          for (String each : List.of(branch, side)) {
            String mapping = "";
            for (int id = levels + 1; id > 0; id--) {
              mapping =
                  "{\"field-id\":%d,\"names\":[\"%s\"],\"fields\":[%s]}"
                      .formatted(id, each, mapping);
            }
            Rest.client(node, each)
                .post(
                    "/namespaces/db/tables/t",
                    Rest.setProperty("schema.name-mapping.default", "[" + mapping + "]"))
                .ok();
          }
          return List.of(
              node.api().merge(branch, node.api().head(branch), side, node.api().head(side)));
        });
  }

  @Test
  void nessiesBodies() {
    registerASmallFile();
    String nested = "{\"a\":".repeat(80) + "{}" + "}".repeat(80);
    String table =
        "\"type\":\"ICEBERG_TABLE\",\"metadataLocation\":\"x\",\"snapshotId\":1,\"schemaId\":0,\"specId\":0,\"sortOrderId\":0";
    grow(
        "nested attributes",
        n ->
            commit(
                each(
                    30 * n,
                    i ->
                        put(
                            i,
                            "{" + table + "}",
                            ",\"metadata\":[{\"variant\":\"x\",\"a\":" + nested + "}]"))));
    grow(
        "nested metadata of a table",
        n -> commit(each(30 * n, i -> put(i, "{" + table + ",\"metadata\":" + nested + "}", ""))));
    grow(
        "lists in a table",
        n ->
            commit(
                each(
                    30 * n,
                    i ->
                        put(
                            i,
                            "{"
                                + table
                                + ",\"metadata\":{\"a\":["
                                + each(200, k -> "[[0.5]]")
                                + "]}}",
                            ""))));
    grow(
        "the same few properties",
        n ->
            commit(
                each(
                    30 * n,
                    i ->
                        put(
                            i,
                            "{\"type\":\"NAMESPACE\",\"elements\":[\"k"
                                + i
                                + "\"],\"properties\":{"
                                + properties(50)
                                + "}}",
                            ""))));
    registerASmallFile();
  }

  /** The smallest must be taken, and a larger one refused. */
  private void grow(String shape, IntFunction<List<Reply>> requests) {
    List<Integer> statuses = List.of();
    int n = 1;
    for (; statuses.stream().allMatch(status -> status == 200); n = (int) Math.ceil(n * GROWTH)) {
      newBranch();
      List<Reply> replies;
      try {
        replies = requests.apply(n);
      } catch (UncheckedIOException e) {
        throw new AssertionError(shape + " at " + n + ": " + node.log(), e);
      }
      statuses = replies.stream().map(Reply::status).toList();
      for (Reply reply : replies) {
        assertThat(reply.status() == 200 || (n > 1 && reply.body().contains("this node's memory")))
            .as("%s at %d: %.500s", shape, n, reply)
            .isTrue();
      }
    }
    System.out.println(shape + ": " + statuses + " before " + n);
  }

  private void newBranch() {
    branch = "b" + ++names;
    node.api().createBranch(branch, EMPTY).ok();
    rest = Rest.client(node, branch);
    rest.post("/namespaces", Rest.namespace("db")).ok();
  }

  /** This has the node go through the commits since the last time, to learn their directories. */
  private void registerASmallFile() {
    newBranch();
    register(schema(0, columns(1)), "").forEach(Reply::ok);
  }

  private List<Reply> create(String kind, String fields) {
    return thenUse(rest.post("/namespaces/db/" + kind, "{\"name\":\"t\"," + fields + "}"), kind);
  }

  private List<Reply> update(String updates) {
    rest.post("/namespaces/db/tables", Rest.table("t")).ok();
    return thenUse(
        rest.post("/namespaces/db/tables/t", "{\"updates\":[" + updates + "]}"), "tables");
  }

  private List<Reply> register(String schemas, String more) {
    Path file = warehouse.resolve(branch).resolve("a.gz.metadata.json");
    String json =
        """
        {"format-version":1,"table-uuid":"00000000-0000-4000-8000-000000000001","location":"%s",
        "last-updated-ms":1,"last-column-id":9999999,"partition-spec":[],"current-schema-id":0,"schemas":[%s]%s}"""
            .formatted(file.getParent(), schemas, more);
    try {
      Files.createDirectories(file.getParent());
      try (var out = new GZIPOutputStream(Files.newOutputStream(file))) {
        out.write(json.getBytes(StandardCharsets.UTF_8));
      }
    } catch (IOException e) {
      throw new AssertionError(e);
    }
    return thenUse(
        rest.post(
            "/namespaces/db/register", Map.of("name", "t", "metadata-location", file.toString())),
        "tables");
  }

  private List<Reply> thenUse(Reply stored, String kind) {
    List<Reply> replies = new ArrayList<>(List.of(stored));
    if (stored.status() == 200) {
      replies.add(rest.get("/namespaces/db/" + kind + "/t?snapshots=refs"));
      replies.add(rest.post("/namespaces/db/" + kind + "/t", Rest.setProperty("a", "b")));
      replies.add(new TestClient(node.url()).get("/api/diff?from=main&to=" + branch));
    }
    return replies;
  }

  private List<Reply> commit(String operations) {
    return List.of(
        node.api()
            .post(
                "/trees/" + branch + "@" + node.api().head(branch) + "/history/commit",
                "{\"commitMeta\":{\"message\":\"m\"},\"operations\":[" + operations + "]}"));
  }

  private static final String VIEW =
      """
      "view-version":{"version-id":1,"schema-id":0,"timestamp-ms":1,"summary":{},"default-namespace":[],"representations":[]},""";

  private static String put(int key, String content, String more) {
    return "{\"type\":\"PUT\",\"key\":{\"elements\":[\"k%d\"]},\"content\":%s%s}"
        .formatted(key, content, more);
  }

  private static String schema(int id, String columns) {
    return "{\"type\":\"struct\",\"schema-id\":" + id + ",\"fields\":[" + columns + "]}";
  }

  private static String deep(int levels, String columns) {
    return levels == 0 ? columns : struct(-levels, "level", deep(levels - 1, columns));
  }

  private static String struct(int id, String name, String columns) {
    return "{\"id\":%d,\"name\":%s,\"required\":false,\"type\":{\"type\":\"struct\",\"fields\":[%s]}}"
        .formatted(1_000_000 - id, "\"" + name + "\"", columns);
  }

  private static String columns(int count) {
    return each(count, i -> column(i + 2));
  }

  private static String column(int id) {
    return "{\"id\":" + id + ",\"name\":\"C" + id + "\",\"required\":false,\"type\":\"int\"}";
  }

  private static String properties(int count) {
    return each(count, i -> "\"" + Integer.toString(i, 36) + "_\":\"v\"");
  }

  private static String each(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(","));
  }
}
