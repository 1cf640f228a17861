package io.refcache.store.postgres.connection;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.stream.Stream;

/** What PostgreSQL's and the driver's errors mean. */
final class SqlErrors {
  static final String DISK_FULL = "The database's disk is full.";

  private SqlErrors() {}

  /** Connection lost (08), server shutting down (57P), or server read-only (25006). */
  static boolean isStale(SQLException e) {
    return hasState(e, "08", "57P", "25006");
  }

  static boolean isTimeout(SQLException e) {
    return e instanceof SQLTimeoutException || e.getCause() instanceof SocketTimeoutException;
  }

  /**
   * Whether waiting may help: the server is away, busy, full or a standby. A refused sign-in
   * (08004, 28) needs an operator. The pool's own timeout has no state.
   */
  static boolean isTemporary(SQLException e) {
    return e.getSQLState() == null
        || (hasState(e, "08", "57", "53", "55P03", "25006") && !hasState(e, "08004"));
  }

  static boolean isDenial(SQLException e) {
    return hasState(e, "42501");
  }

  /** For clients, who may not learn addresses or names. */
  static String summary(SQLException e) {
    if (hasState(e, "53100")) {
      return DISK_FULL;
    } else if (hasState(e, "53300")) {
      return "The database has no connection to spare.";
    } else if (hasState(e, "25006")) {
      return "The database is read-only.";
    }
    return isTimeout(e) ? "The database did not answer in time." : "The database is not available.";
  }

  /** For operators, on one line. The driver's "attempt failed" leaves the reason to its cause. */
  static String detail(SQLException e) {
    String text = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    if (e.getCause() instanceof UnknownHostException) {
      return text + " Its host name is unknown.";
    }
    return e.getCause() instanceof IOException cause && cause.getMessage() != null
        ? text + " (" + cause.getMessage() + ")"
        : text;
  }

  private static boolean hasState(SQLException e, String... prefixes) {
    return Stream.of(prefixes).anyMatch(String.valueOf(e.getSQLState())::startsWith);
  }
}
