package io.refcache.cli;

import static io.refcache.cli.Manual.blocks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Programs;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestIssuer;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Runs the guides' blocks in a shell, with each command as a process of its own. */
class RecipesIT {
  private static final TableIdentifier ORDERS = TableIdentifier.of("shop", "orders");
  private static final String FOLLOW = "docs/guides/follow-changes.md";

  private final Path jq = Programs.require("jq");
  private final Path folder = Reaper.temporaryFolder("recipes");
  private final TestIssuer issuer = new TestIssuer();
  private final NodeProcess node = issuer.protect(new NodeProcess(TestDatabase.create()));
  private long rows;

  @AfterEach
  void stop() {
    node.close();
    issuer.close();
  }

  @Test
  void eachRecipeDoesWhatItSays() throws Exception {
    var rules = new Properties();
    rules.load(new StringReader(blocks("docs/operate/access-rules.md", "Protect main").get(0)));
    rules.forEach((name, rule) -> node.set(name.toString(), rule));
    node.set("nessie.catalog.warehouses.lake.location", Reaper.temporaryFolder("lake"))
        .start()
        .awaitCaching();
    issuer.addClient("etl", "secret", "engineers");
    issuer.addClient("ada", "secret", "admins");
    script(
        "refcache",
        "exec '%s' -XX:TieredStopAtLevel=1 -jar '%s' \"$@\""
            .formatted(Programs.java(), NodeProcess.packagedJar().toAbsolutePath()));
    script("job", "echo \"$1\" >> jobs");
    var catalog =
        Rest.catalog(node.url() + "/iceberg/main", "token", issuer.token("ada", "admins"));
    catalog.createNamespace(Namespace.of("shop"));
    append(catalog.createTable(ORDERS, Engine.SCHEMA));

    assertThatThrownBy(() -> append(table("main")))
        .hasMessageContaining("COMMIT_CHANGE_AGAINST_REFERENCE");
    assertThat(
            shell(
                "etl",
                "refcache revert HEAD || echo $?; refcache branch reset main HEAD~1 || echo $?"))
        .containsPattern("COMMIT_CHANGE_AGAINST_REFERENCE.*\n5\n.*ASSIGN_REFERENCE_TO_HASH.*\n5\n");

    List<String> publish = blocks("docs/guides/branch-and-merge.md", "Write, audit, publish");
    shell("etl", publish.get(0));
    append(table("load"));
    assertThat(shell("etl", publish.get(1)))
        .contains("changed  table shop.orders", "rows     +1 -0  (1 -> 2)", "dry run");
    assertThat(new Engine(table("main")).rows()).hasSize(1);
    assertThat(shell("etl", publish.get(2))).contains("main is now at", "Deleted branch load");
    assertThat(new Engine(table("main")).rows()).hasSize(2);

    assertThat(shell("etl", blocks(FOLLOW, "Find who changed a table").get(0)))
        .containsPattern("etl +merge +main +\\w{10}\\.\\.\\w{10} +from load: shop.orders")
        .containsPattern("etl +commit +load")
        .containsPattern("etl +Merged load at");

    Process follower =
        start(
            "etl",
            blocks(FOLLOW, "Trigger a job on a commit").get(0),
            folder.resolve("follower.log"));
    try {
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> folder.resolve("cursor").toFile().length() > 0);
      List<String> undo = blocks("docs/guides/undo.md", "Undo a bad load");
      assertThat(shell("ada", undo.get(0) + undo.get(1)))
          .contains("rows     +1 -0", "revert  shop.orders", "Already up to date.");
      assertThat(new Engine(table("main")).rows()).hasSize(1);

      String tip =
          node.api()
              .withHeader("Authorization", "Bearer " + issuer.token("ada", "admins"))
              .head("main");
      await()
          .atMost(Duration.ofSeconds(30))
          .ignoreExceptions()
          .untilAsserted(
              () ->
                  assertThat(Files.readAllLines(folder.resolve("jobs")))
                      .containsExactly("main@" + tip));
    } finally {
      List<ProcessHandle> children = follower.descendants().toList();
      follower.destroy();
      children.forEach(ProcessHandle::destroy);
    }
    assertThat(shell("nobody", "refcache tag || echo $?"))
        .contains("The issuer gave no token: invalid_client\n5");
  }

  private void script(String name, String line) throws IOException {
    assertThat(
            Files.writeString(folder.resolve(name), "#!/bin/sh\n" + line + "\n")
                .toFile()
                .setExecutable(true))
        .isTrue();
  }

  private String shell(String client, String commands) throws Exception {
    Path log = folder.resolve("shell.log");
    Process shell = start(client, commands, log);
    assertThat(shell.waitFor(2, TimeUnit.MINUTES)).isTrue();
    assertThat(shell.exitValue()).as("%s%s", commands, Files.readString(log)).isZero();
    return Files.readString(log);
  }

  private Process start(String client, String commands, Path log) throws IOException {
    var shell =
        new ProcessBuilder("sh", "-ec", commands)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    shell
        .environment()
        .putAll(
            Map.of(
                "PATH",
                folder + ":" + jq.getParent() + ":" + System.getenv("PATH"),
                "NO_COLOR",
                "1",
                "REFCACHE_URL",
                node.url(),
                "REFCACHE_ISSUER",
                issuer.url(),
                "REFCACHE_CLIENT_ID",
                client,
                "REFCACHE_CLIENT_SECRET",
                "secret"));
    return shell.start();
  }

  private Table table(String branch) {
    return Rest.catalog(
            node.url() + "/iceberg/" + branch, "token", issuer.token("etl", "engineers"))
        .loadTable(ORDERS);
  }

  private void append(Table table) {
    var engine = new Engine(table);
    engine.append(List.of(engine.row(++rows, rows)));
  }
}
