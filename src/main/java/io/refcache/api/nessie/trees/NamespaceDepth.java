package io.refcache.api.nessie.trees;

import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.EntriesResponse.Entry;

/** API v1's {@code namespaceDepth}: a listing of the distinct first elements of keys. */
final class NamespaceDepth {
  private final long depth;
  private @Nullable ContentKey group;

  /** A depth of 0 leaves the listing as it is. */
  NamespaceDepth(long depth) {
    this.depth = depth;
  }

  /** Call once for each entry, in key order. */
  boolean beginsGroup(Entry entry) {
    if (depth == 0) {
      return true;
    }
    ContentKey key = entry.getName();
    if (key.getElementCount() < depth || (group != null && key.startsWith(group))) {
      return false;
    }
    group = key.truncateToLength((int) depth);
    return true;
  }

  Entry shorten(Entry entry) {
    ContentKey key = entry.getName();
    return depth == 0 || key.getElementCount() == depth
        ? entry
        : Entry.entry(key.truncateToLength((int) depth), Content.Type.NAMESPACE);
  }
}
