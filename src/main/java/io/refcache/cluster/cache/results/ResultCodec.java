package io.refcache.cluster.cache.results;

/** The form in which results travel between nodes. */
public interface ResultCodec<R extends Result> {
  /** Changes whenever the form does, so that versions do not read each other's. */
  int format();

  byte[] encode(R result);

  R decode(byte[] bytes);
}
