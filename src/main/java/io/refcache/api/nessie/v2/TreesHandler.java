package io.refcache.api.nessie.v2;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.access.Callers;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Endpoint;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.RouteOrder;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.api.nessie.watch.WatchRoute;
import io.refcache.api.serving.ReadService;
import io.refcache.settings.Limits;
import io.refcache.support.MemoryBudget;
import io.refcache.telemetry.Traces;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes every request under {@code /api/v2/trees} off the router, on the event loop. */
@Singleton
final class TreesHandler implements Handler<RoutingContext> {
  private final Map<Route, Endpoint> endpoints = new EnumMap<>(Route.class);
  private final TreeReads reads;
  private final ReadService readService;
  private final TreeWrites writes;
  private final WatchRoute watches;
  private final Callers callers;
  private final int maxBodyBytes;

  TreesHandler(
      NessieProtocol protocol,
      TreeReads reads,
      ReadService readService,
      TreeWrites writes,
      WatchRoute watches,
      Callers callers,
      Limits limits,
      MemoryBudget budget,
      MeterRegistry meters) {
    this.reads = reads;
    this.readService = readService;
    this.writes = writes;
    this.watches = watches;
    this.callers = callers;
    this.maxBodyBytes = limits.maxBodyBytes();
    for (Route route : Route.values()) {
      endpoints.put(
          route, new Endpoint(protocol, route.name().toLowerCase(Locale.ROOT), meters, budget));
    }
  }

  void mount(@Observes NodeStarted started) {
    started.router().route().order(RouteOrder.CACHED).handler(this);
  }

  @Override
  public void handle(RoutingContext routing) {
    HttpServerRequest request = routing.request();
    if (!TreePath.covers(request.path())) {
      routing.next();
      return;
    }
    String method = request.method().name();
    TreePath path = TreePath.parse(request.path(), method.equals("PUT") || method.equals("DELETE"));
    Traces.nameRequest(path.route(), path.route().template());
    var exchange = requireNonNull(endpoints.get(path.route())).begin(request, callers.of(routing));
    try {
      requireRoute(request, method, path.route());
      dispatch(exchange, method, path);
    } catch (RuntimeException e) {
      exchange.fail(e);
    }
  }

  private void dispatch(Exchange exchange, String method, TreePath path) {
    if (path.route() == Route.WATCH) {
      watches.submit(exchange, path.ref());
    } else if (method.equals("GET") || method.equals("HEAD")) {
      read(exchange, path, null);
    } else if (path.route() == Route.CONTENTS) {
      RequestBody.collect(exchange, maxBodyBytes, body -> read(exchange, path, body));
    } else if (method.equals("DELETE")) {
      writes.submit(exchange, path, null);
    } else {
      RequestBody.collect(exchange, maxBodyBytes, body -> writes.submit(exchange, path, body));
    }
  }

  private void read(Exchange exchange, TreePath path, @Nullable RequestBody body) {
    readService.answer(exchange, reads.describe(path, exchange.request().query(), body));
  }

  private static void requireRoute(HttpServerRequest request, String method, Route route) {
    if (route == Route.UNKNOWN) {
      throw ApiException.of(
          404,
          "There is no route "
              + request.path()
              + ". A name with a slash must end with @, or have the slash escaped as %2F.");
    }
    if (!route.allows(method)) {
      throw ApiException.methodNotAllowed(method, route.allowHeader());
    }
  }
}
