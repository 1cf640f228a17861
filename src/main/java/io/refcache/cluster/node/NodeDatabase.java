package io.refcache.cluster.node;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.peers.Cluster;
import io.refcache.settings.DatabaseSettings;
import io.refcache.store.postgres.connection.ConnectionPool;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.connection.Schema;
import java.time.Duration;

/**
 * The database of a node, migrated. Leases have a pool of their own, so that no load delays them.
 */
record NodeDatabase(Database requests, Database control) implements AutoCloseable {
  /** Short, because a heartbeat that hangs keeps the next one from being sent. */
  private static final Duration CONTROL_REPLY_TIMEOUT = Duration.ofSeconds(3);

  static NodeDatabase open(
      ConnectionPool pool, DatabaseSettings settings, boolean importing, MeterRegistry meters) {
    Schema schema = Schema.migrate(pool, settings.schema(), importing);
    return new NodeDatabase(
        new Database(pool, schema, settings.replyTimeout(), meters),
        new Database(
            pool.newPoolLikeThis(Cluster.CONTROL_CONNECTIONS, CONTROL_REPLY_TIMEOUT),
            schema,
            CONTROL_REPLY_TIMEOUT,
            meters));
  }

  @Override
  public void close() {
    requests.close();
    control.close();
  }
}
