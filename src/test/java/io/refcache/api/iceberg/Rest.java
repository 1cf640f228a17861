package io.refcache.api.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/** Requests of the REST protocol, as JSON and through Iceberg's own client. */
public final class Rest {
  public static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
  static final String TABLES = "/namespaces/db/tables";
  static final String TABLE = TABLES + "/t";

  private Rest() {}

  public static TestClient client(NodeProcess node, String prefix) {
    return new TestClient(node.url() + "/iceberg/v1/" + prefix);
  }

  public static RESTCatalog catalog(String uri, String... more) {
    var properties = new HashMap<>(Map.of("uri", uri, "io-impl", LocalFileIO.class.getName()));
    for (int i = 0; i < more.length; i += 2) {
      properties.put(more[i], more[i + 1]);
    }
    var catalog = new RESTCatalog();
    catalog.initialize("refcache", properties);
    return catalog;
  }

  public static Map<String, Object> namespace(String... levels) {
    return Map.of("namespace", List.of(levels));
  }

  /** {@code more} are names and values in turn. */
  public static Map<String, Object> table(String name, Object... more) {
    var table =
        new HashMap<String, Object>(
            Map.of(
                "name",
                name,
                "schema",
                Map.of(
                    "type",
                    "struct",
                    "fields",
                    List.of(Map.of("id", 1, "name", "id", "type", "long", "required", false)))));
    for (int i = 0; i < more.length; i += 2) {
      table.put((String) more[i], more[i + 1]);
    }
    return table;
  }

  public static Map<String, Object> view(String name) {
    return table(
        name,
        "view-version",
        Map.of(
            "version-id",
            1,
            "schema-id",
            0,
            "timestamp-ms",
            1,
            "summary",
            Map.of(),
            "default-namespace",
            List.of(),
            "representations",
            List.of(Map.of("type", "sql", "sql", "select 1", "dialect", "spark"))));
  }

  public static Map<String, Object> updates(Object... updates) {
    return Map.of("requirements", List.of(), "updates", List.of(updates));
  }

  public static Map<String, Object> setProperty(String name, String value) {
    return updates(Map.of("action", "set-properties", "updates", Map.of(name, value)));
  }

  /** An append on the state that {@code loaded} shows, as an engine sends it. */
  public static Map<String, Object> append(JsonNode loaded, long id, String tableBranch) {
    JsonNode metadata = loaded.get("metadata");
    JsonNode head = metadata.at("/refs/" + tableBranch + "/snapshot-id");
    var snapshot =
        new HashMap<String, Object>(
            Map.of(
                "snapshot-id",
                id,
                "sequence-number",
                metadata.get("last-sequence-number").asLong() + 1,
                "timestamp-ms",
                System.currentTimeMillis(),
                "manifest-list",
                metadata.get("location").asText() + "/metadata/snap-" + id + ".avro",
                "summary",
                Map.of("operation", "append", "added-records", "3")));
    var requirement =
        new HashMap<String, Object>(Map.of("type", "assert-ref-snapshot-id", "ref", tableBranch));
    requirement.put("snapshot-id", head.isMissingNode() ? null : head.asLong());
    if (!head.isMissingNode()) {
      snapshot.put("parent-snapshot-id", head.asLong());
    }
    return Map.of(
        "requirements",
        List.of(requirement),
        "updates",
        List.of(
            Map.of("action", "add-snapshot", "snapshot", snapshot),
            Map.of(
                "action",
                "set-snapshot-ref",
                "ref-name",
                tableBranch,
                "type",
                "branch",
                "snapshot-id",
                id)));
  }

  static void append(Table table) {
    table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
                .withFileSizeInBytes(1000)
                .withRecordCount(100)
                .build())
        .commit();
  }

  /** Reads the manifests too. */
  static int files(Table table) {
    return Iterables.size(table.newScan().planFiles());
  }

  /** Commits through API v2 a table that points at any file. */
  public static void point(TestClient api, String branch, String name, String file) {
    var content =
        new HashMap<String, Object>(
            Map.of(
                "type",
                "ICEBERG_TABLE",
                "metadataLocation",
                file,
                "snapshotId",
                -1,
                "schemaId",
                0,
                "specId",
                0,
                "sortOrderId",
                0));
    Reply before = api.content(branch, "db." + name);
    if (before.status() == 200) {
      content.put("id", before.text("/content/id"));
    }
    api.commit(
            branch,
            api.head(branch),
            "point",
            List.of(
                Map.of(
                    "type",
                    "PUT",
                    "key",
                    Map.of("elements", List.of("db", name)),
                    "content",
                    content)))
        .ok();
  }

  public static void assertError(Reply reply, int status, String type, String fragment) {
    assertThat(reply.status()).as(reply.body()).isEqualTo(status);
    assertThat(reply.json().at("/error/code").asInt()).isEqualTo(status);
    assertThat(reply.text("/error/type")).endsWith(type + "Exception");
    assertThat(reply.text("/error/message"))
        .contains(fragment)
        .doesNotContain("Exception", "java.", "org.apache", "com.fasterxml");
  }
}
