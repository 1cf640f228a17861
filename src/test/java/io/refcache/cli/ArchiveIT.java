package io.refcache.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refcache.testing.Ports;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The unpacked release archive, with its embedded database and a settings file. */
class ArchiveIT {
  private static final String NAME = "refcache-" + System.getProperty("release.version");

  private final Path folder = Reaper.temporaryFolder("an archive");

  @Test
  void servesAndRunsCommandsBesideTheServer() throws IOException {
    String archive = Path.of("target", NAME + ".tar.gz").toAbsolutePath().toString();
    finish(new ProcessBuilder("tar", "-xzf", archive).directory(folder.toFile())).succeeded();
    Files.createSymbolicLink(folder.resolve("refcache"), folder.resolve(NAME + "/bin/refcache"));
    int port = Ports.free();
    int managementPort = Ports.free();
    // Commands read this too, so one that opened a port would fail.
    Files.writeString(
        Files.createDirectory(folder.resolve("config")).resolve("application.properties"),
        """
        \uFEFFquarkus.http.port=%d
        quarkus.management.port=%d
        %%prod.refcache.embedded.directory=store
        """
            .formatted(port, managementPort));
    var api = new TestClient("http://127.0.0.1:" + port + "/api/v2");
    Path log = folder.resolve("server.log");
    ProcessBuilder serving = launcher();
    serving.environment().put("nessie.server.authorization.enabled", "true");
    serving.environment().put("nessie.server.authorization.rules.not-hidden", "ref != 'hidden'");
    Process server = Reaper.start(serving.redirectErrorStream(true).redirectOutput(log.toFile()));
    try {
      assertThat(run("--version").out()).isEqualTo(NAME.replace("refcache-", "Refcache ") + "\n");
      await()
          .atMost(Duration.ofSeconds(90))
          .ignoreExceptions()
          .until(() -> api.ref("main").ok() != null);
      assertThat(log).content().contains("Sign-in is off, and access rules are on (1)");
      assertThat(api.createBranch("hidden", TestClient.EMPTY).status()).isEqualTo(403);
      String tip = api.commitTable("main", TestClient.EMPTY, "orders").hash();
      api.assign("main", tip, TestClient.EMPTY).ok();
      assertThat(api.head("main")).isEqualTo(TestClient.EMPTY);

      assertThat(run("refs", "restore", "main").succeeded().err()).isEmpty();

      assertThat(api.head("main")).isEqualTo(tip);
      assertThat(run("status", "--url", "http://127.0.0.1:" + managementPort).succeeded().out())
          .containsPattern("database is up(?s:.*)caching +\\S+ +15m +15m")
          .contains("refs", "objects", "results");
      run("import", "nothing.gz").failedWith("does not exist");
    } finally {
      server.destroy();
      server.onExit().join();
    }

    assertThat(run("export", "backup.gz", "--json").succeeded().json().path("commits").asInt())
        .isEqualTo(1);
    assertThat(folder.resolve("store/postgresql/postmaster.pid")).doesNotExist();

    ProcessBuilder archiving =
        launcher().command(folder.resolve(NAME + "/app/archive-classes").toString());
    finish(archiving).succeeded();
    ProcessBuilder logging = launcher("--version");
    logging.environment().put("JAVA_OPTS", "-Xlog:class+load");
    assertThat(finish(logging).succeeded().out()).contains("source: shared objects file (top)");
  }

  private Run run(String... arguments) throws IOException {
    return finish(launcher(arguments));
  }

  private ProcessBuilder launcher(String... arguments) {
    var command = new ArrayList<>(List.of(folder.resolve("refcache").toString()));
    command.addAll(List.of(arguments));
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(n -> n.matches("(REFCACHE|NESSIE|QUARKUS|KUBERNETES)_.*"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx256m");
    return builder;
  }

  private Run finish(ProcessBuilder builder) throws IOException {
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    Process process =
        Reaper.start(builder.redirectOutput(out.toFile()).redirectError(err.toFile()));
    return new Run(
        process.onExit().join().exitValue(), Files.readString(out), Files.readString(err));
  }
}
