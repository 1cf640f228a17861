package io.refcache.catalog.reads;

import io.refcache.catalog.index.ObjectSource;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.StoredContent;
import io.refcache.model.StoredObject;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/**
 * The objects that one piece of work has read, each only once, or made. They are charged to the
 * current memory account, whose user releases them. Not thread-safe.
 */
public final class Workspace implements ObjectSource {
  /** An entry of a new node is shared with an older node, or with the request. */
  private static final int BYTES_PER_OBJECT = 128;

  private static final int LARGE_OBJECT_BYTES = 16 * 1024;

  private final ObjectSource store;
  private final Map<Hash, StoredObject> known = new HashMap<>();
  private final List<EncodedObject> made = new ArrayList<>();
  private long heapBytes;

  public Workspace(ObjectSource store) {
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
      charge(loaded.values().stream().mapToLong(StoredObject::heapBytes).sum());
      known.putAll(loaded);
    }
    return known;
  }

  public void add(EncodedObject object) {
    if (object.bytes().length > LARGE_OBJECT_BYTES) {
      // The writer's cache would hide an object that a node of this size can never load.
      MemoryAccount.current()
          .requireFits(
              (long) ObjectCodec.ROW_COPIES * object.bytes().length
                  + ObjectCodec.heapToDecode(object.bytes()));
    }
    // The statement takes a copy of the bytes. A content's own were charged when it was encoded.
    int copies = object.object() instanceof StoredContent ? 1 : 2;
    charge(BYTES_PER_OBJECT + (long) copies * object.bytes().length);
    known.put(object.object().id(), object.object());
    made.add(object);
  }

  /** Finds the same objects, but keeps none that it loads. For long walks. */
  public ObjectSource passing() {
    return ids -> {
      Map<Hash, StoredObject> found =
          new HashMap<>(store.findAll(ids.stream().filter(id -> !known.containsKey(id)).toList()));
      ids.stream().filter(known::containsKey).forEach(id -> found.put(id, known.get(id)));
      return found;
    };
  }

  public long heapBytes() {
    return heapBytes;
  }

  /** A point to which {@link #discardSince} can return. */
  public int mark() {
    return made.size();
  }

  public void discardSince(int mark) {
    made.subList(mark, made.size()).clear();
  }

  /** What has to be stored, without repeats. */
  public List<EncodedObject> made() {
    var seen = new HashSet<Hash>();
    var distinct = new ArrayList<EncodedObject>(made.size());
    for (EncodedObject object : made) {
      if (seen.add(object.object().id())) {
        distinct.add(object);
      }
    }
    return distinct;
  }

  private void charge(long bytes) {
    MemoryAccount.current().charge(bytes);
    heapBytes += bytes;
  }
}
