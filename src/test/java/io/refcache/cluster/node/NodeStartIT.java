package io.refcache.cluster.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.testing.Ports;
import io.refcache.testing.TestDatabase;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class NodeStartIT {
  private static final String SCHEMA = "refcache.database.schema";

  @Test
  void threeNodesStartAtOnceOnAnEmptyDatabase() throws Exception {
    var database = TestDatabase.create();
    var threads = Executors.newFixedThreadPool(3);
    for (int round = 0; round < 20; round++) {
      String schema = "round" + round;
      var together = new CyclicBarrier(3);
      Callable<UUID> start =
          () -> {
            together.await();
            try (var started = new TestNode(database, SCHEMA, schema)) {
              return started.node().description().id();
            }
          };
      for (Future<UUID> repository : threads.invokeAll(List.of(start, start, start))) {
        assertThat(database.query("select id from " + schema + ".repository"))
            .containsExactly(repository.get().toString());
      }
      assertThat(database.query("select name from " + schema + ".refs")).containsExactly("main");
    }
    threads.shutdown();
  }

  @Test
  void twoInstallationsShareADatabaseWithRolesThatCannotCreateSchemas() {
    var database = TestDatabase.create();
    for (String name : List.of("Team-One", "team_two")) {
      database.execute(
          "create role \"%s\" login password 'secret'; create schema \"%<s\" authorization \"%<s\""
              .formatted(name));
      database.execute("create table \"" + name + "\".unrelated (id int)");
      try (var node = installation(database, name)) {
        node.advance("of-" + name);
      }
    }

    try (var one = installation(database, "Team-One");
        var two = installation(database, "team_two")) {
      assertThat(one.refs().find("of-Team-One")).isPresent();
      assertThat(one.refs().find("of-team_two")).isEmpty();
      assertThat(two.refs().find("of-team_two")).isPresent();
      assertThat(one.node().cluster().membership().members()).hasSize(1);
    }
  }

  @Test
  void aSchemaOfALaterReleaseIsAccepted() {
    var database = TestDatabase.create();
    new TestNode(database).close();
    database.execute(
        "insert into refcache_schema_history (installed_rank, version, description, type, script,"
            + " installed_by, execution_time, success)"
            + " values (99, '99', 'later', 'SQL', 'V99__later.sql', 'test', 0, true)");

    try (var node = new TestNode(database)) {
      assertThat(node.refs().find("main")).isPresent();
    }
  }

  @Test
  void anUnreachableDatabaseIsNamed() {
    var nowhere = TestDatabase.create().through(Ports.free());

    assertThatThrownBy(() -> new TestNode(nowhere)).hasMessageContaining(nowhere.url());
  }

  private static TestNode installation(TestDatabase database, String name) {
    return new TestNode(
        new TestDatabase(database.port(), database.name(), name, "secret"), SCHEMA, name);
  }

  @Test
  void aRoleThatMayNotCreateTablesIsToldTheRemedyOnOneLine() {
    var database = TestDatabase.create();
    database.execute(
        "create role guest login password 'secret'; revoke create on schema public from public");
    var asGuest = new TestDatabase(database.port(), database.name(), "guest", "secret");

    assertThatThrownBy(() -> new TestNode(asGuest))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageEndingWith("GRANT USAGE, CREATE ON SCHEMA \"public\" TO guest")
        .hasMessageNotContaining("\n");

    database.execute("GRANT USAGE, CREATE ON SCHEMA \"public\" TO guest");
    new TestNode(asGuest).close();
  }
}
