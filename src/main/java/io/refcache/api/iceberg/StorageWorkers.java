package io.refcache.api.iceberg;

import io.refcache.api.http.WorkerPool;
import io.refcache.settings.Limits;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;

/**
 * The workers for requests that touch a warehouse, so that slow storage delays no other request.
 * Their jobs are grouped by warehouse, so that it delays no other warehouse either.
 */
@Singleton
final class StorageWorkers {
  final WorkerPool loads;
  final WorkerPool commits;
  final WorkerPool plans;

  StorageWorkers(Limits limits) {
    loads = new WorkerPool("table loads", limits.workerThreads(), limits.maxQueuedRequests());
    commits = new WorkerPool("table commits", limits.workerThreads(), limits.maxQueuedRequests());
    plans =
        new WorkerPool(
            "scan plans", Math.max(2, limits.workerThreads() / 2), limits.maxQueuedRequests());
  }

  @PreDestroy
  void close() {
    plans.close();
    commits.close();
    loads.close();
  }
}
