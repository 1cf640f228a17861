package io.refcache.store;

import io.refcache.model.Hash;
import io.refcache.model.ObjectCodec;
import io.refcache.model.StoredObject;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Objects in {@code objs}, decoded. */
public final class PostgresObjectStore implements ObjectStore {
  private final ObjectRows rows;

  public PostgresObjectStore(Database database) {
    this.rows = new ObjectRows(database);
  }

  @Override
  public Map<Hash, StoredObject> findAll(Collection<Hash> ids) {
    Map<Hash, StoredObject> found = new HashMap<>();
    rows.findAll(ids).forEach((id, bytes) -> found.put(id, ObjectCodec.decode(id, bytes)));
    return found;
  }
}
