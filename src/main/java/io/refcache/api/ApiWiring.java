package io.refcache.api;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.api.http.Answer;
import io.refcache.api.http.AnswerCodec;
import io.refcache.api.http.Lanes;
import io.refcache.api.rest.ConfigUpdates;
import io.refcache.api.trees.TreesHandler;
import io.refcache.cache.RefCache;
import io.refcache.cache.results.ResultCache;
import io.refcache.cache.results.SharedResults;
import io.refcache.model.RepositoryDescription;
import io.refcache.node.Node;
import io.refcache.repository.Repository;
import io.refcache.settings.Settings;
import io.refcache.store.ObjectStore;
import io.refcache.store.RefStore;
import io.refcache.support.MemoryBudget;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;

/** Builds what the routes share, and mounts the tree routes. */
@Singleton
final class ApiWiring {
  /** Right after the gate, so that a hit passes none of Quarkus's security handlers. */
  private static final int TREES_ORDER = AccessWiring.GATE_ORDER + 1;

  /** The route has no path, because the router would normalize it and match it a second time. */
  void mount(@Observes NodeStarted started, TreesHandler trees, ConfigUpdates configUpdates) {
    started.router().post(ConfigUpdates.PATH).order(TREES_ORDER + 1).handler(configUpdates);
    started.router().route().order(TREES_ORDER).handler(trees);
  }

  @Produces
  @Singleton
  Repository repository(
      RefStore refs, ObjectStore objects, RepositoryDescription description, Settings settings) {
    return new Repository(
        refs,
        objects,
        description.defaultBranch(),
        Clock.systemUTC(),
        settings.limits().maxQueuedRequests(),
        settings.limits().maxOperations());
  }

  @Produces
  @Singleton
  ResultCache<Answer> results(
      Node node, RefCache refCache, Settings settings, MeterRegistry registry) {
    var tier = node.sharedTier();
    var shared = tier == null ? null : new SharedResults<>(tier, new AnswerCodec());
    var results = new ResultCache<Answer>(settings.cache().resultBytes(), shared, registry);
    refCache.onDrop(results::dropDependentsOf, results::clear);
    return results;
  }

  @Produces
  @Singleton
  MemoryBudget budget(Settings settings, MeterRegistry meters) {
    var budget = new MemoryBudget(settings.limits().memoryBytes());
    budget.publish(meters);
    return budget;
  }

  @Produces
  @Singleton
  Lanes lanes(Settings settings) {
    var limits = settings.limits();
    return Lanes.of(limits.workerThreads(), limits.maxQueuedRequests());
  }

  void close(@Disposes Lanes lanes) {
    lanes.close();
  }
}
