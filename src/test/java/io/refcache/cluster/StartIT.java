package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nodes that are given no database, or one that they cannot use. */
class StartIT {
  @Test
  void aMisspeltSettingStopsTheStart() {
    String misspelt = "nessie.version.store.persist.reference-cache-tll";

    assertRefused(new NodeProcess().set(misspelt, "PT1M"), misspelt);
  }

  @Test
  void aDamagedFileStopsTheServerAndCommandsAlike() throws IOException {
    var node = new NodeProcess().environment("QUARKUS_CONFIG_LOCATIONS", "rules.properties");
    Files.writeString(
        node.folder().resolve("rules.properties"),
        "nessie.server.authorization.rules.a=role == 'a' \\ \n  && ref == 'main'\n");
    String problem = "rules.properties, line 2: is neither a setting";

    assertRefused(node, problem);
    assertThat(node.launch("verify").awaitExit()).isEqualTo(1);
    assertThat(node.log().lines()).filteredOn(line -> line.contains(problem)).hasSize(2);
  }

  @Test
  void aWrongSettingOfQuarkusIsNamed() {
    assertRefused(
        new NodeProcess()
            .set("quarkus.http.port", "http")
            .set("quarkus.http.ssl.certificate.files", "gone.crt"),
        "quarkus.http.port: expected a whole number",
        "certificate.files: expected a readable file");
    assertRefused(
        new NodeProcess().set("quarkus.http.insecure-requests", "no"),
        "quarkus.http.insecure-requests",
        "allowed values");
  }

  @Test
  @Tag("long")
  void aStartThatFailsLateStopsTheEmbeddedDatabase() {
    assertRefused(new NodeProcess().set("refcache.database.schema", "pg_reserved"), "pg_reserved");
  }

  @Test
  void aTakenPortIsNamed() throws IOException {
    try (var node = new NodeProcess(TestDatabase.create());
        var taken = new ServerSocket(node.managementPort(), 1, InetAddress.getLoopbackAddress())) {
      assertRefused(node, ":" + taken.getLocalPort() + ": Address already in use");
    }
  }

  @Test
  void aMissingUrlIsAnErrorWhenTheEmbeddedDatabaseIsOff() {
    assertRefused(
        new NodeProcess().environment("REFCACHE_EMBEDDED_ENABLED", "false"),
        "quarkus.datasource.jdbc.url");
  }

  @Test
  void aMissingUrlIsAnErrorUnderKubernetes() {
    assertRefused(
        new NodeProcess().environment("KUBERNETES_SERVICE_HOST", "127.0.0.1"),
        "quarkus.datasource.jdbc.url");
  }

  @Test
  void nodesFromACopiedFolderShareAnEmbeddedDatabaseThatSurvivesBeingKilled() throws IOException {
    Path jar = copyOfTheService();
    Path data = Reaper.temporaryFolder("embedded").resolve("data");
    Path processFile = data.resolve("postgresql/postmaster.pid");
    Reaper.stopPostgresAtExit(processFile);
    try (var first = new NodeProcess().jar(jar).set("refcache.embedded.directory", data);
        var second = new NodeProcess().jar(jar).set("refcache.embedded.directory", data)) {
      NodeProcess.startAll(first, second);
      String tip = first.api().commitTable("main", EMPTY, "one").hash();
      assertThat(second.api().head("main")).isEqualTo(tip);

      ProcessHandle postgres = processIn(processFile);
      first.stop();
      second.api().commitTable("main", tip, "two").ok();
      assertThat(processIn(processFile)).isEqualTo(postgres);

      second.kill();
      first.start().api().commitTable("main", tip, "three").ok();
      assertThat(processIn(processFile)).isEqualTo(postgres);

      first.kill();
      postgres.destroyForcibly();
      assertThat(second.start().api().messages("main")).containsExactly("three", "two", "one");

      second.stop();
      assertThat(processFile).doesNotExist();
    }
  }

  private static void assertRefused(NodeProcess node, String... causes) {
    try (node) {
      assertThat(node.launch().awaitExit()).isNotZero();
      assertThat(node.log()).contains(causes).doesNotContain("\tat ");
      assertThat(ProcessHandle.allProcesses().flatMap(each -> each.info().commandLine().stream()))
          .noneMatch(command -> command.contains(node.folder().resolve("data").toString()));
    }
  }

  private static ProcessHandle processIn(Path processFile) throws IOException {
    return ProcessHandle.of(Long.parseLong(Files.readAllLines(processFile).get(0))).orElseThrow();
  }

  private static Path copyOfTheService() throws IOException {
    Path original = NodeProcess.packagedJar().getParent();
    Path copy = Reaper.temporaryFolder("copy").resolve("refcache");
    try (var files = Files.walk(original)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(original.relativize(file)));
      }
    }
    return copy.resolve("quarkus-run.jar");
  }

  @Test
  void aNodeWaitsForItsDatabaseAndSaysWhy() {
    var database = TestDatabase.create();
    try (var link = new TcpProxy(database.port());
        var node = new NodeProcess(database.through(link.port()))) {
      link.refuse();
      node.launch();
      eventually()
          .atMost(Duration.ofSeconds(90))
          .ignoreException(UncheckedIOException.class)
          .until(() -> node.api().ref("main").status() == 503);

      node.management().get("/q/health/live").ok();
      Reply readiness = node.management().get("/q/health/ready");
      assertThat(readiness.status()).isEqualTo(503);
      assertThat(readiness.body()).contains("refused");
      assertThat(node.metric("refcache_database_up")).isZero();
      node.management().get("/status").ok();
      Reply status = node.management().get("/status/cluster.json");
      assertThat(status.status()).isEqualTo(503);
      assertThat(status.text("/message")).contains("waiting for its database", "refused");
      assertThat(node.log()).contains("waiting for the database").doesNotContain("\tat ");

      link.pass();
      node.awaitReady().awaitCaching();
      node.api().commitTable("main", EMPTY, "table").ok();
      node.management().get("/status/cluster.json").ok();
    }
  }

  @Test
  void aWrongPasswordIsNotWaitedOut() {
    assertRefused(
        new NodeProcess(TestDatabase.create()).set("quarkus.datasource.password", "wrong"),
        "password authentication failed");
  }
}
