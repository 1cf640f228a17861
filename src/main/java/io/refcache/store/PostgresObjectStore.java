package io.refcache.store;

import static io.refcache.store.QueryKind.CHANGE;
import static io.refcache.store.QueryKind.OBJECTS;

import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.ObjectCodec;
import io.refcache.model.StoredObject;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Objects in {@code objs}. */
public final class PostgresObjectStore implements ObjectStore {
  private final Database database;

  public PostgresObjectStore(Database database) {
    this.database = database;
  }

  @Override
  public Map<Hash, StoredObject> findAll(Collection<Hash> ids) {
    Map<Hash, StoredObject> found = new HashMap<>();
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
          .forEach(
              row -> found.put(row.getKey(), ObjectCodec.decode(row.getKey(), row.getValue())));
    }
    return found;
  }

  @Override
  public void putAll(List<EncodedObject> objects) {
    var columns = Columns.Objects.of(objects);
    database.execute(CHANGE, "select ${schema}.stage_objects(?, ?)", columns.ids, columns.contents);
  }
}
