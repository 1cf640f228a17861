package io.refcache.store.postgres.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestPools;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DatabaseTest {
  @Test
  void aRepeatedStatementNeverGetsTheConnectionThatJustBroke() {
    var server = TestDatabase.create();
    try (var link = new TcpProxy(server.port())) {
      String url = server.through(link.port()).url() + "?prepareThreshold=0";

      try (var database =
          new Database(
              TestPools.open(server, url, 1, false),
              new Schema("public"),
              Duration.ofSeconds(30),
              new SimpleMeterRegistry())) {
        // Many rounds, since it is a race with the pool's own thread.
        for (int round = 0; round < 40; round++) {
          var cut = link.cutAfterRequest(request -> request.contains("select 42"));

          assertThat(database.query(QueryKind.OTHER, "select 42", row -> row.getInt(1)))
              .containsExactly(42);
          cut.join();
        }
      }
    }
  }
}
