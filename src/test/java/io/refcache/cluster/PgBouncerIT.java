package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonToken;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Ports;
import io.refcache.testing.Programs;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Two small nodes with no service names, in their own schema, behind a transaction pooler. */
class PgBouncerIT {
  private static TestDatabase database;
  private static Process pooler;
  private static NodeProcess first;
  private static NodeProcess second;

  @BeforeAll
  static void start() throws IOException {
    Path program = Programs.require("pgbouncer");
    database = TestDatabase.create();
    TestDatabase pooled = database.through(Ports.free());
    pooler = startPooler(program, pooled.port());
    eventually().ignoreExceptions().until(() -> pooled.query("select 1").size() == 1);
    first = node(pooled);
    second = node(pooled);
    NodeProcess.startAll(first, second);
    first.awaitCaching();
    second.awaitCaching();
  }

  @AfterEach
  void noStatementFailed() {
    assertThat(first.log() + second.log()).doesNotContain("ERROR", "database call failed");
  }

  @AfterAll
  static void stop() {
    if (second != null) {
      first.close();
      second.close();
      pooler.destroy();
    }
  }

  @Test
  void theApiWorksAndKeepsToItsSchema() {
    String base = first.api().commitTable("main", EMPTY, "base").hash();
    second.api().createBranch("work", base).ok();
    Clients.together(
        32, i -> (i % 2 == 0 ? first : second).api().commitTable("work", base, "t" + i).ok());
    assertThat(second.api().head("main")).isEqualTo(base);

    String work = first.api().head("work");
    String merged = first.api().merge("main", base, "work", work).ok().text("/resultantTargetHash");

    assertThat(second.api().head("main")).isEqualTo(merged);
    assertThat(second.api().keys("main")).hasSize(33);
    assertThat(second.api().messages("work")).hasSize(33);
    assertThat(second.api().get("/trees/@" + base + "/diff/main").ok().json().path("diffs"))
        .hasSize(32);
    second.api().content("main", "t7").ok();
    second.api().assign("work", work, base).ok();
    first.api().delete("work", base).ok();
    assertThat(second.api().ref("work").status()).isEqualTo(404);
    assertThat(
            database.query(
                "select distinct schemaname from pg_tables"
                    + " where schemaname not in ('pg_catalog', 'information_schema')"))
        .containsExactly("lake");
  }

  @Test
  void usageIsCounted() {
    first.api().createBranch("counted", EMPTY).ok();
    var load = new UsageLoad(first, "counted");
    Clients.together(8, i -> load.read(List.of(first, second)).ok());

    load.awaitReportedBy(second);
    assertThat(UsageLoad.usage(first).get("/busiest/refs").ok().body()).contains("counted");
  }

  @Test
  @Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  @Tag("long")
  void aMillionRefsAreListedOnASmallHeap() throws IOException {
    database.execute(
        """
        insert into lake.refs (name, type, tip)
        select 'tag-' || number, 'TAG', decode('%s', 'hex')
        from generate_series(1000000, 1999999) as number
        """
            .formatted(EMPTY));
    database.execute("analyze lake.refs");

    int tags = 0;
    try (var body = URI.create(first.apiUrl() + "/trees").toURL().openStream();
        var parser = new JsonFactory().createParser(body)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.VALUE_STRING && parser.getText().equals("TAG")) {
          tags++;
        }
      }
    }

    assertThat(tags).isEqualTo(1_000_000);
  }

  private static NodeProcess node(TestDatabase pooled) {
    return new NodeProcess(pooled)
        .set("quarkus.datasource.jdbc.url", pooled.url() + "?prepareThreshold=0")
        .set("refcache.database.schema", "lake")
        .jvmOptions("-Xmx256m", "-XX:+ExitOnOutOfMemoryError");
  }

  private static Process startPooler(Path program, int port) throws IOException {
    Path folder = Reaper.temporaryFolder("pgbouncer");
    Files.writeString(
        folder.resolve("users"),
        "\"%s\" \"%s\"\n".formatted(database.username(), database.password()));
    // Few server connections, taken in turn and wiped after each use, expose any session state.
    Files.writeString(
        folder.resolve("pgbouncer.ini"),
        """
        [databases]
        * = host=127.0.0.1 port=%d
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = scram-sha-256
        auth_file = users
        pool_mode = transaction
        default_pool_size = 6
        server_round_robin = 1
        server_reset_query_always = 1
        """
            .formatted(database.port(), port));
    var command = new ArrayList<>(List.of(program.toString(), "pgbouncer.ini"));
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(0, List.of("unshare", "--user")); // PgBouncer refuses root.
    }
    return Reaper.start(
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile()));
  }
}
