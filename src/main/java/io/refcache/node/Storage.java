package io.refcache.node;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.embedded.EmbeddedDatabase;
import io.refcache.peers.Cluster;
import io.refcache.settings.DatabaseSettings;
import io.refcache.store.Database;
import io.refcache.store.DatabaseAddress;
import io.refcache.store.Schema;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The database of a node, migrated, with its two pools. */
record Storage(Database requests, Database control, @Nullable EmbeddedDatabase embedded)
    implements AutoCloseable {
  /** Short, because a heartbeat that hangs keeps the next one from being sent. */
  private static final Duration CONTROL_REPLY_TIMEOUT = Duration.ofSeconds(3);

  static Storage open(DatabaseSettings settings, boolean readOnly, MeterRegistry meters) {
    if (settings.url() != null) {
      var address =
          new DatabaseAddress(settings.url(), settings.username(), settings.password(), readOnly);
      return open(address, null, settings, meters);
    }
    if (!EmbeddedDatabase.isAvailable()) {
      throw new IllegalStateException(
          DatabaseSettings.URL + " is required: this build has no embedded database");
    }
    EmbeddedDatabase embedded = EmbeddedDatabase.open(settings.embeddedDirectory());
    try {
      var address =
          new DatabaseAddress(embedded.url(), embedded.username(), embedded.password(), readOnly);
      return open(address, embedded, settings, meters);
    } catch (RuntimeException e) {
      embedded.close();
      throw e;
    }
  }

  private static Storage open(
      DatabaseAddress address,
      @Nullable EmbeddedDatabase embedded,
      DatabaseSettings settings,
      MeterRegistry meters) {
    Schema schema = Schema.migrate(address, settings.schema());
    return new Storage(
        new Database(address, schema, settings.connections(), settings.replyTimeout(), meters),
        new Database(address, schema, Cluster.CONTROL_CONNECTIONS, CONTROL_REPLY_TIMEOUT, meters),
        embedded);
  }

  @Override
  public void close() {
    requests.close();
    control.close();
    if (embedded != null) {
      embedded.close();
    }
  }
}
