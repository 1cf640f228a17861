package io.refcache.cluster.cache;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.StoredContent;
import io.refcache.model.StoredObject;
import io.refcache.store.ObjectStore;
import io.refcache.support.NonBlocking;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps immutable objects, decoded, in a bounded number of bytes. Absence is never cached: another
 * node may write the object at any moment.
 */
public final class CachingObjectStore implements ObjectStore {
  /** Writing out a larger content belongs on a worker. Other objects are only looked into. */
  private static final int LARGE_CONTENT_BYTES = 64 * 1024;

  /** The cache's own node and table slot. */
  private static final int ENTRY_BYTES = 120;

  /** Loads are shared within a generation only, so that none from before a flush is used after. */
  private record Generation(
      Pool.Share<Hash, StoredObject> entries,
      SingleFlight<List<Hash>, Map<Hash, StoredObject>> loads) {}

  private final ObjectStore store;

  private final CacheMetrics metrics;
  private volatile Generation generation;

  @SuppressWarnings("NullAway.Init") // The budget calls back at once.
  public CachingObjectStore(ObjectStore store, CacheBudget budget, MeterRegistry meters) {
    this.store = store;
    this.metrics = new CacheMetrics(meters, "objects");
    budget.usePool(this::use);
    budget.watch(metrics, () -> generation.entries().entries(), () -> generation.entries().bytes());
  }

  @Override
  public Optional<StoredObject> find(Hash id) {
    Generation current = generation;
    StoredObject cached = cached(current, id);
    return Optional.ofNullable(cached != null ? cached : load(current, List.of(id)).get(id));
  }

  @Override
  public Map<Hash, StoredObject> findAll(Collection<Hash> ids) {
    Generation current = generation;
    Map<Hash, StoredObject> found = new HashMap<>();
    List<Hash> missing = new ArrayList<>();
    for (Hash id : ids) {
      StoredObject cached = cached(current, id);
      if (cached != null) {
        found.put(id, cached);
      } else {
        missing.add(id);
      }
    }
    if (!missing.isEmpty()) {
      found.putAll(load(current, missing));
    }
    return found;
  }

  /** Takes in objects that are known to be stored. */
  public void remember(List<EncodedObject> objects) {
    Generation current = generation;
    objects.forEach(encoded -> put(current, encoded.object()));
  }

  private Map<Hash, StoredObject> load(Generation current, List<Hash> ids) {
    // A shared load may have begun before the object was written.
    return current
        .loads()
        .run(ids, () -> query(current, ids), loaded -> loaded.keySet().containsAll(ids));
  }

  private Map<Hash, StoredObject> query(Generation current, List<Hash> ids) {
    Map<Hash, StoredObject> loaded = metrics.timeLoad(() -> store.findAll(ids));
    loaded.values().forEach(object -> put(current, object));
    return loaded;
  }

  private @Nullable StoredObject cached(Generation current, Hash id) {
    StoredObject object = null;
    try {
      object = current.entries().get(id);
    } catch (RuntimeException e) {
      metrics.failed(e);
    }
    if (object == null
        || (object instanceof StoredContent && object.heapBytes() > LARGE_CONTENT_BYTES)) {
      NonBlocking.beforeBlocking();
    }
    if (object != null) {
      metrics.hit();
    } else {
      metrics.miss(current.entries().whyMissing(id));
    }
    return object;
  }

  private void put(Generation current, StoredObject object) {
    try {
      current.entries().offer(object.id(), object);
    } catch (RuntimeException e) {
      metrics.failed(e);
    }
  }

  private void use(Pool pool) {
    generation =
        new Generation(
            pool
            .new Share<Hash, StoredObject>(
                (id, object) -> ENTRY_BYTES + object.heapBytes(), id -> {}, id -> {}),
            new SingleFlight<>());
  }
}
