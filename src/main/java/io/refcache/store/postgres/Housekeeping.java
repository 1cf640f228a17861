package io.refcache.store.postgres;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.store.postgres.connection.Database;

/** Small periodic jobs on the database, which any number of nodes may run. */
public record Housekeeping(Database database) {
  /** Blocks that PostgreSQL found in its buffers, and that it had to read, since its last reset. */
  public record BufferCounts(long hits, long reads) {}

  /** Deletes receipts older than a day, and turns that ran out long ago. */
  public void trim() {
    database.execute(
        OTHER,
        """
        delete from ${schema}.receipts where ctid = any (array(
          select ctid from ${schema}.receipts where created_at < now() - interval '1 day'
          limit 50000 for update skip locked));
        delete from ${schema}.ref_turns where ctid = any (array(
          select ctid from ${schema}.ref_turns where expires_at < now() - interval '1 minute'
          for update skip locked))
        """);
  }

  public BufferCounts bufferCounts() {
    return database.one(
        OTHER,
        "select blks_hit, blks_read from pg_stat_database where datname = current_database()",
        row -> new BufferCounts(row.getLong(1), row.getLong(2)));
  }
}
