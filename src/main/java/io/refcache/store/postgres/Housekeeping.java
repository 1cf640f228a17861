package io.refcache.store.postgres;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.model.MaintenanceRun;
import io.refcache.store.postgres.connection.Database;
import java.util.Optional;

/** Small periodic jobs on the database, which any number of nodes may run. */
public record Housekeeping(Database database) {
  /** Blocks that PostgreSQL found in its buffers, and that it had to read, since its last reset. */
  public record BufferCounts(long hits, long reads) {}

  /**
   * Deletes receipts older than a day, turns that ran out long ago, and the ids of processes that
   * ended over a year ago.
   */
  public void trim() {
    database.execute(
        OTHER,
        """
        delete from ${schema}.receipts where ctid = any (array(
          select ctid from ${schema}.receipts where created_at < now() - interval '1 day'
          limit 50000 for update skip locked));
        delete from ${schema}.ref_turns where ctid = any (array(
          select ctid from ${schema}.ref_turns where expires_at < now() - interval '1 minute'
          for update skip locked));
        delete from ${schema}.writers where id = any (array(
          select id from ${schema}.writers where signed_at < now() - interval '400 days'
          for update skip locked))
        """);
  }

  /** Past the cache of shared values, whose figures a node's own polling would distort. */
  public Optional<MaintenanceRun> lastMaintenance() {
    String sql = "select value from ${schema}.shared_values where name = ?";
    return database
        .optional(OTHER, sql, row -> row.getString(1), MaintenanceRun.NAME)
        .map(MaintenanceRun::parse);
  }

  public BufferCounts bufferCounts() {
    return database.one(
        OTHER,
        "select blks_hit, blks_read from pg_stat_database where datname = current_database()",
        row -> new BufferCounts(row.getLong(1), row.getLong(2)));
  }
}
