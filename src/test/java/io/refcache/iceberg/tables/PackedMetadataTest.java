package io.refcache.iceberg.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import io.refcache.iceberg.format.TableFormat;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.Test;

/** Iceberg's own parser and its own expiry are the models. */
class PackedMetadataTest {
  private static final String LOCATION = "s3://lake/t";

  @Test
  void anySpellingOfSnapshotsIsReadAndWrittenAsTheLibraryWould() {
    for (int seed = 0; seed < 300; seed++) {
      var random = new Random(seed);
      ObjectNode json =
          LongTables.minutely(
              LOCATION,
              1 + random.nextInt(12),
              Duration.ZERO,
              Map.of("gc.enabled", "false", "write.metadata.delete-after-commit.enabled", "false"));
      json.get("snapshots").forEach(each -> respell((ObjectNode) each, random));
      TableMetadata model = TableMetadataParser.fromJson(json.toString());
      json.get("snapshots")
          .forEach(
              each -> {
                if (random.nextInt(9) == 0) {
                  ((ObjectNode) each).putNull("key-id");
                }
              });
      String text = random.nextInt(4) == 0 ? json.toPrettyString() : json.toString();
      byte[] bytes =
          switch (random.nextInt(8)) {
            case 0 -> ("\uFEFF" + text).getBytes(UTF_8);
            case 1 -> text.getBytes(StandardCharsets.UTF_16);
            default -> text.getBytes(UTF_8);
          };

      TableMetadata read = TableFormat.INSTANCE.parse("file", bytes, null).metadata();

      assertThat(TableMetadataParser.toJson(read))
          .as("seed %d", seed)
          .isEqualTo(TableMetadataParser.toJson(model));
      List<Long> gone =
          LongTables.ids(model).stream()
              .filter(id -> id != model.currentSnapshot().snapshotId() && random.nextInt(3) == 0)
              .toList();
      assertThat(tree(TableFormat.INSTANCE.toJson(without(read, gone), null).toStringUtf8()))
          .as("seed %d", seed)
          .isEqualTo(tree(TableMetadataParser.toJson(without(model, gone))));
    }
  }

  @Test
  void aWrongSnapshotIsRefusedWithItsPlace() {
    ObjectNode json = LongTables.minutely(LOCATION, 5, Duration.ZERO, Map.of());
    ((ObjectNode) json.at("/snapshots/3/summary")).put("rows", 7);
    assertThatThrownBy(() -> parse(json)).hasMessageContaining("snapshots[3].summary.rows");

    ((ObjectNode) json.at("/snapshots/3")).put("sequence-number", 99).remove("summary");
    assertThatThrownBy(() -> parse(json)).hasMessageContaining("last-sequence-number");
  }

  @Test
  void retentionExpiresWhatTheLibraryDoes() {
    for (int seed = 0; seed < 300; seed++) {
      var random = new Random(seed);
      int count = 2 + random.nextInt(20);
      ObjectNode json = LongTables.minutely(LOCATION, count, Duration.ofSeconds(30), Map.of());
      for (int id = 2; id <= count; id++) {
        ((ObjectNode) json.get("snapshots").get(id - 1))
            .put(
                "parent-snapshot-id", random.nextInt(4) == 0 ? 1 + random.nextInt(id - 1) : id - 1);
      }
      for (int i = random.nextInt(4); i > 0; i--) {
        boolean isBranch = random.nextBoolean();
        ObjectNode ref =
            json.withObjectProperty("refs")
                .putObject("r" + i)
                .put("snapshot-id", 1 + random.nextInt(count))
                .put("type", isBranch ? "branch" : "tag");
        for (String limit :
            isBranch
                ? List.of("max-ref-age-ms", "max-snapshot-age-ms", "min-snapshots-to-keep")
                : List.of("max-ref-age-ms")) {
          if (random.nextBoolean()) {
            ref.put(limit, (1 + random.nextInt(count)) * (limit.endsWith("ms") ? 60_000 : 1));
          }
        }
      }
      long age = 60_000L * random.nextInt(count);
      int least = 1 + random.nextInt(4);
      var model =
          new ScratchTable(TableMetadataParser.fromJson(json.toString()), new InMemoryFileIO());
      model
          .table()
          .expireSnapshots()
          .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE)
          .expireOlderThan(System.currentTimeMillis() - age)
          .retainLast(least)
          .commit();

      var retention = SnapshotRetention.of(parse(json), age, least);

      assertThat(Sets.difference(retention.table().refs().keySet(), retention.expiredRefs()))
          .as("seed %d", seed)
          .isEqualTo(model.current().refs().keySet());
      assertThat(retention.expired(retention.expiredRefs()).stream().map(Snapshot::snapshotId))
          .as("seed %d", seed)
          .containsExactlyElementsOf(
              LongTables.ids(retention.table()).stream()
                  .filter(id -> model.current().snapshot(id) == null)
                  .toList());
    }
  }

  private static void respell(ObjectNode snapshot, Random random) {
    switch (random.nextInt(14)) {
      case 0 -> snapshot.remove("summary");
      case 1 -> snapshot.withObjectProperty("summary").remove("operation");
      case 2 -> snapshot.putObject("summary");
      case 3 -> snapshot.putObject("later").putArray("snapshots").add(1);
      case 4 -> snapshot.put("manifest-list", LOCATION + "/größe \"1\"/数.avro");
      case 5 -> snapshot.put("first-row-id", 3).put("added-rows", 4);
      case 6 -> snapshot.put("added-rows", 4);
      case 7 -> snapshot.withObjectProperty("summary").put("long", "x".repeat(20_000));
      case 8 -> snapshot.set("snapshot-id", snapshot.remove("snapshot-id"));
      case 9 -> snapshot.remove("manifest-list");
      default -> {}
    }
    if (!snapshot.has("manifest-list")) {
      snapshot.putArray("manifests").add(LOCATION + "/m.avro");
    }
  }

  private static TableMetadata parse(ObjectNode json) {
    return TableFormat.INSTANCE.parse("file", json.toString().getBytes(UTF_8), null).metadata();
  }

  private static TableMetadata without(TableMetadata table, List<Long> ids) {
    return TableMetadata.buildFrom(table).withMetadataLocation(null).removeSnapshots(ids).build();
  }

  private static JsonNode tree(String json) {
    return JsonUtil.parse(json, tree -> tree);
  }
}
