package io.refcache.api.trees;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.api.access.Callers;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.Exchanges;
import io.refcache.api.http.Lanes;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.logging.Traces;
import io.refcache.repository.Revision;
import io.refcache.settings.Settings;
import io.refcache.support.MemoryBudget;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes every request under {@code /api/v2/trees} off the router, on the event loop. */
@Singleton
public final class TreesHandler implements Handler<RoutingContext> {
  private final Map<Route, Exchanges> exchanges = new EnumMap<>(Route.class);
  private final Revisions revisions;
  private final Reads reads;
  private final Writes writes;
  private final WatchRoute watches;
  private final Lanes lanes;
  private final Callers callers;
  private final int maxBodyBytes;

  TreesHandler(
      Revisions revisions,
      Reads reads,
      Writes writes,
      WatchRoute watches,
      Lanes lanes,
      Callers callers,
      Settings settings,
      MemoryBudget budget,
      MeterRegistry registry) {
    this.revisions = revisions;
    this.reads = reads;
    this.writes = writes;
    this.watches = watches;
    this.lanes = lanes;
    this.callers = callers;
    this.maxBodyBytes = settings.limits().maxBodyBytes();
    for (Route route : Route.values()) {
      exchanges.put(route, new Exchanges(registry, route.name().toLowerCase(Locale.ROOT), budget));
    }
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
    var exchange = requireNonNull(exchanges.get(path.route())).begin(request, callers.of(routing));
    try {
      requireRoute(request, method, path.route());
      dispatch(exchange, method, path);
    } catch (RuntimeException e) {
      exchange.fail(e);
    }
  }

  private void dispatch(Exchange exchange, String method, TreePath path) {
    if (path.route() == Route.WATCH) {
      Revision revision = revisions.fromPath(path.ref());
      lanes.reads().submit(exchange, () -> watches.open(exchange, revision));
    } else if (method.equals("GET") || method.equals("HEAD")) {
      reads.answer(new Read(exchange, path, null, revisions));
    } else if (path.route() == Route.CONTENTS) {
      RequestBody.collect(
          exchange, maxBodyBytes, body -> reads.answer(new Read(exchange, path, body, revisions)));
    } else if (method.equals("DELETE")) {
      write(exchange, path, null);
    } else {
      RequestBody.collect(exchange, maxBodyBytes, body -> write(exchange, path, body));
    }
  }

  /** Writes to one ref wait for each other, so they must not take every thread. */
  private void write(Exchange exchange, TreePath path, @Nullable RequestBody body) {
    long arrival = System.nanoTime();
    exchange.markWrite();
    String ref =
        path.route() == Route.REFERENCES
            ? requireNonNullElse(new Query(exchange.request().query()).get("name"), "")
            : Revisions.nameOf(revisions.fromPath(path.ref()));
    lanes.writes().submitInGroup(ref, exchange, () -> writes.answer(exchange, path, body, arrival));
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
      request.response().putHeader(HttpHeaders.ALLOW, route.allowHeader());
      throw ApiException.of(405, "This route takes " + route.allowHeader() + ", not " + method);
    }
  }
}
