package io.refcache.api.usage;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.vertx.http.runtime.VertxHttpConfig;
import io.quarkus.vertx.http.runtime.security.SecurityHandlerPriorities;
import io.refcache.api.NodeStarted;
import io.refcache.api.access.Callers;
import io.refcache.api.access.UsageRecorder;
import io.refcache.api.http.Exchanges;
import io.refcache.node.Node;
import io.refcache.repository.Repository;
import io.refcache.settings.Settings;
import io.refcache.support.MemoryBudget;
import io.refcache.usage.UsageCounts;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Starts and stops counting, and mounts its routes. */
@Singleton
final class UsageWiring {
  /** Behind sign-in and the tree routes, so that a cached read never passes here. */
  private static final int ORDER = 2 - SecurityHandlerPriorities.AUTHORIZATION;

  private final Node node;
  private final @Nullable UsageCounts counts;

  UsageWiring(Node node, Settings settings, MeterRegistry meters) {
    this.node = node;
    this.counts =
        settings.usage().enabled()
            ? new UsageCounts(node.database(), node.redis(), settings.usage(), meters)
            : null;
    if (counts != null) {
      counts.start();
    }
  }

  @Produces
  @Singleton
  UsageRecorder recorder(VertxHttpConfig http) {
    return counts == null
        ? (use, ref, tables, caller, request) -> {}
        : new Recorder(counts, http.proxy().proxyAddressForwarding());
  }

  void mount(
      @Observes NodeStarted started,
      Repository repository,
      Callers callers,
      MemoryBudget budget,
      MeterRegistry meters) {
    UsageAnswers answers = counts == null ? null : new UsageAnswers(counts, node, repository);
    var handler = new UsageHandler(answers, callers, new Exchanges(meters, "usage", budget));
    started.router().route().order(ORDER).handler(handler);
  }

  /** The event comes after the last request has been answered, and before the node is closed. */
  void finish(@Observes(notifyObserver = Reception.IF_EXISTS) ShutdownEvent event) {
    if (counts != null) {
      counts.close();
    }
  }
}
