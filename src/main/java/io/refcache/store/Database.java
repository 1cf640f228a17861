package io.refcache.store;

import static java.util.Objects.requireNonNull;

import io.agroal.api.AgroalDataSource;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.logging.RateLimitedLog;
import io.refcache.logging.Traces;
import io.refcache.model.UnavailableException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A pool of connections that runs SQL in which {@code ${schema}} stands for the schema. Every
 * failure is an {@link UnavailableException}. Nothing here relies on session state, so a pooler in
 * transaction mode may sit in between.
 */
public final class Database implements AutoCloseable {
  /** Reads the current row. */
  @FunctionalInterface
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Work on one connection, which must be left in auto-commit mode. */
  @FunctionalInterface
  public interface Work<T> {
    T run(Connection connection) throws SQLException;
  }

  /** The cause of a failure that came before anything was sent. */
  static final class NoConnectionException extends SQLException {
    NoConnectionException(String message, @Nullable Throwable cause) {
      super(message, cause);
    }
  }

  private static final RateLimitedLog LOG = new RateLimitedLog(Database.class);

  private final AgroalDataSource pool;
  private final String quotedSchema;
  private final Map<String, String> qualified = new ConcurrentHashMap<>();
  private final Map<QueryKind, Counter> roundTrips = new EnumMap<>(QueryKind.class);
  private volatile boolean knownDown;

  public Database(
      DatabaseAddress address,
      Schema schema,
      int connections,
      Duration replyTimeout,
      MeterRegistry meters) {
    this.pool = ConnectionPool.open(address, connections, replyTimeout);
    this.quotedSchema = schema.quotedName();
    for (QueryKind kind : QueryKind.values()) {
      roundTrips.put(
          kind,
          meters.counter(
              "refcache.database.queries", "kind", kind.name().toLowerCase(Locale.ROOT)));
    }
  }

  /** The most connections that it opens. */
  int connections() {
    return pool.getConfiguration().connectionPoolConfiguration().maxSize();
  }

  /** While the database is known to be down, calls fail at once instead of piling up. */
  public void setKnownDown(boolean down) {
    if (down && !knownDown) {
      pool.flush(AgroalDataSource.FlushMode.ALL);
    }
    knownDown = down;
  }

  /** Runs a statement that is safe to repeat, and repeats it once if its connection was stale. */
  public <T> List<T> query(
      QueryKind kind, String sql, RowReader<T> reader, @Nullable Object... parameters) {
    try {
      return queryOnce(kind, sql, reader, parameters);
    } catch (UnavailableException e) {
      if (e.getCause() instanceof SQLException cause && isStale(cause) && !isTimeout(cause)) {
        return queryOnce(kind, sql, reader, parameters);
      }
      throw e;
    }
  }

  /** Runs a statement that is safe to repeat, for its effect. */
  public void execute(QueryKind kind, String sql, @Nullable Object... parameters) {
    query(kind, sql, row -> true, parameters);
  }

  /** Runs a statement at most once. If this throws, it may still take effect. */
  public <T> List<T> queryOnce(
      QueryKind kind, String sql, RowReader<T> reader, @Nullable Object... parameters) {
    return withConnection(kind, connection -> run(connection, sql, reader, parameters));
  }

  /**
   * Runs statements, and reads the rows of the last. They usually share a round trip, but the
   * driver does not promise them one transaction.
   */
  public <T> List<T> run(
      Connection connection, String sql, RowReader<T> reader, @Nullable Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(qualify(sql))) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      boolean hasRows = statement.execute();
      ResultSet last = null;
      while (hasRows || statement.getUpdateCount() != -1) {
        last = statement.getResultSet();
        hasRows = statement.getMoreResults(PreparedStatement.KEEP_CURRENT_RESULT);
      }
      List<T> rows = new ArrayList<>();
      while (last != null && last.next()) {
        rows.add(reader.read(last));
      }
      return rows;
    }
  }

  public <T> T withConnection(QueryKind kind, Work<T> work) {
    Traces.Step step = Traces.begin("postgresql", kind);
    try (Connection connection = connect()) {
      requireNonNull(roundTrips.get(kind)).increment();
      return work.run(connection);
    } catch (SQLException e) {
      step.failQuery(e.getSQLState());
      if (isStale(e)) {
        // A restart or failover spoils all pooled connections alike.
        pool.flush(AgroalDataSource.FlushMode.GRACEFUL);
      }
      LOG.warn(String.valueOf(e.getSQLState()), "A database call failed: " + e.getMessage());
      throw new UnavailableException("The database is not available.", e);
    } finally {
      step.close();
    }
  }

  /** Puts the schema in. {@code sql} must be one of a fixed set of texts. */
  public String qualify(String sql) {
    return qualified.computeIfAbsent(sql, text -> text.replace("${schema}", quotedSchema));
  }

  private Connection connect() throws NoConnectionException {
    if (knownDown) {
      throw new NoConnectionException("it does not answer this node's heartbeats", null);
    }
    try {
      return pool.getConnection();
    } catch (SQLException e) {
      throw new NoConnectionException("no connection: " + e.getMessage(), e);
    }
  }

  /** Connection lost (08), server shutting down (57P), or server read-only (25006). */
  static boolean isStale(SQLException e) {
    String state = String.valueOf(e.getSQLState());
    return state.startsWith("08") || state.startsWith("57P") || state.equals("25006");
  }

  private static boolean isTimeout(SQLException e) {
    return e.getCause() instanceof SocketTimeoutException;
  }

  @Override
  public void close() {
    pool.close();
  }
}
