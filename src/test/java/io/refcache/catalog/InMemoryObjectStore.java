package io.refcache.catalog;

import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.StoredObject;
import io.refcache.store.ObjectStore;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Objects in a map, with a count of what a database would have been asked. */
public final class InMemoryObjectStore implements ObjectStore {
  /** What some work read and wrote. */
  public record Cost(long queries, long objectsRead, long objectsWritten, long bytesWritten) {}

  private final Map<Hash, EncodedObject> objects = new ConcurrentHashMap<>();
  private final AtomicLong queries = new AtomicLong();
  private final AtomicLong objectsRead = new AtomicLong();
  private final AtomicLong objectsWritten = new AtomicLong();
  private final AtomicLong bytesWritten = new AtomicLong();

  @Override
  public Map<Hash, StoredObject> findAll(Collection<Hash> ids) {
    var found = new HashMap<Hash, StoredObject>();
    for (Hash id : ids) {
      EncodedObject stored = objects.get(id);
      if (stored != null) {
        found.put(id, stored.object());
      }
    }
    queries.incrementAndGet();
    objectsRead.addAndGet(found.size());
    return found;
  }

  public void putAll(List<EncodedObject> written) {
    for (EncodedObject object : written) {
      objects.put(object.object().id(), object);
      objectsWritten.incrementAndGet();
      bytesWritten.addAndGet(object.bytes().length);
    }
  }

  /** Everything stored; changes write through. */
  public Map<Hash, EncodedObject> all() {
    return objects;
  }

  public Cost costOf(Runnable work) {
    List.of(queries, objectsRead, objectsWritten, bytesWritten).forEach(count -> count.set(0));
    work.run();
    return new Cost(queries.get(), objectsRead.get(), objectsWritten.get(), bytesWritten.get());
  }
}
