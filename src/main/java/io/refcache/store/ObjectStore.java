package io.refcache.store;

import io.refcache.model.Hash;
import io.refcache.model.StoredObject;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Immutable objects by id. Calls may block, and throw {@link
 * io.refcache.model.UnavailableException} rather than report an object as absent.
 */
public interface ObjectStore {
  default Optional<StoredObject> find(Hash id) {
    return Optional.ofNullable(findAll(List.of(id)).get(id));
  }

  /** Loads in one round trip. Ids that do not exist are left out. */
  Map<Hash, StoredObject> findAll(Collection<Hash> ids);
}
