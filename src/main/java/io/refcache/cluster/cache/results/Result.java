package io.refcache.cluster.cache.results;

/** A finished, immutable result. */
public interface Result {
  /** An estimate, erring high, of the heap that this result keeps alive. */
  int heapBytes();
}
