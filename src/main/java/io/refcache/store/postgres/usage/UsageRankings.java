package io.refcache.store.postgres.usage;

import static io.refcache.store.postgres.connection.QueryKind.USAGE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.model.RefType;
import io.refcache.model.usage.RefUsage;
import io.refcache.model.usage.Usage;
import io.refcache.model.usage.UsageSubject;
import io.refcache.store.postgres.connection.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Pages of refs and tables in the order of their usage. Each page scans all counts of its kind. */
public final class UsageRankings {
  private static final String SUMS =
      """
      with sums as (
        select name, sum(reads)::bigint as reads, sum(commits)::bigint as commits,
          max(last_read) as last_read, max(last_commit) as last_commit
        from ${schema}.usage_counts where kind = ? group by name)
      """;

  /** The log adds what is neither read nor commit: a reset, or a change made by a command. */
  private static final String REFS =
      SUMS
          + """
          , ranked as (
            select refs.name, type, coalesce(reads, 0) as reads, coalesce(commits, 0) as commits,
              last_read, last_commit, sums.name is not null as used,
              greatest(created_at, last_read, last_commit, (
                select changed_at from ${schema}.ref_log
                where name = refs.name order by version desc limit 1)) as last_active
            from ${schema}.refs left join sums on encode(sums.name, 'escape') = refs.name)
          select * from ranked
          """;

  private final Database database;

  public UsageRankings(Database database) {
    this.database = database;
  }

  /** Existing refs that were used, most reads and commits first. */
  public List<RefUsage> busiestRefs(@Nullable RefUsage after, int limit) {
    return database.query(
        USAGE,
        REFS
            + "where used and (-reads - commits, name) > (?, ?)"
            + " order by -reads - commits, name limit ?",
        UsageRankings::ref,
        UsageSubject.Kind.REF.name(),
        after == null ? Long.MIN_VALUE : -after.usage().uses(),
        after == null ? "" : after.name(),
        limit);
  }

  /** Existing refs, longest idle first, from just after the given time and name. */
  public List<RefUsage> idleRefs(Duration idleFor, Instant afterTime, String afterName, int limit) {
    return database.query(
        USAGE,
        REFS
            + "where last_active < now() - ? * interval '1 millisecond'"
            + " and (last_active, name) > (?, ?) order by last_active, name limit ?",
        UsageRankings::ref,
        UsageSubject.Kind.REF.name(),
        idleFor.toMillis(),
        afterTime.atOffset(ZoneOffset.UTC),
        afterName,
        limit);
  }

  /** Tables by name, whether they still exist or not, most reads and commits first. */
  public List<Map.Entry<String, Usage>> busiestTables(
      Map.@Nullable Entry<String, Usage> after, int limit) {
    return database.query(
        USAGE,
        SUMS
            + "select * from sums where (-reads - commits, name) > (?, ?)"
            + " order by -reads - commits, name limit ?",
        row -> Map.entry(new String(row.getBytes("name"), UTF_8), UsageStore.usage(row)),
        UsageSubject.Kind.TABLE.name(),
        after == null ? Long.MIN_VALUE : -after.getValue().uses(),
        after == null ? new byte[0] : after.getKey().getBytes(UTF_8),
        limit);
  }

  /**
   * The names that were read within {@code age}: by the five minutes of their last read, and then
   * by their reads.
   */
  public List<String> lately(UsageSubject.Kind kind, Duration age, int limit) {
    return database.query(
        USAGE,
        SUMS
            + "select name from sums where last_read > now() - ? * interval '1 millisecond'"
            + " order by floor(extract(epoch from now() - last_read) / 300), reads desc limit ?",
        row -> new String(row.getBytes("name"), UTF_8),
        kind.name(),
        age.toMillis(),
        limit);
  }

  private static RefUsage ref(ResultSet row) throws SQLException {
    return new RefUsage(
        row.getString("name"),
        RefType.valueOf(row.getString("type")),
        UsageStore.usage(row),
        row.getTimestamp("last_active").toInstant());
  }
}
