package io.refcache.api.http;

/**
 * The workers of the API, sized from the settings and the heap.
 *
 * @param lookups finds refs by name, which is quick and should not wait behind scans
 */
public record Lanes(Lane lookups, Lane reads, Lane writes) implements AutoCloseable {

  public static Lanes of(int workerThreads, int maxQueued, long maxBodyBytes) {
    // A parsed body takes several times its size.
    long maxBytes = Math.max(maxBodyBytes, Runtime.getRuntime().maxMemory() / 16);
    return new Lanes(
        new Lane("lookups", Math.max(1, workerThreads / 4), maxQueued, 0),
        new Lane("reads", Math.max(1, workerThreads / 2), maxQueued, maxBytes),
        new Lane("writes", workerThreads, maxQueued, maxBytes));
  }

  @Override
  public void close() {
    writes.close();
    lookups.close();
    reads.close();
  }
}
