package io.refcache.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.iceberg.tables.Lakehouse;
import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Programs;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestDatabase;
import io.refcache.tools.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;

/** Runs the manual's page on backups in a shell, and the daily job. */
class BackupPageIT {
  private static final String PAGE = "docs/operate/backup.md";
  private static final String LOCATION = "nessie.catalog.warehouses.lake.location";
  private static final TableIdentifier ORDERS = TableIdentifier.of("shop", "orders");

  private final Path folder = Reaper.temporaryFolder("backup");
  private final Path warehouse = Reaper.temporaryFolder("warehouse");
  private final TestDatabase database = TestDatabase.create();

  @AutoClose
  private final NodeProcess node =
      new NodeProcess(database).set(LOCATION, warehouse).start().awaitCaching();

  private long rows;

  @Test
  void aBackupIsDrilledAndRestoredAndOneFromBeforeACollectionIsFoundOut() throws Exception {
    Table table = createOrders();
    Path backups = Files.createDirectory(folder.resolve("backups"));
    Path stranger = backups.resolve("another-catalog.gz");

    run(database, "export", folder.resolve("first.gz")).succeeded();
    try (var other = new Site()) {
      run(other.database, "export", stranger).succeeded();
    }
    Path cut =
        Files.write(
            backups.resolve("cut.gz"),
            Arrays.copyOf(Files.readAllBytes(folder.resolve("first.gz")), 400));
    Path notes = Files.writeString(backups.resolve("notes.gz"), "no export");
    for (int day = 1; day <= 15; day++) {
      Files.setLastModifiedTime(
          Files.copy(folder.resolve("first.gz"), backups.resolve("catalog-" + day + ".gz")),
          FileTime.fromMillis(day * 1000L));
    }
    append(table);

    shell(PAGE, "Back up", database);
    assertThat(backups.toFile().list())
        .hasSize(14 + 3)
        .contains(cut.getFileName().toString())
        .contains(stranger.getFileName().toString(), notes.getFileName().toString())
        .doesNotContain("catalog-1.gz", "catalog-2.gz");
    assertThat(shell(PAGE, "Prove it with a drill", TestDatabase.create()))
        .contains("No file is lacking: 1 table on 1 ref");

    new Engine(table).compact();
    for (int night = 0; night < 2; night++) {
      assertThat(
              run(database, "maintain", "--keep", "0s", "--wait", "0s", "--delete")
                  .succeeded()
                  .out())
          .as("the drill has paused nothing")
          .doesNotContain("Left alone");
    }
    TestDatabase stale = TestDatabase.create();
    run(stale, "import", folder.resolve("first.gz")).succeeded();
    run(stale, "verify").succeeded();
    Run found = run(stale, "verify", "--files").failedWith("Files are lacking in 1 of 1 table");
    assertThat(found.status()).isOne();
    assertThat(found.out()).containsPattern("main +shop.orders +.* is missing");

    shell(PAGE, "Back up", database);
    node.stop();
    TestDatabase fresh = TestDatabase.create();
    assertThat(shell(PAGE, "Recover after losing the database", fresh))
        .contains("No file is lacking");
    try (var recovered = new NodeProcess(fresh).set(LOCATION, warehouse).start()) {
      Table again = Rest.catalog(recovered.url() + "/iceberg").loadTable(ORDERS);
      append(again);
      assertThat(new Engine(again).rows()).hasSize(3);
    }
  }

  @Test
  void theCheckListsABucket() {
    try (var minio = new Minio();
        var house = new Lakehouse(minio)) {
      var engine = new Engine(house.create("main", "t", Engine.SCHEMA, null, Map.of()));
      engine.append(List.of(engine.row(1, 1)));
      Run.of(house.settings, "verify", "--files").succeeded();

      String file = Engine.fileOf(engine.rows().get(0));
      String key = file.substring(("s3://" + Minio.BUCKET + "/").length());
      minio
          .root()
          .putObject(put -> put.bucket(Minio.BUCKET).key(key), RequestBody.fromString("short"));
      assertThat(Run.of(house.settings, "verify", "--files").failedWith("1 of 1").out())
          .contains(file + " does not have its");
      house.io.deleteFile(file);
      assertThat(Run.of(house.settings, "verify", "--files").failedWith("1 of 1").out())
          .contains(file + " is missing");
    }
  }

  @Test
  void theCheckNamesEveryRefWhoseTableHasAShortOrMissingFile() throws IOException {
    Table table = createOrders();
    node.api().createBranch("before", node.api().head("main")).ok();
    append(table);
    node.api().createBranch("after", node.api().head("main")).ok();
    append(table);
    Path second =
        Path.of(
            withoutScheme(
                new Engine(table)
                    .rows().stream()
                        .filter(row -> row.getField("uid").equals(2L))
                        .map(Engine::fileOf)
                        .findAny()
                        .orElseThrow()));

    Files.writeString(second, "short");
    JsonNode lacking = run(database, "verify", "--files", "--json").json().at("/files/lacking");
    assertThat(lacking.findValuesAsText("ref")).containsExactlyInAnyOrder("main", "after");
    assertThat(lacking.findValuesAsText("problem"))
        .allMatch(problem -> problem.contains(second + " does not have its"));
    Files.delete(second);
    assertThat(run(database, "verify", "--files", "--ref", "after").failedWith("1 of 1").out())
        .contains(second + " is missing");
    run(database, "verify", "--files", "--ref", "before").succeeded();
    run(database, "verify", "--files", "--ref", "none").failedWith("none");
  }

  @Test
  void theDailyJobReportsFirstAndItsResultShowsOnTheNodes() throws IOException {
    Table table = createOrders();
    append(table);
    new Engine(table).compact();
    String tip = node.api().head("main");
    await().until(() -> node.metric("refcache_maintenance_last_run_seconds") == 0);

    assertThat(run(database, "maintain", "--keep", "0s").succeeded().out())
        .contains("Would expire 2 snapshots", "Nothing was changed");
    assertThat(node.api().head("main")).isEqualTo(tip);
    assertThat(
            run(database, "maintain", "--delete", "--json")
                .succeeded()
                .json()
                .at("/snapshots/tables"))
        .isEmpty();
    run(database, "maintain", "--keep", "0s", "--wait", "0s", "--delete").succeeded();
    JsonNode second =
        run(database, "maintain", "--keep", "0s", "--wait", "0s", "--delete", "--json")
            .succeeded()
            .json();
    assertThat(second.at("/files/deleted/files").asInt()).isPositive();
    table.refresh();
    assertThat(new Engine(table).rows()).hasSize(2);

    Files.delete(Path.of(withoutScheme(table.currentSnapshot().manifestListLocation())));
    run(database, "maintain", "--delete").failedWith("1 table could not be read");
    await()
        .atMost(Duration.ofSeconds(40))
        .untilAsserted(
            () ->
                assertThat(
                        Run.of(
                                Map.of(),
                                "status",
                                "--url",
                                "http://127.0.0.1:" + node.managementPort())
                            .out())
                    .contains("Maintenance FAILED at", "0 snapshots expired"));
    assertThat(node.metric("refcache_maintenance_last_success_seconds")).isPositive();
  }

  private Table createOrders() {
    var catalog = Rest.catalog(node.url() + "/iceberg");
    catalog.createNamespace(Namespace.of("shop"));
    Table table = catalog.createTable(ORDERS, Engine.SCHEMA);
    append(table);
    return table;
  }

  private void append(Table table) {
    var engine = new Engine(table);
    engine.append(List.of(engine.row(++rows, rows)));
  }

  private Map<String, String> settings(TestDatabase on) {
    var settings = new HashMap<>(on.settings());
    settings.put(LOCATION, warehouse.toString());
    return settings;
  }

  private Run run(TestDatabase on, Object... arguments) {
    return Run.of(settings(on), arguments);
  }

  /** Runs a section's first block, whose own URL of a database stands for {@code on}. */
  private String shell(String page, String heading, TestDatabase on) throws Exception {
    String program =
        "refcache() { '%s' -XX:TieredStopAtLevel=1 -jar '%s' \"$@\"; }\n"
            .formatted(Programs.java(), NodeProcess.packagedJar());
    String block =
        Manual.blocks(page, heading)
            .get(0)
            .replaceAll("jdbc:postgresql:\\S+", "'" + on.url() + "'");
    var shell =
        new ProcessBuilder("sh", "-ec", program + block)
            .directory(folder.toFile())
            .redirectErrorStream(true);
    settings(block.contains("jdbc:") ? database : on)
        .forEach(
            (name, value) ->
                shell
                    .environment()
                    .put(name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_"), value));
    Process process = Reaper.start(shell);
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s%s", block, out).isZero();
    return out;
  }

  private static String withoutScheme(String file) {
    return file.replaceFirst("^file:", "");
  }
}
