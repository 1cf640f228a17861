package io.refcache.testing;

import io.refcache.cluster.node.TestNode;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.postgresql.PGConnection;

/** A database on a real PostgreSQL at 127.0.0.1. It is gone when the JVM ends. */
public record TestDatabase(int port, String name, String username, String password) {
  private static TestServer shared;

  /**
   * A new, empty database, with a superuser, on the server that the tests of this JVM share. That
   * one runs without fsync; to stop or crash a server, see {@link TestServer#startPrivate}.
   */
  public static synchronized TestDatabase create() {
    if (shared == null) {
      shared = new TestServer(false);
    }
    return shared.createDatabase();
  }

  /**
   * What restoring a dump of it gives, without the need for pg_dump: new tables with the same rows.
   * Nobody may write meanwhile.
   */
  public TestDatabase copy() {
    TestDatabase copy = create();
    TestNode.tool(copy.settings()).close();
    try (var from = connect();
        var to = copy.connect()) {
      for (String table :
          query("select tablename from pg_tables where schemaname = current_schema()")) {
        var rows = new StringWriter();
        from.unwrap(PGConnection.class).getCopyAPI().copyOut("copy " + table + " to stdout", rows);
        copy.execute("truncate " + table);
        to.unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("copy " + table + " from stdin", new StringReader(rows.toString()));
      }
    } catch (SQLException | IOException e) {
      throw new IllegalStateException(e);
    }
    copy.execute(
        "select setval('ref_versions', %s)"
            .formatted(query("select last_value from ref_versions").get(0)));
    return copy;
  }

  public String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + name;
  }

  /** The same database, reached through a proxy or pooler on another port. */
  public TestDatabase through(int otherPort) {
    return new TestDatabase(otherPort, name, username, password);
  }

  /** The settings that point a node at this database. */
  public Map<String, String> settings() {
    return Map.of(
        "quarkus.datasource.jdbc.url", url(),
        "quarkus.datasource.username", username,
        "quarkus.datasource.password", password);
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url(), username, password);
  }

  public void execute(String sql) {
    try (var connection = connect();
        var statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  /** The first column of every row, as text. */
  public List<String> query(String sql) {
    try (var connection = connect();
        var statement = connection.createStatement();
        var rows = statement.executeQuery(sql)) {
      var values = new ArrayList<String>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }
}
