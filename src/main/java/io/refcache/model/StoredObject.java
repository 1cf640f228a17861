package io.refcache.model;

import java.util.List;

/** An immutable value in the object store: a commit, an index node or a content. */
public sealed interface StoredObject permits Commit, IndexNode, StoredContent {
  Hash id();

  /** An estimate, erring high, of the heap that this object keeps alive. */
  int heapBytes();

  /** The objects that must exist for as long as this one does. Never holds the empty hash. */
  List<Hash> references();
}
