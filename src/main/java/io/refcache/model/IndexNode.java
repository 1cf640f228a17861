package io.refcache.model;

import java.util.List;

/**
 * A node of the key index.
 *
 * @param level 0 for a leaf, whose entries lead to contents; above that they lead to nodes
 * @param entries one or more, in key order
 */
public record IndexNode(Hash id, int level, List<IndexEntry> entries) implements StoredObject {
  /** The position of the last entry at or before {@code key}, or -1. */
  public int floor(String key) {
    int low = 0;
    int high = entries.size() - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      if (entries.get(middle).key().compareTo(key) <= 0) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return high;
  }

  @Override
  public int heapBytes() {
    int bytes = 160;
    for (IndexEntry entry : entries) {
      bytes += entry.heapBytes();
    }
    return bytes;
  }

  @Override
  public List<Hash> references() {
    return entries.stream().filter(entry -> !entry.isRemoval()).map(IndexEntry::target).toList();
  }
}
