package io.refcache.store.postgres.connection;

import com.google.common.base.Throwables;
import io.refcache.model.UnavailableException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;

/** The schema that holds a repository, brought up to date. */
public record Schema(String name) {
  /** The files in db/migration are numbered from 1 without gaps. A released one is never edited. */
  public static final int LAST_MIGRATION = 19;

  private static final String HISTORY = "refcache_schema_history";
  private static final Duration CHECK_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration MIGRATION_TIMEOUT = Duration.ofMinutes(10);

  /**
   * Applies missing migrations. Any number of nodes may do so at once. A newer schema is accepted,
   * so that two releases can run side by side. With a read-only pool it only checks that there is
   * one.
   *
   * @param configuredName null for the connection's current schema
   * @param importing an import follows, so a new repository may lie beside Nessie's
   * @throws UnavailableException if a later attempt may succeed; IllegalStateException if not
   */
  public static Schema migrate(
      ConnectionPool database, @Nullable String configuredName, boolean importing) {
    try (var pool = open(database, CHECK_TIMEOUT);
        Connection connection = pool.source().getConnection()) {
      var schema =
          new Schema(configuredName != null ? configuredName : currentSchemaOf(connection));
      // Flyway is a third of a start's time and memory, so it is loaded only when it has work.
      if (schema.has(connection, LAST_MIGRATION)) {
        return schema;
      }
      if (!schema.has(connection, 1)) {
        NessieTables.refuse(connection, schema.name, importing);
        if (database.isReadOnly()) {
          throw new IllegalStateException(
              "There is no repository in the schema " + schema.name + " at " + database + ".");
        }
      }
      if (!database.isReadOnly()) {
        schema.applyMissing(database);
      }
      return schema;
    } catch (SQLException e) {
      String message = "Cannot use the database at " + database + ": " + SqlErrors.detail(e);
      throw SqlErrors.isTemporary(e)
          ? new UnavailableException(message, null)
          : new IllegalStateException(message);
    }
  }

  private void applyMissing(ConnectionPool database) throws SQLException {
    try (var pool = open(database, MIGRATION_TIMEOUT);
        Connection connection = pool.source().getConnection()) {
      // Flyway's own lock does not cover creating the schema and its history table.
      connection.setAutoCommit(false);
      value(connection, "select pg_advisory_xact_lock(hashtext(?))", HISTORY + name);
      try {
        if (!has(connection, LAST_MIGRATION)) {
          Migrations.apply(pool.source(), this);
        }
      } catch (SQLException e) {
        throw SqlErrors.isDenial(e)
            ? new SQLException(SqlErrors.detail(e) + ". " + remedy(connection), e.getSQLState())
            : e;
      }
      connection.commit();
    }
  }

  private String remedy(Connection connection) throws SQLException {
    String role = value(connection, "select quote_ident(current_user)");
    boolean exists =
        value(connection, "select 1 from pg_namespace where nspname = ?", name) != null;
    return "The role must own Refcache's tables and be able to add to them. As the database's owner, run: "
        + (exists ? "GRANT USAGE, CREATE ON SCHEMA %s TO %s" : "CREATE SCHEMA %s AUTHORIZATION %s")
            .formatted(quotedName(), role);
  }

  private static ConnectionPool open(ConnectionPool database, Duration replyTimeout) {
    return database.newPoolLikeThis(3, ConnectionPool.LOGIN_TIMEOUT.plusSeconds(1), replyTimeout);
  }

  String quotedName() {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private static String currentSchemaOf(Connection connection) throws SQLException {
    String name = value(connection, "select current_schema()");
    if (name == null) {
      throw new SQLException(
          "no schema of its search path exists; set refcache.database.schema", "3F000");
    }
    return name;
  }

  private boolean has(Connection connection, int version) throws SQLException {
    String exists = "select 1 from pg_tables where schemaname = ? and tablename = ?";
    String applied =
        "select 1 from " + quotedName() + "." + HISTORY + " where success and version = ?";
    return value(connection, exists, name, HISTORY) != null
        && value(connection, applied, Integer.toString(version)) != null;
  }

  static @Nullable String value(Connection connection, String sql, String... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      ResultSet row = statement.executeQuery();
      return row.next() ? row.getString(1) : null;
    }
  }

  /** A class of its own, so that {@link Schema} loads none of Flyway's. */
  private static final class Migrations {
    static void apply(DataSource pool, Schema schema) throws SQLException {
      try {
        Flyway.configure(Schema.class.getClassLoader())
            .dataSource(pool)
            .schemas(schema.name())
            .table(HISTORY)
            // The schema may be shared with other programs' tables.
            .baselineOnMigrate(true)
            .baselineVersion("0")
            .placeholders(Map.of("schema", schema.quotedName()))
            .target(Integer.toString(LAST_MIGRATION))
            .failOnMissingLocations(true)
            .load()
            .migrate();
      } catch (FlywayException e) {
        throw Throwables.getCausalChain(e).stream()
            .filter(SQLException.class::isInstance)
            .map(SQLException.class::cast)
            .findFirst()
            .orElseGet(() -> new SQLException(e.getMessage(), "42000"));
      }
    }
  }
}
