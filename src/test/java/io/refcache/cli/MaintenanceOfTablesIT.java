package io.refcache.cli;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.testing.NodeProcess;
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
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.projectnessie.client.NessieClientBuilder;
import org.projectnessie.client.api.NessieApiV2;

/** Merges through both of Nessie's APIs, and the commands as processes, beside a running node. */
class MaintenanceOfTablesIT {
  private static final TableIdentifier NAME = TableIdentifier.of("db", "t");
  private static final String LOCATION = "nessie.catalog.warehouses.lake.location";

  // Of each test's own, since gc reports on all tables and expires history on all branches.
  private final Path warehouse = Reaper.temporaryFolder("warehouse");
  private final TestDatabase database = TestDatabase.create();

  @AutoClose
  private final NodeProcess node =
      new NodeProcess(database).set(LOCATION, warehouse).start().awaitCaching();

  private final TestClient api = node.api();
  private long rows;

  @Test
  void bothApisCombineATableAndADryRunWritesNothing() throws IOException {
    createTable("left");
    api.createBranch("right", api.head("left")).ok();
    append("left");
    append("right");
    Set<Path> before = files();

    Reply dry =
        api.post(
                "/trees/left@" + api.head("left") + "/history/merge?explain=true",
                Map.of("fromRefName", "right", "fromHash", api.head("right"), "dryRun", true))
            .ok();
    assertThat(dry.text("/combinedTables/0/summary")).isEqualTo("adds 1 data file with 1 row");
    assertThat(dry.json().at("/combinedTables/0/key/elements")).hasToString("[\"db\",\"t\"]");
    assertThat(files()).isEqualTo(before);

    try (var client =
        NessieClientBuilder.createClientBuilderFromSystemSettings()
            .withUri(node.apiUrl())
            .build(NessieApiV2.class)) {
      assertThat(
              client
                  .mergeRefIntoBranch()
                  .branchName("left")
                  .hash(api.head("left"))
                  .fromRefName("right")
                  .fromHash(api.head("right"))
                  .merge()
                  .wasApplied())
          .isTrue();
    }
    assertThat(new Engine(table("left")).rows()).hasSize(2);

    append("right");
    new TestClient(node.url() + "/api/v1")
        .post(
            "/trees/branch/right/merge?expectedHash=" + api.head("right"),
            Map.of("fromRefName", "left", "fromHash", api.head("left")))
        .ok();
    assertThat(new Engine(table("right")).rows()).hasSize(3);

    table("left").updateSchema().addColumn("city", Types.DoubleType.get()).commit();
    table("right").updateSchema().addColumn("city", Types.StringType.get()).commit();
    Reply refused = api.merge("left", api.head("left"), "right", api.head("right"));
    assertThat(refused.status()).isEqualTo(409);
    assertThat(refused.text("/message")).contains("gave the name 'city' to different columns");

    api.post(
            "/trees/left@" + api.head("left") + "/history/merge",
            Map.of(
                "fromRefName",
                "right",
                "fromHash",
                api.head("right"),
                "defaultKeyMergeMode",
                "FORCE"))
        .ok();
    assertThat(table("left").schema().asStruct()).isEqualTo(table("right").schema().asStruct());
    assertThat(new Engine(table("left")).rows()).hasSize(3);
  }

  @Test
  void aKilledCollectionIsFinishedByTheNextAndCachesRefuseWhatItExpired() throws IOException {
    Path folder = Path.of(URI.create(createTable("work").location()));
    append("work");
    append("work");
    String old = api.head("work");
    new Engine(table("work")).compact();
    for (int i = 0; i < 5000; i++) {
      Files.createFile(folder.resolve("data/orphan-" + i));
    }
    List<Supplier<Reply>> reads =
        List.of(
            () -> Rest.client(node, "work@" + old).get("/namespaces/db/tables/t"),
            () -> api.content("work@" + old, "db.t"));
    reads.forEach(read -> read.get().ok());

    assertThat(run("expire-snapshots", "--ref", "work", "--retain-last", "1").succeeded().out())
        .contains("Expired 2 snapshots");
    assertThat(run("gc", "--json").succeeded().json().at("/tables/0/unneeded/files").asInt())
        .isEqualTo(5000);
    Run condemned = run("gc", "--keep", "0s", "--wait", "0s", "--delete").succeeded();
    assertThat(condemned.err()).contains("Warning");
    assertThat(condemned.out()).contains("db.t", "Deleted: 0 files");
    for (Reply refused :
        Stream.concat(reads.stream().map(Supplier::get), Stream.of(api.createBranch("late", old)))
            .toList()) {
      assertThat(refused.status()).isEqualTo(400);
      assertThat(refused.body()).contains("older than the history that 'refcache gc' keeps");
    }
    assertThat(api.messages("work@" + old)).isNotEmpty();

    try (var killed =
        new NodeProcess(database)
            .set(LOCATION, warehouse)
            .launch("gc", "--keep", "0s", "--wait", "0s", "--delete")) {
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(5))
          .until(
              () ->
                  !database
                      .query("select 1 from condemned_files where deleting_at is not null limit 1")
                      .isEmpty());
      killed.kill();
    }
    await().until(() -> run("gc", "--keep", "0s", "--wait", "0s", "--delete").status() == 0);

    assertThat(folder.resolve("data").toFile().list()).hasSize(1);
    Reply restored =
        new TestClient(node.url())
            .post(
                "/api/restore",
                Map.of(
                    "branch", "work", "hash", old, "key", Map.of("elements", List.of("db", "t"))));
    assertThat(restored.status()).isEqualTo(400);
    assertThat(restored.body()).contains("older than the history that 'refcache gc' keeps");
    assertThat(new Engine(table("work")).rows()).hasSize(2);
    assertThat(run("gc", "log").succeeded().out().lines().filter(line -> line.contains("orphan-")))
        .hasSize(5000);
    run("expire-snapshots", "--retain-last", "0").failedWith("--retain-last must be 1 or more");
  }

  private Table createTable(String branch) {
    api.createBranch(branch, TestClient.EMPTY).ok();
    Rest.client(node, branch).post("/namespaces", Rest.namespace("db")).ok();
    return Rest.catalog(node.url() + "/iceberg/" + branch).createTable(NAME, Engine.SCHEMA);
  }

  private Table table(String branch) {
    return Rest.catalog(node.url() + "/iceberg/" + branch).loadTable(NAME);
  }

  private void append(String branch) {
    var engine = new Engine(table(branch));
    engine.append(List.of(engine.row(++rows, rows)));
  }

  private Set<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(warehouse)) {
      return all.filter(file -> !file.toString().contains("_refcache.signs")).collect(toSet());
    }
  }

  private Run run(Object... arguments) {
    var settings = new HashMap<>(database.settings());
    settings.put(LOCATION, warehouse.toString());
    return Run.of(settings, arguments);
  }
}
