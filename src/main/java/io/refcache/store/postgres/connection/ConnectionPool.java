package io.refcache.store.postgres.connection;

import static java.util.Objects.requireNonNull;

import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionFactoryConfiguration;
import io.agroal.api.configuration.supplier.AgroalConnectionFactoryConfigurationSupplier;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.exceptionsorter.PostgreSQLExceptionSorter;
import io.refcache.model.UnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.util.PSQLState;

/** A datasource, and the source of further pools that connect as it does. */
public final class ConnectionPool implements AutoCloseable {
  static final Duration ACQUISITION_TIMEOUT = Duration.ofSeconds(5);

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
  public static final String NOTICE_LOST_CLIENT =
      """
      select set_config(name, value, false)
      from (values ('tcp_keepalives_idle', '10'), ('tcp_keepalives_interval', '5'), ('tcp_keepalives_count', '3'),
        ('tcp_user_timeout', '25000'), ('client_connection_check_interval', '2000')) as wanted (name, value)
      where current_setting(name, true) is not null and version() like '%linux%'
      """;

  private final AgroalDataSource source;
  private final boolean readOnly;
  private final boolean owned;
  private volatile boolean closed;

  /**
   * @param readOnly nothing will be written, and a standby's older state will do
   * @param owned whether closing this closes the datasource. Quarkus closes its own.
   */
  public ConnectionPool(AgroalDataSource source, boolean readOnly, boolean owned) {
    this.source = source;
    this.readOnly = readOnly;
    this.owned = owned;
  }

  /** What a datasource must tell the driver for every wait to have a deadline. */
  public static Map<String, String> driverProperties(boolean readOnly, Duration replyTimeout) {
    return Map.of(
        "targetServerType",
        readOnly ? "preferPrimary" : "primary",
        "socketFactory",
        LingeringSockets.class.getName(),
        "cancelSignalTimeout",
        "1",
        "ApplicationName",
        "refcache",
        "tcpKeepAlive",
        "true",
        "logServerErrorDetail",
        "false",
        "connectTimeout",
        Long.toString(CONNECT_TIMEOUT.toSeconds()),
        "loginTimeout",
        Long.toString(LOGIN_TIMEOUT.toSeconds()),
        "socketTimeout",
        socketTimeout(replyTimeout));
  }

  /**
   * It is for what the pool and the driver send, and must not come before a statement's deadline.
   */
  private static String socketTimeout(Duration replyTimeout) {
    return Long.toString(replyTimeout.toSeconds() + 3);
  }

  /** A new pool with this one's URL, credentials and driver properties. */
  public ConnectionPool newPoolLikeThis(int size, Duration replyTimeout) {
    return newPoolLikeThis(size, ACQUISITION_TIMEOUT, replyTimeout);
  }

  ConnectionPool newPoolLikeThis(int size, Duration acquisitionTimeout, Duration replyTimeout) {
    var template = template();
    // Not the copy constructor, which would share the properties with the original.
    var connections =
        new AgroalConnectionFactoryConfigurationSupplier()
            .connectionProviderClass(template.connectionProviderClass())
            .jdbcUrl(template.jdbcUrl())
            .initialSql(template.initialSql())
            .principal(template.principal())
            .trackJdbcResources(false);
    template.credentials().forEach(connections::credential);
    template
        .jdbcProperties()
        .forEach((name, value) -> connections.jdbcProperty((String) name, (String) value));
    connections.jdbcProperty("socketTimeout", socketTimeout(replyTimeout));
    var configuration =
        new AgroalDataSourceConfigurationSupplier()
            .connectionPoolConfiguration(
                pool ->
                    pool.maxSize(size)
                        .acquisitionTimeout(acquisitionTimeout)
                        .exceptionSorter(new PostgreSQLExceptionSorter())
                        .reapTimeout(Duration.ofMinutes(5))
                        .connectionFactoryConfiguration(connections));
    try {
      return new ConnectionPool(AgroalDataSource.from(configuration), readOnly, true);
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot set up connections to " + this, e);
    }
  }

  /** Logs in once, as this pool would with other credentials, under the driver's names for them. */
  public void tryLogin(Map<String, String> credentials) throws SQLException {
    var template = template();
    var properties = new Properties();
    properties.putAll(template.jdbcProperties());
    if (template.principal() != null) {
      properties.put("user", template.principal().getName());
    }
    properties.putAll(credentials);
    requireNonNull(new org.postgresql.Driver().connect(template.jdbcUrl(), properties)).close();
  }

  Connection connect() throws SQLException {
    if (closed) {
      throw new SQLException(
          "this node is stopping", PSQLState.CONNECTION_UNABLE_TO_CONNECT.getState());
    }
    try {
      return source.getConnection();
    } catch (UnavailableException ofCredentialsProvider) {
      throw new SQLException(
          ofCredentialsProvider.getMessage(), PSQLState.CONNECTION_UNABLE_TO_CONNECT.getState());
    }
  }

  private AgroalConnectionFactoryConfiguration template() {
    return source.getConfiguration().connectionPoolConfiguration().connectionFactoryConfiguration();
  }

  AgroalDataSource source() {
    return source;
  }

  boolean isReadOnly() {
    return readOnly;
  }

  int size() {
    return source.getConfiguration().connectionPoolConfiguration().maxSize();
  }

  /** Closes a connection for good, so that it does not return to its pool. */
  static void discard(Connection pooled) {
    try {
      pooled.unwrap(PgConnection.class).abort(Runnable::run);
      pooled.clearWarnings();
    } catch (SQLException closed) {
      // This failure is how the pool learns to drop the connection.
    }
  }

  /** The URL without its query string, which may hold a password. */
  @Override
  public String toString() {
    return template().jdbcUrl().replaceFirst("\\?.*", "");
  }

  @Override
  public void close() {
    closed = true;
    if (owned) {
      source.close();
    }
  }
}
