package io.refcache.store.postgres;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.store.postgres.connection.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells this catalog's processes from those of a copy, although a copy inherits every row. Reads
 * give the same before and after {@link #noticeCopy}, so they also work on a standby.
 */
public record Writers(Database database) {
  /**
   * A process that has written to the warehouses.
   *
   * @param oursUntil null unless this database is a copy of the one that the process worked with
   * @param missing it is a node that has neither stopped nor signed since the database restarted
   */
  public record Writer(UUID id, Instant signedAt, @Nullable Instant oursUntil, boolean missing) {}

  /** Notes that a process works with this database, and returns the time. */
  public Instant sign(UUID id) {
    String sql =
        """
        select ${schema}.notice_copy();
        insert into ${schema}.writers (id, signed_at, server_start)
        select ?, now(), pg_postmaster_start_time() from ${schema}.require_durable_commit()
        on conflict (id) do update
        set signed_at = excluded.signed_at, server_start = excluded.server_start, ours_until = null
        returning signed_at
        """;
    return database.write(sql, row -> row.getTimestamp(1).toInstant(), id).get(0);
  }

  public void noticeCopy() {
    database.execute(OTHER, "select ${schema}.notice_copy()");
  }

  /** An original that takes in its own export, as to mend damage, does not become a copy. */
  public void noteImport(Instant sourceCreatedAt) {
    String sql =
        """
        select ${schema}.notice_copy();
        update ${schema}.repository set copied_at = now() where copied_at is not null or created_at <> ?
        """;
    database.execute(OTHER, sql, sourceCreatedAt.atOffset(ZoneOffset.UTC));
  }

  /** When this catalog last came from a dump or an export. */
  public Optional<Instant> copiedAt() {
    String sql =
        "select case when home = ${schema}.home() then copied_at else now() end from ${schema}.repository";
    return database.one(OTHER, sql, row -> Optional.ofNullable(time(row, 1)));
  }

  public List<Writer> all() {
    String sql =
        """
        select id, signed_at,
          coalesce(ours_until, (select ${schema}.last_change() from ${schema}.repository where home <> ${schema}.home())),
          server_start <> pg_postmaster_start_time() and not pg_is_in_recovery()
            and id in (select node from ${schema}.node_heartbeats)
        from ${schema}.writers
        """;
    return database.query(
        OTHER,
        sql,
        row ->
            new Writer(
                row.getObject(1, UUID.class),
                row.getTimestamp(2).toInstant(),
                time(row, 3),
                row.getBoolean(4)));
  }

  private static @Nullable Instant time(ResultSet row, int column) throws SQLException {
    Timestamp time = row.getTimestamp(column);
    return time == null ? null : time.toInstant();
  }
}
