package io.refcache.store.postgres.refs;

import static io.refcache.store.postgres.connection.QueryKind.OBJECTS;
import static io.refcache.store.postgres.connection.QueryKind.REFS;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Range;
import io.refcache.model.Hash;
import io.refcache.model.RefLogEntry;
import io.refcache.model.RefMove;
import io.refcache.model.RefType;
import io.refcache.model.codec.RefEventCodec;
import io.refcache.store.ChangeLog;
import io.refcache.store.postgres.connection.Columns;
import io.refcache.store.postgres.connection.Database;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Reads {@code ref_log}. A change takes its version before it commits, so a later version can show
 * first. A reader that went past the gap would skip a change for good, so it reads only up to a
 * version below which every change has ended.
 */
public final class PostgresChangeLog implements ChangeLog {
  private static final int ROWS_PER_PAGE = 1000;
  private static final int BYTES_PER_PAGE = 256 * 1024;

  /** To count more versions than this would cost more than a cut. */
  private static final int MOST_COUNTED = 10_000;

  /** The time of a mark, for the version put in. */
  private static final String TIME_AT =
      """
      coalesce(
        (select changed_at from ${schema}.ref_log where version > log_trimmed and version <= %s order by version desc limit 1),
        log_trimmed_at, 'epoch')
      """;

  private final Database database;
  private final PostgresRefReader refs;

  /**
   * The highest version known to be settled, and the time in its mark: a restore or a failover may
   * give out versions again.
   */
  private record Settled(long version, Instant time) {}

  private volatile Settled known = new Settled(-MOST_COUNTED, Instant.EPOCH);

  public PostgresChangeLog(Database database) {
    this.database = database;
    this.refs = new PostgresRefReader(database);
  }

  @Override
  public Extent extent() {
    record Counted(Extent extent, long present, Instant timeBefore) {}
    Settled before = known;
    String sql =
        """
        select log_trimmed, newest, %s, exists (select from ${schema}.members where role <> 'TOOL' and last_migration is null),
          (select count(distinct version) from ${schema}.ref_log where version > ? and version <= ?), %s
        from ${schema}.repository, greatest(log_trimmed, (select max(version) from ${schema}.ref_log)) as newest
        where ${primary}
        """
            .formatted(TIME_AT.formatted("newest"), TIME_AT.formatted("?"));
    Counted log =
        database.one(
            REFS,
            sql,
            row ->
                new Counted(
                    new Extent(
                        row.getLong(1),
                        row.getLong(2),
                        row.getTimestamp(3).toInstant(),
                        row.getBoolean(4)),
                    row.getLong(5),
                    row.getTimestamp(6).toInstant()),
            before.version(),
            before.version() + MOST_COUNTED,
            before.version());
    Extent extent = log.extent();
    // A gap is a change under way, or one that failed. A cut waits for the first kind, and holds up
    // writers meanwhile.
    if (!log.timeBefore().equals(before.time())
        || extent.settled() - before.version() != log.present()) {
      refs.cut();
    }
    known = new Settled(extent.settled(), extent.settledAt());
    return extent;
  }

  @Override
  public Mark mark(long version) {
    String sql =
        "select log_trimmed, %s from ${schema}.repository where ${primary}"
            .formatted(TIME_AT.formatted("?"));
    return database.one(
        REFS, sql, row -> new Mark(row.getLong(1), row.getTimestamp(2).toInstant()), version);
  }

  @Override
  public List<RefMove> read(Range range) {
    String order = range.backwards() ? "version desc, name desc" : "version, name";
    String sql =
        """
        select version, name, coalesce(old_type, new_type), old_tip, new_tip, adopted, changed_at, events from (
          select *, sum(size) over (order by %1$s) - size as before from (
            select *, coalesce(octet_length(events), 0) + 32 * coalesce(cardinality(adopted), 0) as size from ${schema}.ref_log
            where ${primary} and (version, name) %2$s (?, ?) and version %3$s ? and version %2$s= ? and %4$s and %5$s
            order by %1$s limit (select ?::int)) as page) as sized
        where before < ? order by %1$s
        """
            .formatted(
                order,
                range.backwards() ? "<" : ">",
                range.backwards() ? ">=" : "<=",
                range.ref() == null ? "? = ''" : "name = ?",
                range.onlyDeletions() ? "new_tip is null" : "true");
    return database.query(
        REFS,
        sql,
        row ->
            new RefMove(
                row.getLong(1),
                row.getString(2),
                RefType.valueOf(row.getString(3)),
                Columns.hash(row.getBytes(4)),
                Columns.hash(row.getBytes(5)),
                row.getArray(6) == null ? List.of() : Columns.hashes(row.getArray(6)),
                row.getTimestamp(7).toInstant(),
                row.getBytes(8) == null ? List.of() : RefEventCodec.decode(row.getBytes(8))),
        range.version(),
        range.name(),
        range.limit(),
        range.version(),
        requireNonNullElse(range.ref(), ""),
        ROWS_PER_PAGE,
        BYTES_PER_PAGE);
  }

  /** By bisection, since an index on the time would cost every commit. */
  @Override
  public long versionAt(Instant time, Extent extent) {
    String sql =
        "select changed_at from ${schema}.ref_log where version >= ? order by version limit 1";
    long low = extent.trimmed() + 1;
    long high = extent.settled();
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (database.query(REFS, sql, row -> row.getTimestamp(1).toInstant(), middle).stream()
          .anyMatch(time::isAfter)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public Optional<RefLogEntry> lastReset(String name) {
    return refs.lastReset(name);
  }

  @Override
  public List<Hash> commitsStartingWith(String digits) {
    // An object's second byte is its kind.
    String sql =
        "select id from ${schema}.objs where ${primary} and id between ? and ? and get_byte(data, 1) = 1 limit 2";
    return database.query(
        OBJECTS,
        sql,
        row -> Hash.of(row.getBytes(1)),
        Hash.parse(digits + "0".repeat(digits.length() % 2)).toBytes(),
        Hash.parse(Strings.padEnd(digits, 64, 'f')).toBytes());
  }
}
