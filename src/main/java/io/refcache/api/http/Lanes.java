package io.refcache.api.http;

/** The workers of the API, sized from the settings and the heap. */
public record Lanes(Lane reads, Lane writes) implements AutoCloseable {

  public static Lanes of(int workerThreads, int maxQueued, long maxBodyBytes) {
    // A parsed body takes several times its size.
    long maxBytes = Math.max(maxBodyBytes, Runtime.getRuntime().maxMemory() / 16);
    return new Lanes(
        new Lane("reads", Math.max(1, workerThreads / 2), maxQueued, maxBytes),
        new Lane("writes", workerThreads, maxQueued, maxBytes));
  }

  @Override
  public void close() {
    writes.close();
    reads.close();
  }
}
