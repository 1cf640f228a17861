package io.refcache.catalog.index;

import io.refcache.model.Hash;
import io.refcache.model.StoredObject;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Where objects are read from. */
@FunctionalInterface
public interface ObjectSource {
  /** Loads in one round trip. Ids that do not exist are left out; others may be included. */
  Map<Hash, StoredObject> findAll(Collection<Hash> ids);

  /** Loads an object that another one refers to, and that must therefore exist. */
  default <T extends StoredObject> T load(Hash id, Class<T> kind) {
    return pick(findAll(List.of(id)), id, kind);
  }

  /** Takes an object that must exist out of the result of {@link #findAll}. */
  static <T extends StoredObject> T pick(Map<Hash, StoredObject> loaded, Hash id, Class<T> kind) {
    StoredObject object = loaded.get(id);
    if (!kind.isInstance(object)) {
      throw new IllegalStateException(kind.getSimpleName() + " " + id + " is missing");
    }
    return kind.cast(object);
  }
}
