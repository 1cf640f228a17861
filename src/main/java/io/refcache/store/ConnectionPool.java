package io.refcache.store;

import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalConnectionFactoryConfigurationSupplier;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import java.sql.SQLException;
import java.time.Duration;
import org.postgresql.Driver;

/** Builds the pools. */
final class ConnectionPool {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);

  private ConnectionPool() {}

  /** A pool that connects on demand. Parameters in the URL win over those set here. */
  static AgroalDataSource open(DatabaseAddress address, int size, Duration replyTimeout) {
    var connections =
        new AgroalConnectionFactoryConfigurationSupplier()
            .connectionProviderClass(Driver.class)
            .jdbcUrl(address.url())
            .trackJdbcResources(false)
            .jdbcProperty("ApplicationName", "refcache")
            .jdbcProperty("tcpKeepAlive", "true")
            .jdbcProperty("logServerErrorDetail", "false")
            .jdbcProperty("connectTimeout", Long.toString(CONNECT_TIMEOUT.toSeconds()))
            .jdbcProperty("loginTimeout", Long.toString(CONNECT_TIMEOUT.toSeconds()))
            .jdbcProperty("socketTimeout", Long.toString(replyTimeout.toSeconds()));
    if (address.username() != null) {
      connections.principal(new NamePrincipal(address.username()));
    }
    if (address.password() != null) {
      connections.credential(new SimplePassword(address.password()));
    }
    try {
      return AgroalDataSource.from(
          new AgroalDataSourceConfigurationSupplier()
              .connectionPoolConfiguration(
                  pool ->
                      pool.maxSize(size)
                          .acquisitionTimeout(CONNECT_TIMEOUT)
                          // A flush takes a moment, in which a retry would get the same connection.
                          .exceptionSorter(Database::isStale)
                          .reapTimeout(Duration.ofMinutes(5))
                          .connectionFactoryConfiguration(connections)));
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot set up connections to " + address, e);
    }
  }
}
