package io.refcache.store;

import io.refcache.catalog.InMemoryObjectStore;
import io.refcache.catalog.InMemoryRefStore;

/** The repository's tests run on this fake, so it must behave as the real store does. */
class InMemoryRefStoreTest extends RefStoreContract {
  private final InMemoryObjectStore objects = new InMemoryObjectStore();
  private final InMemoryRefStore a = new InMemoryRefStore(objects);
  private final InMemoryRefStore b = a.anotherNode();

  @Override
  RefStore a() {
    return a;
  }

  @Override
  RefStore b() {
    return b;
  }

  @Override
  ObjectStore objectsOfA() {
    return objects;
  }

  @Override
  ObjectStore objectsOfB() {
    return objects;
  }
}
