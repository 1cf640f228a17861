package io.refcache.store.postgres.maintenance;

import static io.refcache.store.postgres.connection.QueryKind.CHANGE;
import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.model.EncodedObject;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.connection.Columns;
import io.refcache.store.postgres.connection.Database;
import java.util.List;

/** What an import needs to rewrite the commits that an earlier one saw only in part. */
public record RepairStatements(Database database, Epoch epoch) {
  /** Whether some commits have been rewritten, and others may not have been. */
  public boolean isUnfinished() {
    return database.givesRows(OTHER, "select from ${schema}.unfinished_repair");
  }

  /**
   * Gives stored commits other bytes, and returns how many changed. The same statement notes that a
   * repair has begun and tells the caches to drop what they have, in case the caller is killed.
   */
  public int replace(List<EncodedObject> commits) {
    var columns = Columns.Objects.of(commits);
    String sql =
        """
        with own as (select epoch from ${schema}.repository where epoch = ? for update),
        replaced as (
          update ${schema}.objs as stored set data = new.data, epoch = own.epoch, written_at = now()
          from own, unnest(?::bytea[], ?::bytea[]) as new (id, data)
          where stored.id = new.id and stored.data <> new.data returning 1),
        flushed as (
          update ${schema}.repository set cache_generation = gen_random_uuid()
          where exists (select from replaced)),
        noted as (
          insert into ${schema}.unfinished_repair select now()
          where exists (select from replaced) and not exists (select from ${schema}.unfinished_repair))
        select (select count(*) from replaced) from own
        """;
    return database
        .optional(CHANGE, sql, row -> row.getInt(1), epoch.number(), columns.ids, columns.contents)
        .orElseThrow(Epoch::ended);
  }

  public void finish() {
    String sql =
        "delete from ${schema}.unfinished_repair where ? = (select epoch from ${schema}.repository)";
    database.execute(OTHER, sql, epoch.number());
  }
}
