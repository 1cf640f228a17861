package io.refcache.api.usage;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.vertx.http.runtime.VertxHttpConfig;
import io.refcache.access.Callers;
import io.refcache.api.http.Endpoint;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.RouteOrder;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.api.serving.UsageRecorder;
import io.refcache.catalog.Repository;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.model.RepositoryDescription;
import io.refcache.settings.Settings;
import io.refcache.store.RefStore;
import io.refcache.store.postgres.connection.Database;
import io.refcache.support.MemoryBudget;
import io.refcache.usage.UsageCounts;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts and stops counting, and mounts its routes. */
@Singleton
final class UsageWiring {

  private final @Nullable UsageCounts counts;

  UsageWiring(
      Database database, Optional<RedisLink> redis, Settings settings, MeterRegistry meters) {
    this.counts =
        settings.usage().enabled()
            ? new UsageCounts(database, redis.orElse(null), settings.usage(), meters)
            : null;
    if (counts != null) {
      counts.start();
    }
  }

  @Produces
  @Singleton
  UsageRecorder recorder(VertxHttpConfig http) {
    return counts == null
        ? (use, ref, tables, exchange) -> {}
        : new Recorder(counts, http.proxy().proxyAddressForwarding());
  }

  void mount(
      @Observes NodeStarted started,
      NessieProtocol protocol,
      Database database,
      RefStore refs,
      Repository repository,
      RepositoryDescription description,
      Callers callers,
      MemoryBudget budget,
      MeterRegistry meters) {
    UsageAnswers answers =
        counts == null
            ? null
            : new UsageAnswers(counts, database, refs, repository, description.defaultBranch());
    var handler =
        new UsageHandler(answers, callers, new Endpoint(protocol, "usage", meters, budget));
    started.router().route().order(RouteOrder.UNCACHED).handler(handler);
  }

  /** The event comes after the last request has been answered, and before the node is closed. */
  void finish(@Observes(notifyObserver = Reception.IF_EXISTS) ShutdownEvent event) {
    if (counts != null) {
      counts.close();
    }
  }
}
