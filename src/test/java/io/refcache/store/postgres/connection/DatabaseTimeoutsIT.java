package io.refcache.store.postgres.connection;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.model.UnavailableException;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.RepositoryRow;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestPools;
import io.refcache.testing.TestServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class DatabaseTimeoutsIT {
  private static final String LENGTH = "select length(?::bytea)";

  @Test
  void aStatementThatIsStuckWhileBeingSentEndsAndThePoolGoesOn() throws IOException {
    try (var server = TestServer.startPrivate();
        var link = new TcpProxy(server.port())) {
      server.enableTls();
      TestDatabase target = server.createDatabase().through(link.port());
      TestPools.migrate(target, target.url());
      for (String mode : List.of("disable", "require")) {
        try (var database = open(target, target.url() + "?sslmode=" + mode)) {
          database.execute(OTHER, LENGTH, (Object) new byte[1]);
          link.pause(TcpProxy.Direction.TO_SERVER);

          assertThatThrownBy(() -> database.execute(OTHER, LENGTH, (Object) new byte[32 << 20]))
              .hasMessage("The database did not answer in time.");

          link.pass();
          await().until(database::probe);
        }
      }
    }
  }

  @Test
  void theServerEndsAStatementThatWasGivenUp() {
    var server = TestDatabase.create();
    try (var database = open(server, server.url())) {
      assertThatThrownBy(() -> database.execute(OTHER, "select pg_sleep(600)"))
          .isInstanceOf(UnavailableException.class);

      await()
          .until(
              () ->
                  server
                      .query(
                          "select 1 from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'")
                      .isEmpty());
    }
  }

  @Test
  void aCommitThatNoStandbyConfirmedIsNoSuccess() {
    try (var server = TestServer.startPrivate()) {
      TestDatabase target = server.createDatabase();
      target.execute("create table t (n int)");
      target.execute("alter system set synchronous_standby_names = 'away'");
      server.restart();
      try (var database = open(target, target.url())) {
        assertThatThrownBy(() -> database.execute(OTHER, "insert into t values (1)"))
            .isInstanceOf(UnavailableException.class);

        await()
            .until(
                () ->
                    target
                        .query("select 1 from pg_stat_activity where wait_event = 'SyncRep'")
                        .isEmpty());
      }
    }
  }

  @Test
  void thePrimaryIsFoundBehindAReadOnlyHostAndASilentOne() {
    try (var standby = TestServer.startPrivate();
        var primary = TestServer.startPrivate();
        var silent = new TcpProxy(primary.port())) {
      TestDatabase readOnly = standby.createDatabase();
      TestDatabase target = primary.createDatabase();
      readOnly.execute(
          "alter role refcache password '"
              + target.password()
              + "'; alter role refcache set default_transaction_read_only = on");
      silent.swallow();
      String url =
          "jdbc:postgresql://127.0.0.1:%d,%s,127.0.0.1:%d/%s"
              .formatted(standby.port(), silent.address(), primary.port(), target.name());

      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreException(UnavailableException.class)
          .until(() -> TestPools.migrate(target, url) != null);

      assertThat(target.query("select count(*) from refs")).containsExactly("0");
    }
  }

  @Test
  void anEpochPinsNoSnapshotAndOutlastsTheServersLimits() {
    var server = TestDatabase.create();
    TestPools.migrate(server, server.url());
    for (String limit :
        server.query(
            "select name from pg_settings where name in ('transaction_timeout', 'idle_in_transaction_session_timeout')")) {
      server.execute("alter database %s set %s = '1s'".formatted(server.name(), limit));
    }
    try (var database = TestPools.connect(server, 2)) {
      new RepositoryRow(database).initialize("main");
      String holder =
          "select coalesce(backend_xmin::text, 'none') from pg_stat_activity where datname = current_database() and state = 'idle in transaction'";

      var seen =
          Epoch.tryRun(
              database,
              epoch -> {
                LockSupport.parkNanos(Duration.ofMillis(1500).toNanos());
                return server.query(holder);
              });

      assertThat(seen).hasValue(List.of("none"));
    }
  }

  private static Database open(TestDatabase server, String url) {

    return new Database(
        TestPools.open(server, url, 1, true),
        new Schema("public"),
        Duration.ofSeconds(2),
        new SimpleMeterRegistry());
  }
}
