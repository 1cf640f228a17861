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
  /** For each host of the URL. */
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);

  /**
   * For all hosts together. The driver then passes over those that failed, so the next try gets
   * further.
   */
  static final Duration LOGIN_TIMEOUT = Duration.ofSeconds(10);

  /**
   * Has the server end a session whose client has vanished, within about half a minute, and with it
   * any statement. A pooler may hand these on to other sessions, which they do not harm.
   */
  private static final String NOTICE_LOST_CLIENT =
      """
      select set_config(name, value, false)
      from (values ('tcp_keepalives_idle', '10'), ('tcp_keepalives_interval', '5'), ('tcp_keepalives_count', '3'),
        ('tcp_user_timeout', '25000'), ('client_connection_check_interval', '2000')) as wanted (name, value)
      where current_setting(name, true) is not null and version() like '%linux%'
      """;

  private ConnectionPool() {}

  /** A pool that connects on demand. Parameters in the URL win over those set here. */
  static AgroalDataSource open(
      DatabaseAddress address, int size, Duration acquisitionTimeout, Duration socketTimeout) {
    var connections =
        new AgroalConnectionFactoryConfigurationSupplier()
            .connectionProviderClass(Driver.class)
            .jdbcUrl(address.url())
            .trackJdbcResources(false)
            .initialSql(NOTICE_LOST_CLIENT)
            .jdbcProperty("targetServerType", address.readOnly() ? "preferPrimary" : "primary")
            .jdbcProperty("socketFactory", LingeringSockets.class.getName())
            .jdbcProperty("cancelSignalTimeout", "1")
            .jdbcProperty("ApplicationName", "refcache")
            .jdbcProperty("tcpKeepAlive", "true")
            .jdbcProperty("logServerErrorDetail", "false")
            .jdbcProperty("connectTimeout", Long.toString(CONNECT_TIMEOUT.toSeconds()))
            .jdbcProperty("loginTimeout", Long.toString(LOGIN_TIMEOUT.toSeconds()))
            .jdbcProperty("socketTimeout", Long.toString(socketTimeout.toSeconds()));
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
                          .acquisitionTimeout(acquisitionTimeout)
                          // A flush takes a moment, in which a retry would get the same connection.
                          .exceptionSorter(SqlErrors::isStale)
                          .reapTimeout(Duration.ofMinutes(5))
                          .connectionFactoryConfiguration(connections)));
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot set up connections to " + address, e);
    }
  }
}
