package io.refcache.cluster.cache.shared;

import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.StoredObject;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.store.ObjectStore;
import io.refcache.store.postgres.PostgresObjectStore;
import io.refcache.support.MemoryAccount;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Looks for objects in Redis first, and leaves there those that it loads or is told of. */
public final class SharedObjectStore implements ObjectStore {
  private static final int FORMAT = 1;

  private final ObjectStore store;
  private final SharedCache cache;

  public SharedObjectStore(ObjectStore store, SharedTier tier) {
    this.store = store;
    this.cache = tier.cache("objects", FORMAT);
  }

  @Override
  public Map<Hash, StoredObject> findAll(Collection<Hash> ids) {
    SharedCache.Visit visit = cache.begin();
    // As with the database, what the caller keeps is the caller's to charge.
    try (var scope = MemoryAccount.current().scope()) {
      Map<Hash, StoredObject> found = visit.findAll(List.copyOf(ids), PostgresObjectStore::decode);
      List<Hash> missing = ids.stream().filter(id -> !found.containsKey(id)).toList();
      if (!missing.isEmpty()) {
        for (StoredObject object : store.findAll(missing).values()) {
          found.put(object.id(), object);
          visit.offer(object.id(), object.heapBytes(), () -> ObjectCodec.encode(object).bytes());
        }
      }
      return found;
    }
  }

  /** Call before a write, and give the result the objects once the database has them. */
  public Consumer<List<EncodedObject>> beginWrite() {
    SharedCache.Visit visit = cache.begin();
    return objects -> {
      for (EncodedObject encoded : objects) {
        byte[] bytes = encoded.bytes();
        visit.offer(encoded.object().id(), bytes.length, () -> bytes);
      }
    };
  }
}
