package io.refcache.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.release.LatestRelease;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Programs;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Production runs the latest release, and this code runs on a dump or an export of it. */
class CopiesOfTheReleaseIT {
  private static final TableIdentifier NAME = TableIdentifier.of("db", "t");
  private static final String LOCATION = "nessie.catalog.warehouses.lake.location";
  private static final String GC = "gc --keep 0s --grace 0s --wait 0s --delete";
  private static final String A_WEEK_PASSES =
      "update repository set copied_at = copied_at - interval '8 days'";

  private final Path warehouse = Reaper.temporaryFolder("warehouse");
  private final Path backup = Reaper.temporaryFolder("backup").resolve("backup");
  private final TestDatabase production = TestDatabase.create();
  @AutoClose private NodeProcess node;
  private Table table;

  @BeforeEach
  void start() {
    node = released().start();
    Rest.client(node, "main").post("/namespaces", Rest.namespace("db")).ok();
    table = Rest.catalog(node.url() + "/iceberg/main").createTable(NAME, Engine.SCHEMA);
    append();
  }

  @Test
  void gcOnARestoredDumpLeavesProductionWholeAndGcOnProductionGoesOn() throws IOException {
    // This migrates the database, and the node goes on without leaving signs.
    run(production, GC);
    TestDatabase copy = restoredDump();
    Path orphan = Files.createFile(Path.of(URI.create(table.location())).resolve("data/orphan"));

    run(copy, GC);
    assertThat(run(copy, GC).out()).contains("restored from a dump", "Deleted: 0 files");

    append();
    copy.execute(A_WEEK_PASSES);
    run(copy, GC);
    assertThat(run(copy, GC).out()).contains("seems to have written", "Deleted: 0 files");
    assertThat(new Engine(table).rows()).hasSize(2);

    run(production, GC);
    assertThat(run(production, GC).out()).doesNotContain("Left alone");
    assertThat(orphan).doesNotExist();
    append();
    assertThat(new Engine(table).rows()).hasSize(3);
  }

  @Test
  void anExportThatLacksTheHorizonGetsItBackAndIsCollected() throws IOException {
    String old = node.api().head("main");
    append();
    for (String command : List.of(GC, GC, "export " + backup)) {
      try (var process = released().launch(command.split(" "))) {
        assertThat(process.awaitExit()).as(process::log).isZero();
      }
    }
    node.close();
    Path orphan = Files.createFile(Path.of(URI.create(table.location())).resolve("data/orphan"));

    TestDatabase copy = TestDatabase.create();
    run(copy, "import " + backup);
    node = new NodeProcess(copy).set(LOCATION, warehouse).start();
    for (Reply refused :
        List.of(
            node.api().createBranch("late", old),
            node.api()
                .at(node.url() + "/api")
                .post(
                    "/restore",
                    Map.of(
                        "branch",
                        "main",
                        "key",
                        Map.of("elements", List.of("db", "t")),
                        "hash",
                        old)))) {
      assertThat(refused.status()).as(refused.body()).isEqualTo(400);
      assertThat(refused.body()).contains("older than the history that 'refcache gc' keeps");
    }

    run(copy, "gc --wait 0s --delete --ignore-other-catalogs");
    assertThat(run(copy, "gc --wait 0s --delete --ignore-other-catalogs").out())
        .doesNotContain("Left alone");
    assertThat(orphan).doesNotExist();
    assertThat(new Engine(Rest.catalog(node.url() + "/iceberg/main").loadTable(NAME)).rows())
        .hasSize(2);
  }

  /** The embedded programs lack pg_dump. */
  private TestDatabase restoredDump() {
    String programs = System.getenv().getOrDefault("REFCACHE_TEST_POSTGRES_BIN", "");
    if (programs.isEmpty()) {
      return production.copy();
    }
    TestDatabase copy = TestDatabase.create();
    Programs.run(programs + "/pg_dump", "-Fc", "--file=" + backup, "--dbname=" + uri(production));
    Programs.run(programs + "/pg_restore", "--dbname=" + uri(copy), backup.toString());
    return copy;
  }

  private NodeProcess released() {
    return new NodeProcess(production)
        .jar(LatestRelease.file("target/quarkus-app/quarkus-run.jar"))
        .set(LOCATION, warehouse);
  }

  private void append() {
    var engine = new Engine(table);
    engine.append(List.of(engine.row(1, 1)));
  }

  private Run run(TestDatabase database, String command) {
    var settings = new HashMap<>(database.settings());
    settings.put(LOCATION, warehouse.toString());
    return Run.of(settings, (Object[]) command.split(" ")).succeeded();
  }

  private static String uri(TestDatabase database) {
    return "postgresql://%s:%s@127.0.0.1:%d/%s"
        .formatted(database.username(), database.password(), database.port(), database.name());
  }
}
