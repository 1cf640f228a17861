package io.refcache.store.postgres.maintenance;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.store.Pages;
import io.refcache.store.postgres.connection.Database;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The tables that an export carries row by row, each row as a JSON object. The names here, and the
 * columns, are part of docs/internals/storage.md.
 */
public enum ExportedRows {
  DIRECTORIES(
      "table_directories",
      "directory, content_id",
      "directory, content_id, name, owned, created, purged, claimed_at, reservation"),
  EXPIRED_COMMITS("expired_commits", "id", "id, expired_at, final"),
  CONDEMNED_FILES(
      "condemned_files",
      "location",
      "location, fingerprint, table_name, bytes, modified_millis, condemned_at, deleting_at, deleted_at"),
  /** What these processes write after the export is not the importing catalog's. */
  WRITERS(
      "writers",
      "id",
      "id, signed_at, server_start, ours_until",
      "id, signed_at, server_start, coalesce(ours_until, ?::timestamptz) as ours_until"),
  SHARED_VALUES("shared_values", "name", "name, value");

  private final String table;
  private final String key;
  private final String columns;
  private final String values;

  ExportedRows(String table, String key, String columns) {
    this(table, key, columns, columns);
  }

  ExportedRows(String table, String key, String columns, String values) {
    this.table = table;
    this.key = key;
    this.columns = columns;
    this.values = values;
  }

  /** {@code moment} is when the export's refs were read. */
  public void read(Database database, OffsetDateTime moment, Consumer<String> rows) {
    // The last row of a page says where the next begins.
    String sql =
        """
        select row_to_json(page) from (
          select %3$s from ${schema}.%1$s where %4$s order by %2$s limit 5000) as page
        """;
    String first = sql.formatted(table, key, values, "true");
    String next =
        sql.formatted(
            table,
            key,
            values,
            "(%2$s) > (select %2$s from json_populate_record(null::${schema}.%1$s, ?::json))"
                .formatted(table, key));
    List<Object> fixed = values.contains("?") ? List.of(moment) : List.of();
    Function<String, List<String>> readAfter =
        last -> {
          var parameters = new ArrayList<>(fixed);
          if (!last.isEmpty()) {
            parameters.add(last);
          }
          return database.query(
              OTHER, last.isEmpty() ? first : next, row -> row.getString(1), parameters.toArray());
        };
    Pages.rows(1, "", readAfter, last -> last).forEach(rows);
  }

  /** A row whose key is there already stays as it is. */
  public void add(Database database, List<String> rows) {
    String sql =
        """
        insert into ${schema}.%1$s (%2$s)
        select %2$s from json_populate_recordset(null::${schema}.%1$s, ?::json) on conflict do nothing
        """
            .formatted(table, columns);
    database.execute(OTHER, sql, "[" + String.join(",", rows) + "]");
  }
}
