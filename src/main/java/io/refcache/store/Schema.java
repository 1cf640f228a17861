package io.refcache.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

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
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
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
          "V4__remember_lost_nodes.sql");

  private static final String HISTORY = "refcache_schema_history";

  /**
   * Applies missing migrations. Any number of nodes may do so at once. A newer schema is accepted,
   * so that two releases can run side by side.
   *
   * @param configuredName null for the connection's current schema
   */
  public static Schema migrate(DatabaseAddress address, @Nullable String configuredName) {
    try (var pool = ConnectionPool.open(address, 3, Duration.ofMinutes(10));
        Connection connection = pool.getConnection()) {
      var schema =
          new Schema(configuredName != null ? configuredName : currentSchemaOf(connection));
      // Flyway is a third of a start's time and memory, so it is loaded only when it has work.
      if (!schema.isCurrent(connection)) {
        // Flyway's own lock does not cover creating the schema and its history table.
        connection.setAutoCommit(false);
        value(connection, "select pg_advisory_xact_lock(hashtext(?))", HISTORY + schema.name);
        if (!schema.isCurrent(connection)) {
          Migrations.apply(pool, schema);
        }
        connection.commit();
      }
      return schema;
    } catch (SQLException e) {
      throw new IllegalStateException(
          "Cannot use the database at " + address + ": " + e.getMessage(), e);
    }
  }

  String quotedName() {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private static String currentSchemaOf(Connection connection) throws SQLException {
    String name = value(connection, "select current_schema()");
    if (name == null) {
      throw new SQLException("no schema of its search path exists; set refcache.database.schema");
    }
    return name;
  }

  private boolean isCurrent(Connection connection) throws SQLException {
    String exists = "select 1 from pg_tables where schemaname = ? and tablename = ?";
    String applied =
        "select 1 from " + quotedName() + "." + HISTORY + " where success and version = ?";
    return value(connection, exists, name, HISTORY) != null
        && value(connection, applied, Integer.toString(MIGRATIONS.size())) != null;
  }

  private static @Nullable String value(Connection connection, String sql, String... parameters)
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
    static void apply(DataSource pool, Schema schema) {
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
