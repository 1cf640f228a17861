package io.refcache.api.http;

/**
 * The workers of the API, sized from the settings.
 *
 * @param lookups finds refs by name, which is quick and should not wait behind scans
 */
public record Lanes(Lane lookups, Lane reads, Lane writes) implements AutoCloseable {

  public static Lanes of(int workerThreads, int maxQueued) {
    return new Lanes(
        new Lane("lookups", Math.max(1, workerThreads / 4), maxQueued),
        new Lane("reads", Math.max(1, workerThreads / 2), maxQueued),
        new Lane("writes", workerThreads, maxQueued));
  }

  @Override
  public void close() {
    writes.close();
    lookups.close();
    reads.close();
  }
}
