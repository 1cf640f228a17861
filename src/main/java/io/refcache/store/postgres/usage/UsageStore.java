package io.refcache.store.postgres.usage;

import static io.refcache.store.postgres.connection.QueryKind.USAGE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.model.usage.Usage;
import io.refcache.model.usage.UsageSubject;
import io.refcache.model.usage.UsageTotal;
import io.refcache.store.postgres.connection.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The counter rows of refs and tables. Every call is safe to repeat. */
public final class UsageStore {
  /** How long after its last word a writer's batch can be repeated without counting twice. */
  public static final Duration RECEIPT_LIFE = Duration.ofDays(7);

  /** How long the counts of a table that nobody uses are kept. */
  public static final Duration TABLE_LIFE = Duration.ofDays(400);

  /** Long enough for a ref that was deleted by mistake to come back with its counts. */
  private static final Duration DELETED_REF_LIFE = Duration.ofDays(1);

  /** After this, a writer's rows are folded away. If it is only idle, it makes new ones. */
  private static final Duration SILENCE = Duration.ofMinutes(5);

  private static final int SUBJECTS_PER_STATEMENT = 5000;
  private static final UUID NOBODY = new UUID(0, 0);

  private record Shard(UsageSubject subject, UUID writer, Usage sums, UsageTotal.Receipt receipt) {}

  private record Row(long asOfMicros, @Nullable Shard shard) {}

  private final Database database;

  public UsageStore(Database database) {
    this.database = database;
  }

  /**
   * Makes sure that the counts hold {@code amounts} of a batch, whatever they held of it before.
   * Any call with a later batch, even an empty one, declares this one complete.
   */
  public void add(UUID writer, long batch, Map<UsageSubject, Usage> amounts) {
    for (List<UsageSubject> subjects : slices(amounts.keySet())) {
      List<Usage> values = subjects.stream().map(amounts::get).toList();
      database.execute(
          USAGE,
          "select ${schema}.add_usage(?, ?, ?, ?, ?, ?, ?, ?)",
          writer,
          batch,
          kinds(subjects),
          names(subjects),
          values.stream().mapToLong(Usage::reads).toArray(),
          values.stream().mapToLong(Usage::commits).toArray(),
          values.stream().mapToLong(Usage::lastReadMillis).toArray(),
          values.stream().mapToLong(Usage::lastCommitMillis).toArray());
    }
  }

  /** A total for each of {@code subjects}; that of one without rows is zero. */
  public Map<UsageSubject, UsageTotal> totals(Collection<UsageSubject> subjects) {
    Map<UsageSubject, UsageTotal> totals = new HashMap<>();
    if (!subjects.isEmpty()) {
      slices(subjects).forEach(slice -> load(slice, totals));
    }
    return totals;
  }

  /** Folds the rows of writers that have gone, and forgets deleted refs and long-unused tables. */
  public void tidy() {
    String sql = "select ${schema}.tidy_usage(?::interval, ?::interval, ?::interval, ?::interval)";
    Object[] lives = {
      SILENCE.toString(),
      RECEIPT_LIFE.toString(),
      DELETED_REF_LIFE.toString(),
      TABLE_LIFE.toString()
    };
    boolean more = true;
    while (more && !Thread.currentThread().isInterrupted()) {
      more = database.query(USAGE, sql, row -> row.getBoolean(1), lives).get(0);
    }
  }

  /** Reads {@code reads}, {@code commits}, {@code last_read} and {@code last_commit}. */
  static Usage usage(ResultSet row) throws SQLException {
    return new Usage(
        row.getLong("reads"),
        row.getLong("commits"),
        instant(row.getTimestamp("last_read")),
        instant(row.getTimestamp("last_commit")));
  }

  private void load(List<UsageSubject> subjects, Map<UsageSubject, UsageTotal> totals) {
    // The transaction's start precedes its snapshot. The outer join gives it even without rows.
    String sql =
        """
        select (extract(epoch from now()) * 1000000)::bigint as as_of, shard.*
        from ${schema}.require_primary() left join ${schema}.usage_rows(?, ?) as shard on true
        """;
    List<Row> rows =
        database.query(
            USAGE,
            sql,
            row -> new Row(row.getLong("as_of"), shard(row)),
            kinds(subjects),
            names(subjects));
    Map<UsageSubject, List<Shard>> shards = new HashMap<>();
    for (Row row : rows) {
      Shard shard = row.shard();
      if (shard != null) {
        shards.computeIfAbsent(shard.subject(), subject -> new ArrayList<>()).add(shard);
      }
    }
    for (UsageSubject subject : subjects) {
      totals.put(subject, sum(shards.getOrDefault(subject, List.of()), rows.get(0).asOfMicros()));
    }
  }

  private static UsageTotal sum(List<Shard> shards, long asOfMicros) {
    Usage sum = Usage.NONE;
    Map<UUID, UsageTotal.Receipt> receipts = new HashMap<>();
    for (Shard shard : shards) {
      sum = sum.plus(shard.sums());
      receipts.put(shard.writer(), shard.receipt());
    }
    receipts.remove(NOBODY);
    return new UsageTotal(sum, asOfMicros, Map.copyOf(receipts));
  }

  private static @Nullable Shard shard(ResultSet row) throws SQLException {
    String kind = row.getString("kind");
    if (kind == null) {
      return null;
    }
    return new Shard(
        new UsageSubject(UsageSubject.Kind.valueOf(kind), new String(row.getBytes("name"), UTF_8)),
        row.getObject("writer", UUID.class),
        usage(row),
        new UsageTotal.Receipt(
            row.getLong("batch"), row.getLong("batch_reads"), row.getLong("batch_commits")));
  }

  /** At least one slice, which may be empty. */
  private static List<List<UsageSubject>> slices(Collection<UsageSubject> subjects) {
    List<UsageSubject> all = List.copyOf(subjects);
    List<List<UsageSubject>> slices = new ArrayList<>();
    for (int from = 0; from == 0 || from < all.size(); from += SUBJECTS_PER_STATEMENT) {
      slices.add(all.subList(from, Math.min(all.size(), from + SUBJECTS_PER_STATEMENT)));
    }
    return slices;
  }

  private static String[] kinds(List<UsageSubject> subjects) {
    return subjects.stream().map(subject -> subject.kind().name()).toArray(String[]::new);
  }

  private static byte[][] names(List<UsageSubject> subjects) {
    return subjects.stream().map(subject -> subject.name().getBytes(UTF_8)).toArray(byte[][]::new);
  }

  private static @Nullable Instant instant(@Nullable Timestamp time) {
    return time == null ? null : time.toInstant();
  }
}
