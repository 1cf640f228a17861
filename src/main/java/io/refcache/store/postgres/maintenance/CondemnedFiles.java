package io.refcache.store.postgres.maintenance;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.store.DeletionRecord;
import io.refcache.store.Pages;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.connection.Database;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * The files that wait for their deletion, and the record of those that were deleted. A file is
 * condemned, then claimed, and then confirmed as deleted. Every call is safe to repeat.
 */
public record CondemnedFiles(Database database) implements DeletionRecord {
  private static final int ROWS_PER_STATEMENT = 10_000;

  public record Candidate(String location, long fingerprint, long bytes, long modifiedMillis) {}

  public record Deletion(String location, String table, long bytes, Instant time) {}

  /**
   * What the record holds of one directory.
   *
   * @param newestMetadata the highest number of a metadata file; -1 for none
   * @param losesOthers a file of another kind is due or deleted
   */
  public record Summary(long newestMetadata, boolean losesOthers) {}

  /**
   * Condemns files, and returns those that have been since {@code dueFrom} or earlier. One that was
   * written again waits anew, and so does one that an earlier version has on record.
   */
  public Set<String> condemn(String table, List<Candidate> files, OffsetDateTime dueFrom) {
    String sql =
        """
        with listed as (
          select * from unnest(?::text[], ?::bigint[], ?::bigint[], ?::bigint[])
          as listed (location, fingerprint, bytes, modified_millis)),
        added as (
          insert into ${schema}.condemned_files as known (location, fingerprint, bytes, modified_millis, table_name)
          select *, ? from listed order by location collate "C"
          on conflict (location) do update
          set fingerprint = excluded.fingerprint, bytes = excluded.bytes, modified_millis = excluded.modified_millis,
            condemned_at = now(), deleting_at = null, deleted_at = null
          where known.modified_millis <> excluded.modified_millis or known.deleted_at is not null
            or known.fingerprint is distinct from excluded.fingerprint)
        select listed.location from listed cross join lateral (
          select from ${schema}.condemned_files
          where location = listed.location and modified_millis = listed.modified_millis
            and fingerprint = listed.fingerprint and deleted_at is null and condemned_at <= ? limit 1) as due
        """;
    return Set.copyOf(
        database.query(
            OTHER,
            sql,
            row -> row.getString(1),
            files.stream().map(Candidate::location).toArray(String[]::new),
            files.stream().mapToLong(Candidate::fingerprint).toArray(),
            files.stream().mapToLong(Candidate::bytes).toArray(),
            files.stream().mapToLong(Candidate::modifiedMillis).toArray(),
            table,
            dueFrom));
  }

  public void spare(Collection<String> locations) {
    database.execute(
        OTHER, "delete from ${schema}.condemned_files where location = any (?)", texts(locations));
  }

  /**
   * Call before a deletion. Returns the files that no commit has saved, and that none can save from
   * now on. Throws if another run has taken over.
   */
  public Set<String> claim(Epoch epoch, Collection<String> locations) {
    // Rows are locked in one order, here and by commits.
    String sql =
        """
        with own as (select ${schema}.require_durable_commit() from ${schema}.repository where epoch = ?),
        claimed as (
          update ${schema}.condemned_files set deleting_at = now() from own where location = any (array(
            select location from ${schema}.condemned_files where location = any (?) order by location for update))
          returning location)
        select array(select location from claimed), own.* from own
        """;
    return database
        .optional(
            OTHER,
            sql,
            row -> Set.of((String[]) row.getArray(1).getArray()),
            epoch.number(),
            texts(locations))
        .orElseThrow(Epoch::ended);
  }

  /** Call once the store has said that claimed files are gone. */
  public void confirm(Collection<String> locations) {
    database.execute(
        OTHER,
        "update ${schema}.condemned_files set deleted_at = deleting_at where location = any (?)",
        texts(locations));
  }

  /** Call for claimed files that are still there. They stay condemned. */
  public void release(Collection<String> locations) {
    database.execute(
        OTHER,
        "update ${schema}.condemned_files set deleting_at = null where location = any (?)",
        texts(locations));
  }

  /** The files of a directory that a run had claimed when it failed or was killed. */
  public List<String> unconfirmed(String directory) {
    String sql =
        """
        select location from ${schema}.condemned_files
        where location >= ? and location < ? || chr(1114111) and deleting_at is not null and deleted_at is null
        """;
    return database.query(OTHER, sql, row -> row.getString(1), directory, directory);
  }

  /** Forgets the files of a directory that have waited since {@code time} or longer. */
  public void forgetWaiting(String directory, OffsetDateTime time, List<String> exceptBelow) {
    String sql =
        """
        delete from ${schema}.condemned_files
        where location >= ? and location < ? || chr(1114111) and deleted_at is null and condemned_at <= ?
          and not location ^@ any (?)
        """;
    database.execute(OTHER, sql, directory, directory, time, texts(exceptBelow));
  }

  public Summary summarize(String directory, OffsetDateTime dueFrom) {
    String sql =
        """
        select
          coalesce(max(coalesce(substring(location from '/v?([0-9]{1,9})[-.][^/]*$')::bigint, 0))
            filter (where location like '%.metadata.json%'), -1),
          coalesce(bool_or(fingerprint is not null and location not like '%.metadata.json%'
            and (condemned_at <= ? or coalesce(deleted_at, deleting_at) is not null)), false)
        from ${schema}.condemned_files where location >= ? and location < ? || chr(1114111)
        """;
    return database.one(
        OTHER,
        sql,
        row -> new Summary(row.getLong(1), row.getBoolean(2)),
        dueFrom,
        directory,
        directory);
  }

  @Override
  public void announce(List<String> metadataFiles) {
    String sql =
        """
        delete from ${schema}.announced_metadata where ctid = any (array(
          select ctid from ${schema}.announced_metadata where announced_at < now() - interval '1 hour'
          for update skip locked));
        insert into ${schema}.announced_metadata (location) select unnest(?::text[])
        """;
    database.write(sql, row -> true, texts(metadataFiles));
  }

  @Override
  public Set<String> touched(Collection<String> directories) {
    String sql =
        """
        select directory from unnest(?::text[]) as directory cross join lateral (
          select from ${schema}.condemned_files
          where location >= directory and location < directory || chr(1114111) order by location limit 1) as found
        where ${primary}
        """;
    return Set.copyOf(database.query(OTHER, sql, row -> row.getString(1), texts(directories)));
  }

  @Override
  public boolean has(long[] fingerprints) {
    String sql = "select from ${schema}.condemned_files where ${primary} and fingerprint = any (?)";
    return database.givesRows(OTHER, sql, (Object) fingerprints);
  }

  @Override
  public List<Lost> save(long[] fingerprints) {
    // Two statements, so that the second sees a claim for which the first had to wait.
    String sql =
        """
        delete from ${schema}.condemned_files where location = any (array(
          select location from ${schema}.condemned_files
          where fingerprint = any (?) and deleting_at is null and deleted_at is null order by location for update));
        select location, deleted_at is not null from ${schema}.condemned_files
        where fingerprint = any (?) and coalesce(deleted_at, deleting_at) is not null
        """;
    return database.write(
        sql, row -> new Lost(row.getString(1), row.getBoolean(2)), fingerprints, fingerprints);
  }

  /** In the order of the locations. */
  public Iterable<Deletion> deletedSince(OffsetDateTime time) {
    String sql =
        """
        select location, table_name, bytes, deleted_at from ${schema}.condemned_files
        where deleted_at > ? and location > ? order by location limit (select ?::int)
        """;
    Database.RowReader<Deletion> deletion =
        row ->
            new Deletion(
                row.getString(1),
                row.getString(2),
                row.getLong(3),
                row.getTimestamp(4).toInstant());
    return Pages.rows(
        ROWS_PER_STATEMENT,
        "",
        after -> database.query(OTHER, sql, deletion, time, after, ROWS_PER_STATEMENT),
        Deletion::location);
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
    database.executeInBatches(sql, time, ROWS_PER_STATEMENT);
  }

  private static Object texts(Collection<String> texts) {
    return texts.toArray(String[]::new);
  }
}
