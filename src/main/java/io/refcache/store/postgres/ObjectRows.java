package io.refcache.store.postgres;

import static io.refcache.store.postgres.connection.QueryKind.CHANGE;
import static io.refcache.store.postgres.connection.QueryKind.OBJECTS;
import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import com.google.common.collect.Iterables;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.store.Pages;
import io.refcache.store.postgres.connection.Columns;
import io.refcache.store.postgres.connection.Database;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The rows of {@code objs}, as bytes. */
public record ObjectRows(Database database) {
  private static final int ROWS_PER_STATEMENT = 5000;

  /** A row without its bytes. */
  public record Row(Hash id, boolean isCommit, boolean isYoung, int bytes) {}

  /** Ids that are in neither part do not exist. */
  public record Portion(Map<Hash, byte[]> found, Map<Hash, Integer> postponedSizes) {
    public Set<Hash> postponed() {
      return postponedSizes.keySet();
    }
  }

  /** Loads about {@code bytes}, and one object at least. The rest is left for another call. */
  public Portion findSome(Collection<Hash> ids, int bytes) {
    return find(ids, bytes, true);
  }

  /** Loads no more than {@code bytes}, and tells the sizes of the rest. */
  public Portion findAtMost(Collection<Hash> ids, long bytes) {
    return find(ids, bytes, false);
  }

  private Portion find(Collection<Hash> ids, long bytes, boolean mayOverrun) {
    // A join rather than "= any", for which PostgreSQL would plan every call anew.
    String sql =
        """
        select id, size,
          case when sum(size) over (rows unbounded preceding) - size * ? <= ? then data end
        from unnest((select ?::bytea[])) as wanted (id)
        cross join lateral (
          select data, octet_length(data) as size from ${schema}.objs where id = wanted.id limit 1) as found
        where ${primary}
        """;
    var portion = new Portion(new HashMap<>(), new HashMap<>());
    database.query(
        OBJECTS,
        sql,
        row -> {
          Hash id = Hash.of(row.getBytes(1));
          byte[] data = row.getBytes(3);
          if (data == null) {
            portion.postponedSizes().put(id, row.getInt(2));
          } else {
            portion.found().put(id, data);
          }
          return id;
        },
        mayOverrun ? 1 : 0,
        bytes,
        Columns.hashes(ids));
    return portion;
  }

  /**
   * Stores objects ahead of the change that makes them reachable. A commit must come no earlier
   * than all that it reaches: whoever finds a commit takes the rest for granted.
   */
  public void stage(Epoch epoch, List<EncodedObject> objects) {
    var columns = Columns.Objects.of(objects);
    String sql = "select ${schema}.stage_objects(?, ?, ?)";
    if (!database.one(
        CHANGE, sql, row -> row.getBoolean(1), epoch.number(), columns.ids, columns.contents)) {
      throw Epoch.ended();
    }
  }

  /** By the database's clock, which stamps the rows. */
  public OffsetDateTime timeAgo(Duration duration) {
    String sql = "select now() - ? * interval '1 millisecond'";
    return database.one(
        OTHER, sql, row -> row.getObject(1, OffsetDateTime.class), duration.toMillis());
  }

  /** All rows, a page at a time. Young ones came after the time or in the epoch. */
  public Iterable<List<Row>> list(OffsetDateTime time, long epoch) {
    // An object's second byte is its kind.
    return scan(
        "substring(data from 2 for 1) = '\\x01'::bytea, written_at > ? or epoch >= ?, octet_length(data)",
        row ->
            Optional.of(
                new Row(
                    Hash.of(row.getBytes(1)), row.getBoolean(2), row.getBoolean(3), row.getInt(4))),
        time,
        epoch);
  }

  /**
   * Goes through all rows by id, and gives what {@code reader} takes of each page. The database
   * filters none, so that each statement is short.
   *
   * @param columns what follows the id
   */
  public <T> Iterable<List<T>> scan(
      String columns, Database.RowReader<Optional<T>> reader, Object... parameters) {
    String sql =
        "select id, "
            + columns
            + " from ${schema}.objs where ${primary} and id > ? order by id limit (select ?::int)";
    Iterable<List<Map.Entry<byte[], Optional<T>>>> pages =
        Pages.of(
            ROWS_PER_STATEMENT,
            new byte[0],
            after ->
                database.query(
                    OTHER,
                    sql,
                    row -> Map.entry(row.getBytes(1), reader.read(row)),
                    Stream.concat(Stream.of(parameters), Stream.of(after, ROWS_PER_STATEMENT))
                        .toArray()),
            Map.Entry::getKey);
    return Iterables.transform(
        pages, page -> page.stream().flatMap(row -> row.getValue().stream()).toList());
  }
}
