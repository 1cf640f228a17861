package io.refcache.testing;

import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalPropertiesReader;
import io.agroal.api.exceptionsorter.PostgreSQLExceptionSorter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.cluster.node.DataSourceConfig;
import io.refcache.cluster.node.TestNode;
import io.refcache.settings.DataSourceSettings;
import io.refcache.settings.Settings;
import io.refcache.store.postgres.connection.ConnectionPool;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.connection.Schema;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Makes the datasource from a node's settings, as Quarkus does in a process of its own. */
public final class TestPools {
  private TestPools() {}

  public static ConnectionPool open(DataSourceConfig config) {
    Map<String, String> values = config.values();
    var properties = new HashMap<String, String>();
    properties.put("jdbcUrl", values.get("jdbc.url"));
    properties.put("principal", values.get("username"));
    properties.put("credential", values.get("password"));
    properties.put("maxSize", values.get("jdbc.max-size"));
    properties.put("initialSQL", values.get("jdbc.new-connection-sql"));
    properties.put("acquisitionTimeout", "PT5S");
    var configuration = new AgroalPropertiesReader().readProperties(properties).modify();
    var pool =
        configuration
            .connectionPoolConfiguration()
            .exceptionSorter(new PostgreSQLExceptionSorter());
    values.forEach(
        (name, value) -> {
          if (name.startsWith(DataSourceSettings.DRIVER)) {
            pool.connectionFactoryConfiguration()
                .jdbcProperty(name.substring(DataSourceSettings.DRIVER.length()), value);
          }
        });
    try {
      return new ConnectionPool(AgroalDataSource.from(configuration), config.isReadOnly(), true);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public static ConnectionPool open(Settings settings) {
    return open(new DataSourceConfig(settings.database(), false));
  }

  public static ConnectionPool open(TestDatabase database, String url, int size, boolean readOnly) {
    var values = new HashMap<>(database.settings());
    values.put("quarkus.datasource.jdbc.url", url);
    values.put("quarkus.datasource.jdbc.max-size", Integer.toString(size));
    return open(new DataSourceConfig(TestNode.settings(values).database(), readOnly));
  }

  public static Schema migrate(TestDatabase database, String url) {
    try (ConnectionPool pool = open(database, url, 1, false)) {
      return Schema.migrate(pool, null, false);
    }
  }

  /** Migrates the database, and connects to it. */
  public static Database connect(TestDatabase database, int size) {
    ConnectionPool pool = open(database, database.url(), size, false);
    return new Database(
        pool, Schema.migrate(pool, null, false), Duration.ofSeconds(30), new SimpleMeterRegistry());
  }
}
