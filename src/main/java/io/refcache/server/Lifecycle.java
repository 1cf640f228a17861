package io.refcache.server;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.arc.All;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.vertx.http.runtime.management.ManagementConfig;
import io.refcache.api.http.MeteredTransport;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.PipelineLimit;
import io.refcache.api.http.Protocol;
import io.refcache.api.http.Refusals;
import io.refcache.api.http.ServerStarting;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.cluster.node.DataSourceConfig;
import io.refcache.cluster.node.Node;
import io.refcache.cluster.node.NodeStarter;
import io.refcache.model.UnavailableException;
import io.refcache.support.MemoryBudget;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jboss.logging.Logger;

/** Starts the node, holds requests off until it has a database, and stops it. */
@Singleton
final class Lifecycle {
  private static final Logger LOG = Logger.getLogger(Lifecycle.class);

  /** How long the ports stay closed for a database that is slow to answer. */
  private static final Duration MAX_WAIT = Duration.ofSeconds(10);

  private final NodeStarter starter;
  private final Event<NodeStarted> events;

  private volatile List<Route> closed = List.of();

  Lifecycle(NodeStarter starter, Event<NodeStarted> events) {
    this.starter = starter;
    this.events = events;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The last stage handles every failure.
  void start(
      @Observes ServerStarting starting,
      MemoryBudget budget,
      @All List<Protocol> protocols,
      NessieProtocol fallback,
      ManagementConfig managementConfig,
      MeterRegistry meters) {
    MeteredTransport.meter(budget, fallback, managementConfig.port());
    Gauge.builder("refcache.database.up", () -> starter.databaseProblem().isEmpty() ? 1 : 0)
        .register(meters);
    var routers = new NodeStarted(starting.router(), starting.management());
    for (Router each : List.of(routers.router(), routers.management())) {
      each.route().order(Integer.MIN_VALUE).handler(PipelineLimit::install);
    }
    CompletableFuture<Node> node = starter.start(MAX_WAIT);
    if (node.isDone()) {
      try {
        node.join();
      } catch (CompletionException e) {
        // Quarkus prints this kind without a stack trace.
        throw new ConfigurationException(ServerRun.explain(e));
      }
      events.fire(routers);
      return;
    }
    closed =
        List.of(
            routers
                .router()
                .route()
                .order(Integer.MIN_VALUE)
                .handler(refusal(new Refusals(protocols, fallback, "starting", meters, budget))),
            routers
                .management()
                .routeWithRegex("/status/.*[.]json|/refcache/.*")
                .order(Integer.MIN_VALUE)
                .handler(this::explain));
    node.thenRun(
            () -> {
              events.fire(routers);

              LOG.info("The database has answered, and this node is ready.");
            })
        .exceptionally(
            failure -> {
              if (!node.isCancelled()) {
                LOG.error(ServerRun.explain(failure));
                Quarkus.asyncExit(1);
              }
              return null;
            });
  }

  /** After the routes are mounted, and before the node reports that it is ready. */
  void open(@Observes @Priority(Integer.MAX_VALUE - 1) NodeStarted event) {
    closed.forEach(Route::disable);
  }

  private static Handler<RoutingContext> refusal(Refusals refusals) {
    var waiting = new UnavailableException("This node is waiting for its database.", null);
    return routing -> refusals.refuse(routing.request(), waiting);
  }

  /** The status page and the {@code status} command show the message. */
  private void explain(RoutingContext routing) {
    String message = "This node is waiting for its database. " + starter.databaseProblem();
    routing
        .response()
        .setStatusCode(503)
        .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
        .end(JsonObject.of("message", message).toBuffer());
  }

  void stopCaching(
      @Observes(notifyObserver = Reception.IF_EXISTS) ShutdownDelayInitiatedEvent event) {
    starter.node().ifPresent(node -> node.cluster().stopCaching());
  }

  /** After the other observers, which may still write, and before Quarkus closes the datasource. */
  void stop(
      @Observes(notifyObserver = Reception.IF_EXISTS) @Priority(Integer.MAX_VALUE)
          ShutdownEvent event,
      DataSourceConfig dataSource) {
    starter.close();
    dataSource.close();
  }
}
