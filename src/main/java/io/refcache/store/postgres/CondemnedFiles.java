package io.refcache.store.postgres;

import static io.refcache.store.postgres.QueryKind.OTHER;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Set;

/**
 * The files that wait for their deletion, and the record of those that were deleted. Every call is
 * safe to repeat.
 */
public record CondemnedFiles(Database database) {
  private static final int ROWS_PER_STATEMENT = 10_000;

  public record Deletion(String location, String table, long bytes, Instant time) {}

  /**
   * Condemns files, and returns those that have been since {@code dueFrom} or earlier. One that was
   * written again waits anew. One that is on record as deleted is due: a run was killed before it
   * got to it.
   */
  public Set<String> condemn(
      String table,
      List<String> locations,
      long[] bytes,
      long[] modifiedMillis,
      OffsetDateTime dueFrom) {
    String sql =
        """
        with listed as (select * from unnest(?::text[], ?::bigint[], ?::bigint[]) as listed (location, bytes, modified_millis)),
        added as (
          insert into ${schema}.condemned_files as known (location, bytes, modified_millis, table_name)
          select *, ? from listed
          on conflict (location) do update
          set bytes = excluded.bytes, modified_millis = excluded.modified_millis, condemned_at = now(), deleted_at = null
          where known.modified_millis <> excluded.modified_millis)
        select listed.location from listed cross join lateral (
          select from ${schema}.condemned_files
          where location = listed.location and modified_millis = listed.modified_millis and condemned_at <= ? limit 1) as due
        """;
    return Set.copyOf(
        database.query(
            OTHER,
            sql,
            row -> row.getString(1),
            locations.toArray(String[]::new),
            bytes,
            modifiedMillis,
            table,
            dueFrom));
  }

  public void spare(List<String> locations) {
    database.execute(
        OTHER,
        "delete from ${schema}.condemned_files where location = any (?)",
        (Object) locations.toArray(String[]::new));
  }

  /**
   * Call before the deletion, so that the record lacks nothing. Throws if another run has taken
   * over.
   */
  public void recordDeletion(Epoch epoch, List<String> locations) {
    String sql =
        """
        with own as (select from ${schema}.repository where epoch = ?),
        recorded as (update ${schema}.condemned_files set deleted_at = now() from own where location = any (?))
        select from own
        """;
    if (database
        .query(OTHER, sql, row -> true, epoch.number(), locations.toArray(String[]::new))
        .isEmpty()) {
      throw Epoch.ended();
    }
  }

  /**
   * Call after a whole directory was swept: a file that was due and still waits was not there. Its
   * row would make later commits final too early.
   */
  public void forgetVanished(String directory, OffsetDateTime dueFrom) {
    String sql =
        """
        delete from ${schema}.condemned_files
        where location >= ? and location < ? || chr(1114111) and deleted_at is null and condemned_at <= ?
        """;
    database.execute(OTHER, sql, directory, directory, dueFrom);
  }

  /** A page of the record, in the order of the locations; empty after the last. */
  public List<Deletion> deletedSince(OffsetDateTime time, String afterLocation) {
    String sql =
        """
        select location, table_name, bytes, deleted_at from ${schema}.condemned_files
        where deleted_at > ? and location > ? order by location limit (select ?::int)
        """;
    return database.query(
        OTHER,
        sql,
        row ->
            new Deletion(
                row.getString(1),
                row.getString(2),
                row.getLong(3),
                row.getTimestamp(4).toInstant()),
        time,
        afterLocation,
        ROWS_PER_STATEMENT);
  }

  /**
   * Forgets older deletions, and files that were condemned before then and have vanished by other
   * means.
   */
  public void trim(OffsetDateTime time) {
    String sql =
        """
        delete from ${schema}.condemned_files where ctid = any (array(
          select ctid from ${schema}.condemned_files where coalesce(deleted_at, condemned_at) < ? limit ?))
        returning 1
        """;
    int deleted;
    do {
      deleted = database.query(OTHER, sql, row -> true, time, ROWS_PER_STATEMENT).size();
    } while (deleted == ROWS_PER_STATEMENT);
  }
}
