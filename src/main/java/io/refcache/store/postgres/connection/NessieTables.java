package io.refcache.store.postgres.connection;

import java.sql.Connection;
import java.sql.SQLException;

/** Recognises a schema in which Nessie keeps its repository. */
final class NessieTables {
  /** Nessie's store JDBC. The names are Refcache's own too, so only a column tells them apart. */
  private static final String OLD_REFS = "refs";

  /** Nessie's store JDBC2. */
  private static final String REFS = "refs2";

  private NessieTables() {}

  /**
   * Refuses to make a new repository beside Nessie's, where it would pass for Nessie's, emptied.
   *
   * @param importing the repository is about to be filled, so only a clash of names is a reason
   */
  static void refuse(Connection connection, String schema, boolean importing) throws SQLException {
    String sql =
        """
        select relname from pg_class
        join pg_namespace on pg_namespace.oid = relnamespace
        join pg_attribute on attrelid = pg_class.oid
        where nspname = ? and relname in (?, ?) and attname = 'ref_name' order by relname
        """;
    String table = Schema.value(connection, sql, schema, OLD_REFS, REFS);
    if (table == null || (importing && table.equals(REFS))) {
      return;
    }
    throw new IllegalStateException(
        ("The schema %s holds Nessie's tables (%s, %s), which Refcache cannot read. Nothing was"
                + " changed. Set refcache.database.schema=refcache, or another new name. Then, while"
                + " Nessie runs, copy its repository with: refcache import --from http://NESSIE:19120")
            .formatted(schema, table, table.replace("refs", "objs")));
  }
}
