package io.refcache.settings;

import java.time.Duration;

/**
 * Bounds on what clients may ask of one node.
 *
 * @param memoryBytes what all connections and requests together may hold
 */
public record Limits(
    long memoryBytes,
    int maxBodyBytes,
    int maxOperations,
    int maxQueuedRequests,
    int workerThreads,
    int maxWatchers,
    Duration changesRetention) {
  /** What an idle node holds. */
  private static final long BASE_BYTES = 16 << 20;

  /** The rest is for the garbage collector, and for buffers such as that of usage counts. */
  private static final double USABLE_HEAP = 0.86;

  static Limits read(SettingsReader reader, long heapBytes, long cacheBytes) {
    var positive = Parsers.integer(1, 1 << 30);
    return new Limits(
        Math.max(heapBytes / 16, (long) (heapBytes * USABLE_HEAP) - cacheBytes - BASE_BYTES),
        reader.read(
            "refcache.limits.max-body-bytes",
            "33554432",
            positive,
            "The largest request body, after inflating."),
        reader.read(
            "refcache.limits.max-operations",
            "50000",
            positive,
            "The most operations or keys in one request, merge or transplant."),
        reader.read(
            "refcache.limits.max-queued-requests",
            "1000",
            positive,
            "The most requests that wait for a worker. Cache hits never wait."),
        reader.read(
            "refcache.limits.worker-threads",
            "64",
            Parsers.integer(1, 4096),
            "Threads for writes. Reads that miss get half as many, and look-ups of refs a quarter."),
        reader.read(
            "refcache.limits.max-watchers",
            "1000",
            positive,
            "The most open watches of refs, and likewise followers of changes."),
        reader.read(
            "refcache.changes.retention",
            "P90D",
            Parsers::duration,
            "How long `cleanup` keeps the [record of changes](../guides/follow-changes.md), if that is longer than its grace period."));
  }
}
