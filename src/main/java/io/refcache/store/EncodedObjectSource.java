package io.refcache.store;

import io.refcache.model.Hash;
import java.util.Collection;
import java.util.Map;

/** Objects in their stored form, for tiers and tools that pass them on as they are. */
public interface EncodedObjectSource {
  /** Loads in one round trip. Ids that do not exist are left out. */
  Map<Hash, byte[]> findEncoded(Collection<Hash> ids);
}
