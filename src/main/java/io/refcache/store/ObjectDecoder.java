package io.refcache.store;

import io.refcache.model.Hash;
import io.refcache.model.StoredObject;

/** Turns stored bytes back into an object. */
@FunctionalInterface
public interface ObjectDecoder {
  StoredObject decode(Hash id, byte[] bytes);
}
