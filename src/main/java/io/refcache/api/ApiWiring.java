package io.refcache.api;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.access.policy.Policies;
import io.refcache.api.http.WorkerPools;
import io.refcache.api.serving.AnswerCodec;
import io.refcache.cluster.cache.CacheBudget;
import io.refcache.cluster.cache.RefCache;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.cluster.cache.results.SharedResults;
import io.refcache.cluster.cache.shared.SharedTier;
import io.refcache.cluster.node.Stores;
import io.refcache.cluster.peers.Cluster;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.directories.BranchDirectories;
import io.refcache.settings.Limits;
import io.refcache.settings.Settings;
import io.refcache.support.MemoryBudget;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Builds what the routes share. */
@Singleton
final class ApiWiring {

  @Produces
  @Singleton
  IcebergCatalog catalog(
      Stores stores,
      Settings settings,
      Policies policies,
      Cluster cluster,
      ResultCache<Result> results,
      Optional<SharedTier> tier,
      MeterRegistry meters) {
    return IcebergCatalog.of(
        stores,
        settings.access(),
        settings.catalog(),
        policies,
        cluster.membership().node(),
        results,
        tier.orElse(null),
        meters);
  }

  @Produces
  @Singleton
  BranchDirectories branchDirectories(Stores stores, Settings settings) {
    return new BranchDirectories(
        stores.values(),
        stores.repository(),
        stores.description().defaultBranch(),
        settings.access().limitsCallers()
            && settings.catalog().warehouses().stream()
                .anyMatch(each -> each.flag("client-iam.enabled", false)));
  }

  @Produces
  @Singleton
  ResultCache<Result> results(
      Optional<SharedTier> tier, RefCache refCache, CacheBudget budget, MeterRegistry registry) {
    var shared = tier.map(redis -> new SharedResults<>(redis, new AnswerCodec())).orElse(null);
    var results = new ResultCache<Result>(budget, shared, registry);
    refCache.onDrop(results::dropDependentsOf, results::clear);
    return results;
  }

  @Produces
  @Singleton
  Limits limits(Settings settings) {
    return settings.limits();
  }

  @Produces
  @Singleton
  MemoryBudget budget(Limits limits, MeterRegistry meters) {
    var budget = new MemoryBudget(limits.memoryBytes());
    budget.publish(meters);
    return budget;
  }

  @Produces
  @Singleton
  WorkerPools workers(Limits limits) {
    return WorkerPools.of(limits.workerThreads(), limits.maxQueuedRequests());
  }

  void close(@Disposes WorkerPools workers) {
    workers.close();
  }
}
