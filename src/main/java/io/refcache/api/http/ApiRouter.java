package io.refcache.api.http;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.access.Callers;
import io.refcache.support.MemoryBudget;
import io.refcache.support.telemetry.Traces;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The router of cached reads, streams, and requests with a body. It runs on the event loop, ahead
 * of Quarkus's handlers, and leaves all other requests to the REST resources.
 */
@Singleton
public final class ApiRouter {
  private final List<RouteTable> tables = new CopyOnWriteArrayList<>();
  private final Callers callers;
  private final MeterRegistry meters;
  private final MemoryBudget budget;

  ApiRouter(Callers callers, MeterRegistry meters, MemoryBudget budget) {
    this.callers = callers;
    this.meters = meters;
    this.budget = budget;
  }

  /** A new table, to be filled on {@link NodeStarted}. Of two that fit, the longer root wins. */
  public RouteTable under(String root, Protocol protocol) {
    var table = new RouteTable(root, protocol, meters, budget);
    tables.add(table);
    tables.sort(Comparator.comparingInt(each -> -each.root().length()));
    return table;
  }

  void mount(@Observes NodeStarted started) {
    // With no path, which Vert.x would normalize and match again.
    started.router().route().order(RouteOrder.API).handler(this::handle);
  }

  private void handle(RoutingContext routing) {
    HttpServerRequest request = routing.request();
    for (RouteTable table : tables) {
      RoutePath path = table.match(request.method().name(), String.valueOf(request.path()));
      if (path != null) {
        Traces.nameRequest(path.label(), path.route.template());
        Exchange exchange = path.route.endpoint().begin(request, callers.of(routing));
        exchange.attempt(() -> path.route.action().run(exchange, path));
        return;
      }
    }
    routing.next();
  }
}
