package io.refcache.settings;

/** Bounds on what clients may ask of one node. */
public record Limits(
    int maxBodyBytes,
    int maxOperations,
    int maxQueuedRequests,
    int workerThreads,
    int maxWatchers) {
  static Limits read(SettingsReader reader) {
    var positive = Parsers.integer(1, 1 << 30);
    return new Limits(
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
            "refcache.limits.max-watchers", "1000", positive, "The most open watches of refs."));
  }
}
