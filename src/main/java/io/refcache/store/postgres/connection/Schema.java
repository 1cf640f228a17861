package io.refcache.store.postgres.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refcache.model.UnavailableException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.resource.LoadableResource;
import org.jspecify.annotations.Nullable;

/** The schema that holds a repository, brought up to date. */
public record Schema(String name) {
  /** In order, numbered from 1 without gaps. A released migration is never edited. */
  private static final List<String> MIGRATIONS =
      List.of(
          "V1__create_schema.sql",
          "V2__count_usage.sql",
          "V3__maintenance.sql",
          "V4__apply_once.sql",
          "V5__remember_lost_nodes.sql",
          "V6__own_directories.sql",
          "V7__remember_repairs.sql",
          "V8__collect_files.sql",
          "V9__record_changes.sql",
          "V10__share_values.sql",
          "V11__identify_the_log.sql",
          "V12__collect_only_our_own.sql",
          "V13__prove_tokens.sql",
          "V14__place_the_cache.sql",
          "V15__scan_for_directories.sql",
          "V16__lock_before_numbering.sql",
          "V17__remember_usage_gaps.sql");

  public static final int LAST_MIGRATION = MIGRATIONS.size();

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
      if (schema.has(connection, MIGRATIONS.size())) {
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
        if (!has(connection, MIGRATIONS.size())) {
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

  /** Hands Flyway the listed files, which spares it a scan of the class path. */
  private static final class Migrations implements ResourceProvider {
    static void apply(DataSource pool, Schema schema) throws SQLException {
      try {
        Flyway.configure()
            .dataSource(pool)
            .schemas(schema.name())
            .table(HISTORY)
            // The schema may be shared with other programs' tables.
            .baselineOnMigrate(true)
            .baselineVersion("0")
            .placeholders(Map.of("schema", schema.quotedName()))
            .resourceProvider(new Migrations())
            .javaMigrationClassProvider(List::of)
            .load()
            .migrate();
      } catch (FlywayException e) {
        throw Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
            .filter(SQLException.class::isInstance)
            .map(SQLException.class::cast)
            .findFirst()
            .orElseGet(() -> new SQLException(e.getMessage(), "42000"));
      }
    }

    @Override
    public @Nullable LoadableResource getResource(String name) {
      return MIGRATIONS.contains(name) ? new MigrationFile(name) : null;
    }

    @Override
    public Collection<LoadableResource> getResources(String prefix, String[] suffixes) {
      return MIGRATIONS.stream()
          .filter(name -> name.startsWith(prefix))
          .<LoadableResource>map(MigrationFile::new)
          .toList();
    }
  }

  private static final class MigrationFile extends LoadableResource {
    private final String name;

    MigrationFile(String name) {
      this.name = name;
    }

    @Override
    public Reader read() {
      return new InputStreamReader(
          requireNonNull(Schema.class.getResourceAsStream("/" + getAbsolutePath())), UTF_8);
    }

    @Override
    public String getAbsolutePath() {
      return "db/migration/" + name;
    }

    @Override
    public String getAbsolutePathOnDisk() {
      return getAbsolutePath();
    }

    @Override
    public String getFilename() {
      return name;
    }

    @Override
    public String getRelativePath() {
      return name;
    }
  }
}
