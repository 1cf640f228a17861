package io.refcache.store.postgres.usage;

import static io.refcache.store.postgres.connection.QueryKind.USAGE;

import io.refcache.model.UnavailableException;
import io.refcache.model.usage.UsageGap;
import io.refcache.store.postgres.connection.Database;
import java.time.Duration;
import java.util.Optional;

/** When uses of refs may have gone uncounted. Times are the database's. */
public final class UsageGaps {
  /** The names are stored. */
  public enum Cause {
    NODE_LOST("a node was killed or cut off, or stopped before it had written its counts"),
    NOT_COUNTING("a node ran with refcache.usage.enabled=false"),
    BUFFER_FULL("a node had no room for more refs in refcache.usage.buffer-mb"),
    /** The counts are late and not lost, so this gap is gone once its time has passed. */
    WAITING("a node has counts that it cannot write yet"),
    RESTORED("the repository came from a dump or an export");

    private final String text;

    Cause(String text) {
      this.text = text;
    }
  }

  /** A silent member is as good as lost: there may have been no peer to remove it. */
  private static final String LATEST =
      """
      select cause, date_trunc('second', least(until, now())) as until from (
        select cause, until from ${schema}.usage_gaps where cause <> 'WAITING' or until > now()
        union all
        select 'NODE_LOST', coalesce(lost_at, now())
        from ${schema}.node_heartbeats left join ${schema}.members using (node)
        where lost_at is not null or last_seen < now() - term_millis * interval '1 millisecond'
        union all
        select 'RESTORED', case when home = ${schema}.home() then copied_at else now() end
        from ${schema}.repository) as gaps
      where until >= now() - ? * interval '1 millisecond'
      order by gaps.until desc limit 1
      """;

  private final Database database;

  public UsageGaps(Database database) {
    this.database = database;
  }

  /** Records a gap that lasts until {@code ahead} from now. False if the database is away. */
  public boolean note(Cause cause, Duration ahead) {
    String sql = "select ${schema}.note_usage_gap(?, now() + ?::interval)";
    try {
      database.execute(USAGE, sql, cause.name(), ahead.toString());
      return true;
    } catch (UnavailableException e) {
      return false;
    }
  }

  /** The latest gap, if it reaches into the last {@code period}. */
  public Optional<UsageGap> within(Duration period) {
    return database
        .query(
            USAGE,
            LATEST,
            row ->
                new UsageGap(
                    row.getTimestamp("until").toInstant(),
                    Cause.valueOf(row.getString("cause")).text),
            period.toMillis())
        .stream()
        .findFirst();
  }
}
