package io.refcache.store.postgres.connection;

import io.refcache.support.Timers;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.function.Predicate;
import org.jboss.logging.Logger;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.util.PSQLState;

/**
 * Ends statements that pass their deadline, at both ends. The driver's own limits do neither: its
 * socket timeout covers no write and tells the server nothing, and its query timeout only asks the
 * server.
 */
final class StatementTimeouts implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(StatementTimeouts.class);
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);
  private static final ThreadFactory THREADS = Timers.daemonThreads("refcache-cancel");

  /** Whoever removes a connection decides whether its statement was in time. */
  private final Map<PgConnection, Long> deadlines = new ConcurrentHashMap<>();

  private final Timers timers = new Timers("refcache-statement-timeouts");

  StatementTimeouts() {
    timers.repeat(CHECK_INTERVAL, () -> expire(deadline -> System.nanoTime() - deadline > 0));
  }

  /**
   * Runs a statement. One that was cancelled fails even if the server reports success, as it does
   * for a commit that was waiting for a standby.
   */
  <T> T run(Connection pooled, Duration timeout, Database.Work<T> statement) throws SQLException {
    PgConnection connection = pooled.unwrap(PgConnection.class);
    deadlines.put(connection, System.nanoTime() + timeout.toNanos());
    try {
      return statement.run(pooled);
    } finally {
      requireInTime(connection, pooled);
    }
  }

  /** Ends all statements under way. */
  void expireAll() {
    expire(deadline -> true);
  }

  private void requireInTime(PgConnection connection, Connection pooled) throws SQLException {
    if (deadlines.remove(connection) == null) {
      // The cancellation may be late, and must not meet another statement.
      ConnectionPool.discard(pooled);
      throw new SQLTimeoutException(
          "no answer in time", PSQLState.CONNECTION_DOES_NOT_EXIST.getState());
    }
  }

  private void expire(Predicate<Long> due) {
    deadlines.forEach(
        (connection, deadline) -> {
          if (due.test(deadline) && deadlines.remove(connection, deadline)) {
            // Both steps can block for a second or two. There is one thread a connection at most.
            THREADS.newThread(() -> cancelAndAbort(connection)).start();
          }
        });
  }

  private static void cancelAndAbort(PgConnection connection) {
    try {
      connection.cancelQuery();
      connection.abort(Runnable::run);
    } catch (SQLException closedAlready) {
      LOG.debug("A statement ended before it was cancelled", closedAlready);
    }
  }

  /** Aborts at once, because the pool's own close would wait behind a write that is stuck. */
  @Override
  public void close() {
    timers.close();
    for (PgConnection connection : deadlines.keySet()) {
      try {
        connection.abort(Runnable::run);
      } catch (SQLException e) {
        LOG.debug("Could not abort a connection", e);
      }
    }
  }
}
