package io.refcache.iceberg.tables;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;

/** Makes the metadata of tables with long pasts. Their manifest lists are only named. */
public final class LongTables {
  private LongTables() {}

  public static TableMetadata empty(String location, Map<String, String> properties) {
    return TableMetadata.newTableMetadata(
        Engine.SCHEMA, PartitionSpec.unpartitioned(), location, properties);
  }

  /** As Spark writes one. */
  public static ObjectNode snapshot(String location, long id, long parent, Instant time) {
    ObjectNode snapshot =
        JsonUtil.mapper().createObjectNode().put("sequence-number", id).put("snapshot-id", id);
    if (parent > 0) {
      snapshot.put("parent-snapshot-id", parent);
    }
    ObjectNode summary =
        snapshot
            .put("timestamp-ms", time.toEpochMilli())
            .putObject("summary")
            .put("operation", "append");
    for (String kind : List.of("added-", "total-")) {
      for (String what :
          List.of(
              "data-files",
              "records",
              "files-size",
              "delete-files",
              "position-deletes",
              "equality-deletes")) {
        summary.put(kind + what, Long.toString(id * 1000));
      }
    }
    return snapshot
        .put("manifest-list", location + "/metadata/snap-" + id + "-" + new UUID(id, id) + ".avro")
        .put("schema-id", 0);
  }

  /** A snapshot a minute with the ids 1 to {@code count}, of which the last is {@code age} old. */
  public static ObjectNode minutely(
      String location, int count, Duration age, Map<String, String> properties) {
    ObjectNode table =
        JsonUtil.parse(
            TableMetadataParser.toJson(empty(location, properties)), ObjectNode.class::cast);
    Instant end = Instant.now().minus(age);
    for (int id = 1; id <= count; id++) {
      Instant time = end.minusSeconds(60L * (count - id));
      table.withArrayProperty("snapshots").add(snapshot(location, id, id - 1, time));
      table
          .withArrayProperty("snapshot-log")
          .addObject()
          .put("timestamp-ms", time.toEpochMilli())
          .put("snapshot-id", id);
    }
    table
        .withObjectProperty("refs")
        .putObject("main")
        .put("snapshot-id", count)
        .put("type", "branch");
    return table.put("current-snapshot-id", count).put("last-sequence-number", count);
  }

  public static List<Long> ids(TableMetadata table) {
    return table.snapshots().stream().map(Snapshot::snapshotId).toList();
  }
}
