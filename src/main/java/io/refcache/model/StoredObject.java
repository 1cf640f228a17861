package io.refcache.model;

/** An immutable value in the object store: a commit, an index node or a content. */
public interface StoredObject {
  Hash id();

  /** An estimate, erring high, of the heap that this object keeps alive. */
  int heapBytes();
}
