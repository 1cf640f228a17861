package io.refcache.api;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.api.http.Answer;
import io.refcache.api.http.AnswerCodec;
import io.refcache.api.http.Lanes;
import io.refcache.api.trees.TreesHandler;
import io.refcache.cache.RefCache;
import io.refcache.cache.results.ResultCache;
import io.refcache.cache.results.SharedResults;
import io.refcache.model.RepositoryDescription;
import io.refcache.node.Node;
import io.refcache.repository.MergeLimits;
import io.refcache.repository.Repository;
import io.refcache.settings.Settings;
import io.refcache.store.ObjectStore;
import io.refcache.store.RefStore;
import io.vertx.ext.web.Router;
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
  void mount(@Observes Router router, TreesHandler trees) {
    router.route().order(TREES_ORDER).handler(trees);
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
        MergeLimits.of(settings.limits().maxOperations()));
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
  Lanes lanes(Settings settings) {
    var limits = settings.limits();
    return Lanes.of(limits.workerThreads(), limits.maxQueuedRequests(), limits.maxBodyBytes());
  }

  void close(@Disposes Lanes lanes) {
    lanes.close();
  }
}
