package io.refcache.store.postgres;

import static io.refcache.store.postgres.connection.QueryKind.CHANGE;
import static io.refcache.store.postgres.connection.QueryKind.OBJECTS;

import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.store.postgres.connection.Columns;
import io.refcache.store.postgres.connection.Database;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rows of {@code objs}, as bytes. */
public record ObjectRows(Database database) {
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
    if (!database
        .query(CHANGE, sql, row -> row.getBoolean(1), epoch.number(), columns.ids, columns.contents)
        .get(0)) {
      throw Epoch.ended();
    }
  }
}
