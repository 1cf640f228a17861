package io.refcache.api.http;

/**
 * The workers of the API, sized from the settings.
 *
 * @param lookups finds refs by name, which is quick and should not wait behind scans
 * @param files for reads that wait for a warehouse
 */
public record WorkerPools(WorkerPool lookups, WorkerPool reads, WorkerPool files, WorkerPool writes)
    implements AutoCloseable {

  public static WorkerPools of(int workerThreads, int maxQueued) {
    return new WorkerPools(
        new WorkerPool("lookups", Math.max(1, workerThreads / 4), maxQueued),
        new WorkerPool("reads", Math.max(1, workerThreads / 2), maxQueued),
        new WorkerPool("reads of files", Math.max(1, workerThreads / 4), maxQueued),
        new WorkerPool("writes", workerThreads, maxQueued));
  }

  @Override
  public void close() {
    writes.close();
    lookups.close();
    reads.close();
    files.close();
  }
}
