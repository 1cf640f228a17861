package io.refcache.catalog.reads;

import io.refcache.catalog.index.ObjectSource;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.StoredContent;
import io.refcache.model.StoredObject;
import io.refcache.support.MemoryAccount;
import java.util.HashSet;
import java.util.Map;
import org.projectnessie.model.Content;

/** The contents of some index entries, fetched together. */
public record LoadedContents(Map<Hash, StoredObject> objects) {
  public static LoadedContents load(ObjectSource source, Iterable<IndexEntry> entries) {
    var ids = new HashSet<Hash>();
    for (IndexEntry entry : entries) {
      if (!entry.isRemoval()) {
        ids.add(entry.target());
      }
    }
    var contents = new LoadedContents(ids.isEmpty() ? Map.of() : source.findAll(ids));
    // They may have come from a cache. A caller that cannot keep them should learn so now.
    try (var scope = MemoryAccount.current().scope()) {
      MemoryAccount.current().charge(contents.heapBytes());
    }
    return contents;
  }

  long heapBytes() {
    long bytes = 0;
    for (StoredObject object : objects.values()) {
      bytes += object.heapBytes();
    }
    return bytes;
  }

  public Content of(IndexEntry entry) {
    return ObjectSource.pick(objects, entry.target(), StoredContent.class).content();
  }
}
