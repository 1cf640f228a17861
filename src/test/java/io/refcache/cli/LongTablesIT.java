package io.refcache.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.LongTables;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Tables with long pasts: what they cost a node, and how they trim themselves. */
class LongTablesIT {
  private static final String LOCATION = "nessie.catalog.warehouses.lake.location";
  private static final Duration YEAR = Duration.ofDays(365);

  private final Path warehouse = Reaper.temporaryFolder("warehouse");
  private final TestDatabase database = TestDatabase.create();
  @AutoClose private final NodeProcess node = new NodeProcess(database).set(LOCATION, warehouse);
  private TestClient rest;

  @Test
  void theChartsHeapLoadsAndCommitsAFileAtTheLimit() throws IOException {
    start(node.jvmOptions("-XX:-UseSerialGC", "-XX:+UseG1GC", "-Xmx1075m"));
    Path file =
        register(
            "t",
            table(
                "t",
                88_000,
                Duration.ZERO,
                Map.of("history.expire.max-snapshot-age-ms", Long.toString(YEAR.toMillis()))));
    assertThat(Files.size(file)).isBetween(60L << 20, 64L << 20);

    for (int i = 1; i <= 3; i++) {
      assertThat(append("t").size()).isEqualTo(88_000 + i);
    }
    List<Long> old = LongStream.rangeClosed(1, 82_000).boxed().toList();
    rest.post(path("t"), Rest.updates(Map.of("action", "remove-snapshots", "snapshot-ids", old)))
        .ok();
    assertThat(ids(rest.get(path("t")))).hasSize(6003).startsWith(82_001L);
  }

  @Test
  void aTableThatIsTooLargeForANodeIsNamedAndTheCommandTrimsIt() throws IOException {
    start(node);
    register("t", table("t", 70_000, Duration.ZERO, Map.of()));
    node.stop();
    start(node.jvmOptions("-Xmx128m"));

    Reply refused = rest.get(path("t"));
    assertThat(refused.status()).isEqualTo(413);
    assertThat(refused.body())
        .contains(
            "The metadata of db.t needs more than",
            "refcache expire-snapshots --table db.t",
            "larger heap");

    var settings = new HashMap<>(database.settings());
    settings.putAll(
        Map.of(LOCATION, warehouse.toString(), "refcache.limits.max-metadata-bytes", "10000000"));
    Run.of(settings, "expire-snapshots", "--table", "db.t").succeeded();
    assertThat(append("t").size()).isBetween(7190, 7201);
  }

  @Test
  void aCommitExpiresWhatPropertiesAskForAndSparesWhatJobsNeed() throws IOException {
    start(node);
    ObjectNode table =
        table(
            "t",
            100,
            Duration.ofDays(2),
            Map.of(
                "history.expire.max-snapshot-age-ms",
                "3600000",
                "history.expire.max-ref-age-ms",
                "1"));
    table.withObjectProperty("refs").putObject("audit").put("snapshot-id", 5).put("type", "tag");
    ((ObjectNode) table.at("/snapshots/79/summary")).put("flink.job-id", "paused");
    ((ObjectNode) table.at("/snapshots/69/summary")).put("flink.job-id", "paused");
    ObjectNode staged =
        LongTables.snapshot(table.get("location").asText(), 1000, 3, Instant.now().minus(YEAR))
            .put("sequence-number", 4);
    staged.withObjectProperty("summary").put("wap.id", "load");
    table.withArrayProperty("snapshots").add(staged);
    register("t", table);
    register("plain", table("plain", 100, YEAR, Map.of()));

    List<Long> kept = new ArrayList<>(List.of(5L, 1000L, 101L));
    LongStream.rangeClosed(80, 100).forEach(kept::add);
    assertThat(append("t")).containsExactlyInAnyOrderElementsOf(kept);
    assertThat(node.api().messages("main").get(0)).contains("expire 78 snapshots up to");
    assertThat(rest.get(path("t")).json().at("/metadata/refs").has("audit")).isTrue();
    assertThat(append("t")).as("less than a batch is due").hasSize(kept.size() + 1);
    assertThat(append("plain")).as("nothing asks for it").hasSize(101);
  }

  @Test
  void theServersAgeAppliesToTablesThatHaveNone() throws IOException {
    start(node.set("refcache.snapshots.max-age", "1d"));
    register("t", table("t", 100, YEAR, Map.of("history.expire.min-snapshots-to-keep", "7")));
    register(
        "own",
        table(
            "own",
            100,
            Duration.ofDays(2),
            Map.of("history.expire.max-snapshot-age-ms", Long.toString(YEAR.toMillis()))));

    assertThat(append("t")).containsExactly(95L, 96L, 97L, 98L, 99L, 100L, 101L);
    assertThat(append("own")).hasSize(101);
  }

  @Test
  void unaskedATableLosesOnlyOldSnapshotsAndOnlyToStayWithinItsLimit() throws IOException {
    ObjectNode old = table("old", 1000, Duration.ofDays(6), Map.of());
    start(node.set("refcache.limits.max-metadata-bytes", old.toString().length() + 100));
    register("old", old);
    register("new", table("new", 1000, Duration.ofDays(4), Map.of()));

    assertThat(append("old")).hasSizeBetween(700, 760).endsWith(1000L, 1001L);
    assertThat(node.api().messages("main").get(0))
        .contains("to keep the metadata within its limit");
    Reply refused = rest.post(path("new"), Rest.append(rest.get(path("new")).json(), 1001, "main"));
    Rest.assertError(refused, 400, "BadRequest", "refcache expire-snapshots");
  }

  private void start(NodeProcess process) {
    rest = Rest.client(process.start().awaitCaching(), "main");
    rest.post("/namespaces", Rest.namespace("db"));
  }

  private ObjectNode table(
      String name, int snapshots, Duration age, Map<String, String> properties) {
    return LongTables.minutely("file://" + warehouse.resolve(name), snapshots, age, properties);
  }

  private Path register(String name, ObjectNode table) throws IOException {
    Path file =
        Files.createDirectories(warehouse.resolve(name + "/metadata")).resolve("v1.metadata.json");
    Files.writeString(file, table.toString());
    rest.post(
            "/namespaces/db/register", Map.of("name", name, "metadata-location", "file://" + file))
        .ok();
    return file;
  }

  /** Returns the snapshots after it, which a load must show too. */
  private List<Long> append(String name) {
    JsonNode head = rest.get(path(name) + "?snapshots=refs").ok().json();
    List<Long> ids =
        ids(
            rest.post(
                path(name),
                Rest.append(head, head.at("/metadata/last-sequence-number").asLong() + 1, "main")));
    assertThat(ids(rest.get(path(name)))).isEqualTo(ids);
    return ids;
  }

  private static List<Long> ids(Reply table) {
    return table
        .ok()
        .json()
        .at("/metadata/snapshots")
        .valueStream()
        .map(each -> each.get("snapshot-id").asLong())
        .toList();
  }

  private static String path(String name) {
    return "/namespaces/db/tables/" + name;
  }
}
