package io.refcache.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refcache.cluster.node.TestNode;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Quarkus's datasource settings, in a real process. */
class DataSourceIT {
  private static final String NAMED = "quarkus.datasource.postgresql.";

  private final TestDatabase database = TestDatabase.create();

  @Test
  void theNamedDatasourceServesWithItsPoolAndDriverProperties() {
    try (var node =
        named()
            .set(NAMED + "jdbc.min-size", 5)
            .set(NAMED + "jdbc.additional-jdbc-properties.ApplicationName", "catalog")
            .start()) {
      assertThat(node.awaitCaching().api().get("/trees/main").status()).isEqualTo(200);

      String sessions =
          "select application_name from pg_stat_activity where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()";
      await()
          .untilAsserted(
              () ->
                  assertThat(database.query(sessions))
                      .hasSizeGreaterThan(5)
                      .containsOnly("catalog"));
      assertThat(node.log()).doesNotContain("WARN");
    }
  }

  @Test
  void aCommandUsesItTooAndPrintsOnlyItsResult() {

    TestNode.tool(database.settings()).close();
    try (var command = named().launch("verify", "--json")) {
      assertThat(command.awaitExit()).as(command::log).isZero();
      assertThat(command.log()).startsWith("{");
    }
  }

  @Test
  void aNewPasswordInTheCredentialsFolderIsUsedForNewConnections(@TempDir Path folder)
      throws IOException {
    String role = "role_" + database.name();
    database.execute("create role " + role + " superuser login password 'first$'");
    Files.writeString(folder.resolve("username"), role + "\n");
    Files.writeString(folder.resolve("password"), "first$\r\n");
    try (var node =
        new NodeProcess()
            .set("quarkus.datasource.jdbc.url", database.url())
            .set("quarkus.datasource.credentials-provider", folder)
            .start()) {
      node.awaitCaching();

      Files.writeString(folder.resolve("password"), "second");
      database.execute("alter role " + role + " password 'second'");
      String sessions = " from pg_stat_activity where usename = '" + role + "'";
      assertThat(database.query("select pg_terminate_backend(pid, 5000)" + sessions)).isNotEmpty();

      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> node.api().get("/trees/" + "absent-" + UUID.randomUUID()).status() == 404);
      node.awaitCaching();
    }
  }

  private NodeProcess named() {
    return new NodeProcess()
        .set(NAMED + "jdbc.url", database.url())
        .set(NAMED + "username", database.username())
        .set(NAMED + "password", database.password());
  }
}
