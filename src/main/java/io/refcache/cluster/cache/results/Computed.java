package io.refcache.cluster.cache.results;

/** What computing a result comes to. */
public sealed interface Computed<R> {
  /** It may be kept, and given to other requests. */
  record Complete<R>(R result) implements Computed<R> {}

  /** It is too large to keep. {@code send} computes the rest for the one request that began it. */
  record Streaming<R>(Runnable send) implements Computed<R> {}
}
