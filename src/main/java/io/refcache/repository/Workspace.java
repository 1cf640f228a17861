package io.refcache.repository;

import io.refcache.index.ObjectSource;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.StoredObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The objects that one piece of work has read, each only once, or made. Not thread-safe. */
final class Workspace implements ObjectSource {
  private final ObjectSource store;
  private final Map<Hash, StoredObject> known = new HashMap<>();
  private final List<EncodedObject> made = new ArrayList<>();
  private @Nullable LongConsumer meter;

  Workspace(ObjectSource store) {
    this.store = store;
  }

  @Override
  public Map<Hash, StoredObject> findAll(Collection<Hash> ids) {
    var unknown = new ArrayList<Hash>();
    for (Hash id : ids) {
      if (!known.containsKey(id)) {
        unknown.add(id);
      }
    }
    if (!unknown.isEmpty()) {
      Map<Hash, StoredObject> loaded = store.findAll(unknown);
      if (meter != null) {
        meter.accept(loaded.values().stream().mapToLong(StoredObject::heapBytes).sum());
      }
      known.putAll(loaded);
    }
    return known;
  }

  /**
   * Runs {@code work}, and tells {@code bytes} of all that it adds. That may stop it by throwing.
   */
  <T> T metered(LongConsumer bytes, Supplier<T> work) {
    meter = bytes;
    try {
      return work.get();
    } finally {
      meter = null;
    }
  }

  void add(EncodedObject object) {
    if (meter != null) {
      meter.accept((long) object.object().heapBytes() + object.bytes().length);
    }
    known.put(object.object().id(), object.object());
    made.add(object);
  }

  /** A point to which {@link #discardSince} can return. */
  int mark() {
    return made.size();
  }

  void discardSince(int mark) {
    made.subList(mark, made.size()).clear();
  }

  /** What has to be stored, without repeats. */
  List<EncodedObject> made() {
    var seen = new HashSet<Hash>();
    var distinct = new ArrayList<EncodedObject>(made.size());
    for (EncodedObject object : made) {
      if (seen.add(object.object().id())) {
        distinct.add(object);
      }
    }
    return distinct;
  }
}
