package io.refcache.store.postgres.connection;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.agroal.api.AgroalDataSource;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.model.UnavailableException;
import io.refcache.support.NonBlocking;
import io.refcache.support.telemetry.MissTrail;
import io.refcache.support.telemetry.RateLimitedLog;
import io.refcache.support.telemetry.Traces;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool of connections that runs SQL in which {@code ${schema}} stands for the schema, and {@code
 * ${primary}} for a condition that fails on a standby. Every statement has a deadline, and every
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
  public static final class NoConnectionException extends SQLException {
    NoConnectionException(SQLException cause) {
      super("no connection: " + SqlErrors.detail(cause), cause.getSQLState());
    }
  }

  private static final RateLimitedLog LOG = new RateLimitedLog(Database.class);

  private static final Duration WRITER_TIMEOUT = Duration.ofSeconds(3);

  /** Reads no row, but needs what requests need: the tables, unlocked, and the right to them. */
  private static final String PROBE =
      "select from ${schema}.refs, ${schema}.objs limit 0; select ${primary}";

  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);

  private final ConnectionPool pool;
  private final StatementTimeouts timeouts = new StatementTimeouts();
  private final DatabaseHealth health = new DatabaseHealth();
  private final Semaphore writers;
  private final Duration replyTimeout;
  private final String primaryCheck;
  private final String quotedSchema;
  private final Map<String, String> qualified = new ConcurrentHashMap<>();
  private final Map<QueryKind, Counter> roundTrips = new EnumMap<>(QueryKind.class);
  private volatile @Nullable BooleanSupplier knownDown;

  public Database(ConnectionPool pool, Schema schema, Duration replyTimeout, MeterRegistry meters) {
    this.pool = pool;
    this.writers = new Semaphore(pool.size() - pool.size() / 4, true);
    this.replyTimeout = replyTimeout;
    this.primaryCheck = pool.isReadOnly() ? "true" : "${schema}.require_primary()";
    this.quotedSchema = schema.quotedName();
    for (QueryKind kind : QueryKind.values()) {
      roundTrips.put(
          kind,
          meters.counter(
              "refcache.database.queries", "kind", kind.name().toLowerCase(Locale.ROOT)));
    }
  }

  /**
   * Runs statements that may wait for locks or a standby. They leave a quarter of the pool to
   * reads.
   */
  public <T> T asWriter(Supplier<T> statements) {
    try {
      if (writers.tryAcquire(WRITER_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
        try {
          return statements.get();
        } finally {
          writers.release();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    String message = "All connections for writes are waiting for the database.";
    LOG.warn("writers", message);
    throw new UnavailableException(message, new NoConnectionException(new SQLException(message)));
  }

  public DatabaseHealth health() {
    return health;
  }

  /** What recent calls have shown to be wrong, for people; empty if nothing is. */
  public String problem() {
    return health.problem();
  }

  public boolean isDiskFull() {
    return problem().equals(SqlErrors.DISK_FULL);
  }

  /**
   * While the database is known to be down, calls fail at once instead of piling up.
   *
   * @param stillDown is asked before each such failure, so that the first sign of recovery ends
   *     them; null if the database is up
   */
  public void setKnownDown(@Nullable BooleanSupplier stillDown) {
    if (stillDown != null && knownDown == null) {
      timeouts.expireAll();
    }
    knownDown = stillDown;
  }

  /** Whether a primary answers a query, even while it is known to be down. Blocks briefly. */
  public boolean probe() {
    try (Connection connection = pool.connect()) {
      timeouts.run(connection, PROBE_TIMEOUT, probed -> rows(probed, PROBE, row -> true));
      health.succeeded();
      return true;
    } catch (SQLException e) {
      failed(e);
      return false;
    }
  }

  /** Runs a statement that is safe to repeat, and repeats it once if its connection was stale. */
  public <T> List<T> query(
      QueryKind kind, String sql, RowReader<T> reader, @Nullable Object... parameters) {
    try {
      return queryOnce(kind, sql, reader, parameters);
    } catch (UnavailableException e) {
      if (e.getCause() instanceof SQLException cause
          && SqlErrors.isStale(cause)
          && !SqlErrors.isTimeout(cause)
          && !(cause instanceof NoConnectionException)) {
        return queryOnce(kind, sql, reader, parameters);
      }
      throw e;
    }
  }

  /** Runs a statement that is safe to repeat, for its effect. */
  public void execute(QueryKind kind, String sql, @Nullable Object... parameters) {
    query(kind, sql, row -> true, parameters);
  }

  /** Whether a {@link #query} gives any. */
  public boolean givesRows(QueryKind kind, String sql, @Nullable Object... parameters) {
    return !query(kind, sql, row -> true, parameters).isEmpty();
  }

  /** A {@link #query} that always gives a row. */
  public <T> T one(
      QueryKind kind, String sql, RowReader<T> reader, @Nullable Object... parameters) {
    return query(kind, sql, reader, parameters).get(0);
  }

  /** A {@link #query} that may give a row. */
  public <T> Optional<T> optional(
      QueryKind kind, String sql, RowReader<T> reader, @Nullable Object... parameters) {
    return query(kind, sql, reader, parameters).stream().findAny();
  }

  /** A {@link #query} whose rows have distinct keys. */
  public <K, V> Map<K, V> map(
      QueryKind kind,
      String sql,
      RowReader<Map.Entry<K, V>> reader,
      @Nullable Object... parameters) {
    return ImmutableMap.copyOf(query(kind, sql, reader, parameters));
  }

  /** A {@link #query} that runs {@link #asWriter}. */
  public <T> List<T> write(String sql, RowReader<T> reader, @Nullable Object... parameters) {
    return asWriter(() -> query(QueryKind.OTHER, sql, reader, parameters));
  }

  /** Repeats a statement that works on {@code most} rows, until it gives fewer. Returns the sum. */
  public long executeInBatches(String sql, Object parameter, int most) {
    long sum = 0;
    int rows;
    do {
      rows = query(QueryKind.OTHER, sql, row -> true, parameter, most).size();
      sum += rows;
    } while (rows == most);
    return sum;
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
    return timeouts.run(connection, replyTimeout, timed -> rows(timed, sql, reader, parameters));
  }

  private <T> List<T> rows(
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
      requireNoWarning(statement);
      List<T> rows = new ArrayList<>();
      while (last != null && last.next()) {
        rows.add(reader.read(last));
      }
      return rows;
    }
  }

  /** A commit whose wait for a standby someone cancels is reported as a success with a warning. */
  private static void requireNoWarning(PreparedStatement statement) throws SQLException {
    for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
      if (String.valueOf(next.getMessage()).contains("synchronous replication")) {
        throw new SQLException(next.getMessage(), next.getSQLState());
      }
    }
  }

  public <T> T withConnection(QueryKind kind, Work<T> work) {
    NonBlocking.beforeBlocking();
    MissTrail.current().fetched();
    Traces.Step step = Traces.begin("postgresql", kind);
    try (Connection connection = connect()) {
      requireNonNull(roundTrips.get(kind)).increment();
      T result = discardingIfStale(connection, work);
      health.succeeded();
      return result;
    } catch (SQLException e) {
      step.failQuery(e.getSQLState());
      failed(e);
      throw new UnavailableException(SqlErrors.summary(e), e);
    } finally {
      step.close();
    }
  }

  /** A flush of the pool takes a moment, in which a retry would get the same connection. */
  private static <T> T discardingIfStale(Connection connection, Work<T> work) throws SQLException {
    try {
      return work.run(connection);
    } catch (SQLException e) {
      if (SqlErrors.isStale(e)) {
        ConnectionPool.discard(connection);
      }
      throw e;
    }
  }

  private void failed(SQLException e) {
    if (SqlErrors.isStale(e) && !(e instanceof NoConnectionException)) {
      // A restart or failover spoils all pooled connections alike.
      reconnect();
    }
    health.failed(e);
    LOG.warn(String.valueOf(e.getSQLState()), "A database call failed: " + SqlErrors.detail(e));
  }

  /** Replaces every connection, each when its work is done. */
  public void reconnect() {
    pool.source().flush(AgroalDataSource.FlushMode.GRACEFUL);
  }

  /** Puts the schema in. {@code sql} must be one of a fixed set of texts. */
  public String qualify(String sql) {
    return qualified.computeIfAbsent(
        sql, text -> text.replace("${primary}", primaryCheck).replace("${schema}", quotedSchema));
  }

  private Connection connect() throws NoConnectionException {
    BooleanSupplier stillDown = knownDown;
    if (stillDown != null && stillDown.getAsBoolean()) {
      throw new NoConnectionException(
          new SQLException("it does not answer this node's heartbeats"));
    }
    try {
      return pool.connect();
    } catch (SQLException e) {
      throw new NoConnectionException(e);
    }
  }

  @Override
  public void close() {
    timeouts.close();
    pool.close();
  }
}
