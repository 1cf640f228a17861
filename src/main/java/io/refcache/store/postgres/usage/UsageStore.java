package io.refcache.store.postgres.usage;

import static io.refcache.store.postgres.connection.QueryKind.USAGE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.refcache.model.usage.Usage;
import io.refcache.model.usage.UsageSubject;
import io.refcache.model.usage.UsageTotal;
import io.refcache.store.postgres.connection.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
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

  /** One writer's part of a total. The subject is null if no subject has a row. */
  private record Row(@Nullable UsageSubject subject, UsageTotal part) {}

  private final Database database;

  public UsageStore(Database database) {
    this.database = database;
  }

  /**
   * Makes sure that the counts hold {@code amounts} of a batch, whatever they held of it before.
   * Any call with a later batch, even an empty one, declares this one complete.
   */
  public void add(UUID writer, long batch, Map<UsageSubject, Usage> amounts) {
    List<List<UsageSubject>> slices =
        amounts.isEmpty() ? List.of(List.of()) : slices(amounts.keySet());
    for (List<UsageSubject> subjects : slices) {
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
    slices(subjects).forEach(slice -> load(slice, totals));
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
    List<Row> rows = database.query(USAGE, sql, UsageStore::row, kinds(subjects), names(subjects));
    var none = new UsageTotal(Usage.NONE, rows.get(0).part().asOfMicros(), Map.of());
    subjects.forEach(subject -> totals.put(subject, none));
    for (Row row : rows) {
      if (row.subject() != null) {
        totals.merge(row.subject(), row.part(), UsageStore::sum);
      }
    }
  }

  private static UsageTotal sum(UsageTotal total, UsageTotal part) {
    var receipts = new HashMap<>(total.receipts());
    receipts.putAll(part.receipts());
    return new UsageTotal(
        total.stored().plus(part.stored()), total.asOfMicros(), Map.copyOf(receipts));
  }

  private static Row row(ResultSet row) throws SQLException {
    String kind = row.getString("kind");
    UUID writer = requireNonNullElse(row.getObject("writer", UUID.class), NOBODY);
    var receipt =
        new UsageTotal.Receipt(
            row.getLong("batch"), row.getLong("batch_reads"), row.getLong("batch_commits"));
    return new Row(
        kind == null
            ? null
            : new UsageSubject(
                UsageSubject.Kind.valueOf(kind), new String(row.getBytes("name"), UTF_8)),
        new UsageTotal(
            usage(row),
            row.getLong("as_of"),
            writer.equals(NOBODY) ? Map.of() : Map.of(writer, receipt)));
  }

  private static List<List<UsageSubject>> slices(Collection<UsageSubject> subjects) {
    return Lists.partition(List.copyOf(subjects), SUBJECTS_PER_STATEMENT);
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
