package io.refcache.store.postgres.maintenance;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.model.Hash;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.connection.Columns;
import io.refcache.store.postgres.connection.Database;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.Map;

/** The commits whose tables' files are no longer kept. No ref can adopt one. */
public record ExpiredCommits(Database database) {
  public boolean contains(Hash commit) {
    String sql = "select from ${schema}.expired_commits where ${primary} and id = ?";
    return database.givesRows(OTHER, sql, commit.toBytes());
  }

  /**
   * Those of {@code commits} that have expired, each with whether files of it may be gone already.
   */
  public Map<Hash, Boolean> among(Collection<Hash> commits) {
    String sql = "select id, final from ${schema}.expired_commits where id = any (?)";
    return database.map(
        OTHER,
        sql,
        row -> Map.entry(Hash.of(row.getBytes(1)), row.getBoolean(2)),
        (Object) Columns.hashes(commits));
  }

  /** The same statement tells the caches to drop what they have, in case the caller is killed. */
  public void expire(Epoch epoch, Collection<Hash> commits, long highestGeneration) {
    String sql =
        """
        with own as (
          update ${schema}.repository set horizon = greatest(horizon, ?), cache_generation = gen_random_uuid()
          where epoch = ? returning 1),
        added as (insert into ${schema}.expired_commits select unnest(?::bytea[]) from own on conflict do nothing)
        select from own
        """;
    if (!database.givesRows(
        OTHER, sql, highestGeneration, epoch.number(), Columns.hashes(commits))) {
      throw Epoch.ended();
    }
  }

  /** No expired commit has a higher generation. */
  public long horizon() {
    return database.one(OTHER, "select horizon from ${schema}.repository", row -> row.getLong(1));
  }

  /**
   * Takes commits back. If one had expired before {@code runBegan}, its files may be condemned, so
   * every wait begins anew.
   */
  public void spare(Collection<Hash> commits, OffsetDateTime runBegan) {
    String sql =
        """
        with spared as (delete from ${schema}.expired_commits where id = any (?) returning expired_at)
        delete from ${schema}.condemned_files where deleted_at is null and exists (select from spared where expired_at < ?)
        """;
    database.execute(OTHER, sql, Columns.hashes(commits), runBegan);
  }

  /**
   * Call before deleting a file that was condemned by {@code time}. Only a ref's tip is ever taken
   * back after this.
   */
  public void makeFinal(OffsetDateTime time) {
    // A later commit may have come to need such a file, and have expired, between two runs.
    String sql =
        """
        update ${schema}.expired_commits set final = true where id = any (array(
          select id from ${schema}.expired_commits as expired
          where not final and (expired_at <= ? or
            (select written_at from ${schema}.objs where id = expired.id) >
            (select min(condemned_at) from ${schema}.condemned_files where deleted_at is null))
          limit ?))
        returning 1
        """;
    database.executeInBatches(sql, time, 50_000);
  }
}
