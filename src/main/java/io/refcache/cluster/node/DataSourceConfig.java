package io.refcache.cluster.node;

import io.refcache.settings.DataSourceSettings;
import io.refcache.settings.DatabaseSettings;
import io.refcache.settings.Parsers;
import io.refcache.store.embedded.EmbeddedDatabase;
import io.refcache.store.postgres.connection.ConnectionPool;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All settings of a node's datasource: the operator's, over Refcache's defaults. Without a URL, it
 * keeps the embedded database open.
 */
public final class DataSourceConfig implements AutoCloseable {
  private final DatabaseSettings settings;
  private final boolean readOnly;
  private final @Nullable EmbeddedDatabase embedded;

  /** Blocks while the embedded database starts. */
  public DataSourceConfig(DatabaseSettings settings, boolean readOnly) {
    if (settings.isEmbedded() && !EmbeddedDatabase.isAvailable()) {
      throw new IllegalStateException(
          DatabaseSettings.URL + " is required: this build has no embedded database");
    }
    this.settings = settings;
    this.readOnly = readOnly;
    this.embedded =
        settings.isEmbedded() ? EmbeddedDatabase.open(settings.embeddedDirectory()) : null;
  }

  /** Null for Quarkus's default datasource. */
  public @Nullable String name() {
    return settings.dataSource().name();
  }

  public DatabaseSettings settings() {
    return settings;
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  /** By the names that follow the datasource's prefix, such as {@code jdbc.url}. */
  public Map<String, String> values() {
    Map<String, String> values = new HashMap<>();
    ConnectionPool.driverProperties(readOnly, settings.replyTimeout())
        .forEach((name, value) -> values.put(DataSourceSettings.DRIVER + name, value));
    values.put("jdbc.new-connection-sql", ConnectionPool.NOTICE_LOST_CLIENT);
    values.put("jdbc.detect-statement-leaks", "false");
    // A check of a silent connection would block the thread that also opens new ones.
    values.put("jdbc.background-validation-interval", "0");
    String loginTimeout = settings.dataSource().values().get("jdbc.login-timeout");
    if (loginTimeout != null) {
      // Quarkus sets only a default, which the driver's property would override.
      values.put(
          DataSourceSettings.DRIVER + "loginTimeout",
          Long.toString(Parsers.duration(loginTimeout).toSeconds()));
    }
    values.putAll(settings.dataSource().values());
    if (embedded != null) {
      values.putAll(
          Map.of(
              "jdbc.url",
              embedded.url(),
              "username",
              embedded.username(),
              "password",
              embedded.password()));
    }
    return values;
  }

  @Override
  public void close() {
    if (embedded != null) {
      embedded.close();
    }
  }
}
