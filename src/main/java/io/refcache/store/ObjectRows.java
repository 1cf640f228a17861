package io.refcache.store;

import static io.refcache.store.QueryKind.CHANGE;
import static io.refcache.store.QueryKind.OBJECTS;

import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rows of {@code objs}, as bytes. */
public record ObjectRows(Database database) {
  /** Ids that are in neither part do not exist. */
  public record Portion(Map<Hash, byte[]> found, Set<Hash> postponed) {}

  /** Loads in one round trip. Ids that do not exist are left out. */
  public Map<Hash, byte[]> findAll(Collection<Hash> ids) {
    Map<Hash, byte[]> found = new HashMap<>();
    if (!ids.isEmpty()) {
      // A join rather than "= any", for which PostgreSQL would plan every call anew.
      String sql =
          """
          select id, data from unnest((select ?::bytea[])) as wanted (id)
          cross join lateral (select data from ${schema}.objs where id = wanted.id limit 1) as found
          where ${schema}.require_primary()
          """;
      database
          .query(
              OBJECTS,
              sql,
              row -> Map.entry(Hash.of(row.getBytes(1)), row.getBytes(2)),
              (Object) Columns.hashes(ids))
          .forEach(row -> found.put(row.getKey(), row.getValue()));
    }
    return found;
  }

  /** As {@link #findAll}, but leaves for another call what would take it past {@code bytes}. */
  public Portion findSome(Collection<Hash> ids, int bytes) {
    String sql =
        """
        select id,
          case when sum(octet_length(data)) over (rows unbounded preceding) - octet_length(data) < ?
          then data end
        from unnest((select ?::bytea[])) as wanted (id)
        cross join lateral (select data from ${schema}.objs where id = wanted.id limit 1) as found
        where ${schema}.require_primary()
        """;
    var portion = new Portion(new HashMap<>(), new HashSet<>());
    database.query(
        OBJECTS,
        sql,
        row -> {
          Hash id = Hash.of(row.getBytes(1));
          byte[] data = row.getBytes(2);
          if (data == null) {
            portion.postponed().add(id);
          } else {
            portion.found().put(id, data);
          }
          return id;
        },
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
