package io.refcache.store.postgres.refs;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;
import static io.refcache.store.postgres.connection.QueryKind.REFS;
import static java.util.stream.Collectors.toMap;

import io.refcache.model.GoneException;
import io.refcache.model.Hash;
import io.refcache.model.OverloadedException;
import io.refcache.model.Receipt;
import io.refcache.model.Ref;
import io.refcache.model.RefLogEntry;
import io.refcache.model.RefPage;
import io.refcache.model.RefQuery;
import io.refcache.model.RefType;
import io.refcache.store.RefReader;
import io.refcache.store.postgres.connection.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Reads {@code refs}, their log and receipts, always from the primary. */
public record PostgresRefReader(Database database) implements RefReader {
  private static final String SELECT =
      "select name, type, tip, version from ${schema}.refs where ${primary}";

  private static final String LOG =
      """
      select old_type, old_tip, old_version, new_type, new_tip, version, changed_at
      from ${schema}.ref_log where ${primary} and name = ?
      """;

  /** A limit that the planner cannot see makes it walk the index, even without statistics. */
  private static final String FIRST = " order by name limit (select ?::bigint)";

  /** Above every character of a name, in the byte order of the columns. */
  private static final char PAST_ALL_NAMES = 127;

  private static final int CUT_ATTEMPTS = 10;
  private static final Duration CUT_PAUSE = Duration.ofMillis(200);

  @Override
  public Optional<Ref> find(String name) {
    return database.optional(REFS, SELECT + " and name = ?", PostgresRefReader::ref, name);
  }

  /** Those of {@code names} that exist, in one query that is not counted as a read of refs. */
  public List<Ref> sample(Collection<String> names) {
    return database.query(
        OTHER,
        SELECT + " and name = any (?)",
        PostgresRefReader::ref,
        (Object) names.toArray(String[]::new));
  }

  @Override
  public RefPage list(RefQuery query) {
    if (!isPrintableAscii(query.prefix()) || !isPrintableAscii(query.after())) {
      return new RefPage(List.of(), null);
    }
    Long snapshot = query.snapshot();
    List<Ref> refs = scan(query, snapshot);
    if (refs.size() > query.limit() && snapshot == null) {
      // A cut makes writers wait for an instant, so only a listing of several pages takes one.
      snapshot = cut();
      refs = scan(query, snapshot);
    } else if (snapshot != null && isTrimmedPast(snapshot)) {
      // After the scan, since a cleanup may come at any time.
      throw new GoneException(
          "The page-token is older than the record of changes. Start the listing again.");
    }
    return refs.size() > query.limit()
        ? new RefPage(refs.subList(0, query.limit()), snapshot)
        : new RefPage(refs, null);
  }

  /**
   * Every change up to the version that this returns has ended. Between attempts, the writes that
   * queued behind the last one go ahead.
   */
  public long cut() {
    String sql = "select cut from ${schema}.cut_versions() as cut where cut is not null";
    for (int attempt = 1; ; attempt++) {
      List<Long> cut = database.query(REFS, sql, row -> row.getLong(1));
      if (!cut.isEmpty()) {
        return cut.get(0);
      }
      if (attempt == CUT_ATTEMPTS) {
        throw new OverloadedException(
            "A slow write keeps this listing from getting one state of all refs. Try again.");
      }
      LockSupport.parkNanos(CUT_PAUSE.toNanos());
    }
  }

  private boolean isTrimmedPast(long version) {
    String sql = "select log_trimmed > ? from ${schema}.repository where ${primary}";
    return database.one(REFS, sql, row -> row.getBoolean(1), version);
  }

  /** One row more than the limit, to tell whether a page follows. */
  private List<Ref> scan(RefQuery query, @Nullable Long snapshot) {
    List<Object> range =
        new ArrayList<>(List.of(query.after(), query.prefix(), query.prefix() + PAST_ALL_NAMES));
    String inRange = " and name > ? and name >= ? and name < ?";
    if (query.type() != null) {
      inRange += " and type = ?";
      range.add(query.type().name());
    }
    long limit = query.limit() + 1L;
    List<Object> parameters = new ArrayList<>(range);
    String sql = SELECT + inRange;
    if (snapshot != null) {
      // A ref that changed since the snapshot is found in the log, as it was before.
      sql =
          "("
              + sql
              + " and version <= ?"
              + FIRST
              + ") union all select * from ("
              + "select name, old_type as type, old_tip, old_version from ${schema}.ref_log"
              + " where version > ? offset 0) as earlier where old_version <= ?"
              + inRange;
      parameters.addAll(List.of(snapshot, limit, snapshot, snapshot));
      parameters.addAll(range);
    }
    parameters.add(limit);
    return database.query(REFS, sql + FIRST, PostgresRefReader::ref, parameters.toArray());
  }

  @Override
  public List<RefLogEntry> log(String name, int limit) {
    return database.query(
        REFS, LOG + " order by version desc limit ?", row -> logEntry(name, row), name, limit);
  }

  /** The latest change that deleted the ref or assigned it another tip. */
  public Optional<RefLogEntry> lastReset(String name) {
    // An assignment adopts its target; a commit or a merge makes a new one.
    String sql =
        LOG
            + " and old_tip is not null and new_tip is distinct from old_tip"
            + " and (new_tip is null or new_tip = ? or new_tip = any (adopted))"
            + " order by version desc limit 1";
    return database.optional(REFS, sql, row -> logEntry(name, row), name, Hash.EMPTY.toBytes());
  }

  private static RefLogEntry logEntry(String name, ResultSet row) throws SQLException {
    return new RefLogEntry(
        row.getBytes(2) == null ? null : state(name, row, 1),
        row.getBytes(5) == null ? null : state(name, row, 4),
        row.getTimestamp(7).toInstant());
  }

  @Override
  public Map<String, Receipt> findReceipts(String refName, Set<String> keys) {
    // An update, so that it waits for a synchronous standby: the write that it will acknowledge
    // may have been cancelled during its own wait.
    String sql =
        """
        update ${schema}.receipts set created_at = created_at where ref_name = ? and key = any (?)
        returning key, fingerprint, result
        """;
    return database
        .write(
            sql,
            row ->
                new Receipt(refName, row.getString(1), Hash.of(row.getBytes(2)), row.getString(3)),
            refName,
            keys.toArray(String[]::new))
        .stream()
        .collect(toMap(Receipt::key, receipt -> receipt));
  }

  private static boolean isPrintableAscii(String text) {
    return text.chars().allMatch(character -> character >= ' ' && character < PAST_ALL_NAMES);
  }

  private static Ref ref(ResultSet row) throws SQLException {
    return state(row.getString(1), row, 2);
  }

  /** Reads type, tip and version from three adjacent columns. */
  private static Ref state(String name, ResultSet row, int typeColumn) throws SQLException {
    return new Ref(
        name,
        RefType.valueOf(row.getString(typeColumn)),
        Hash.of(row.getBytes(typeColumn + 1)),
        row.getLong(typeColumn + 2));
  }
}
