package io.refcache.api.nessie.v2;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.access.Callers;
import io.refcache.api.http.Answer;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Endpoint;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.RouteOrder;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.nessie.trees.TreeReads;
import io.refcache.api.nessie.trees.TreeWrite;
import io.refcache.api.nessie.watch.WatchRoute;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadService;
import io.refcache.catalog.reads.Revision;
import io.refcache.model.RefType;
import io.refcache.settings.Limits;
import io.refcache.support.MemoryBudget;
import io.refcache.support.telemetry.Traces;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.projectnessie.api.v2.params.Merge;
import org.projectnessie.api.v2.params.Transplant;
import org.projectnessie.model.Operations;
import org.projectnessie.model.Reference;
import org.projectnessie.model.SingleReferenceResponse;

/** Takes every request under {@code /api/v2/trees} off the router, on the event loop. */
@Singleton
final class TreesHandler implements Handler<RoutingContext> {
  private final Map<VersionTwoRoute, Endpoint> endpoints;
  private final TreeReads reads;
  private final ReadService readService;
  private final TreeWrite.Runner writes;
  private final Revisions revisions;
  private final WatchRoute watches;
  private final Callers callers;
  private final int maxBodyBytes;

  TreesHandler(
      NessieProtocol protocol,
      TreeReads.Factory reads,
      Revisions revisions,
      ReadService readService,
      TreeWrite.Runner writes,
      WatchRoute watches,
      Callers callers,
      Limits limits,
      MemoryBudget budget,
      MeterRegistry meters) {
    this.reads = reads.of(ApiVersion.V2);
    this.revisions = revisions;
    this.readService = readService;
    this.writes = writes;
    this.watches = watches;
    this.callers = callers;
    this.maxBodyBytes = limits.maxBodyBytes();
    this.endpoints = Endpoint.ofEach(VersionTwoRoute.class, protocol, meters, budget);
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
    if (path.route() == VersionTwoRoute.WATCH) {
      watches.submit(exchange, path.ref());
    } else if (method.equals("GET") || method.equals("HEAD")) {
      read(exchange, path, null);
    } else if (path.route() == VersionTwoRoute.CONTENTS) {
      RequestBody.collect(exchange, maxBodyBytes, body -> read(exchange, path, body));
    } else if (method.equals("DELETE")) {
      writes.submit(
          exchange,
          revisions.fromPath(path.ref()),
          write -> answer(write.delete(typeIn(exchange))));
    } else {
      RequestBody.collect(exchange, maxBodyBytes, body -> write(exchange, path, body));
    }
  }

  private void read(Exchange exchange, TreePath path, @Nullable RequestBody body) {
    readService.answer(exchange, describe(path, exchange.request().query(), body));
  }

  private Read<BodyWriter> describe(
      TreePath path, @Nullable String query, @Nullable RequestBody body) {
    if (path.route() == VersionTwoRoute.REFERENCES) {
      return reads.references(query);
    }
    Revision ref = revisions.fromPath(path.ref());
    return switch (path.route()) {
      case REFERENCE -> reads.reference(ref, query);
      case RECENT_CHANGES -> reads.recentChanges(ref, query);
      case CONTENT -> reads.content(ref, path.argument(), query);
      case CONTENTS -> reads.contents(ref, query, body);
      case ENTRIES -> reads.entries(ref, query);
      case HISTORY -> reads.history(ref, query);
      case DIFF -> reads.diff(ref, revisions.fromPath(path.argument()), query);
      default -> throw new IllegalArgumentException("Not a read: " + path.route());
    };
  }

  private void write(Exchange exchange, TreePath path, RequestBody body) {
    if (path.route() == VersionTwoRoute.REFERENCES) {
      create(exchange, body);
      return;
    }
    writes.submit(
        exchange,
        revisions.fromPath(path.ref()),
        write ->
            switch (path.route()) {
              case REFERENCE ->
                  answer(write.assign(typeIn(exchange), () -> write.parse(body, Reference.class)));
              case COMMIT -> json(write.commit(() -> write.parse(body, Operations.class)));
              case MERGE ->
                  write.answer(ApiVersion.V2, write.merge(() -> write.parse(body, Merge.class)));
              case TRANSPLANT ->
                  write.answer(
                      ApiVersion.V2, write.transplant(() -> write.parse(body, Transplant.class)));
              default -> throw new IllegalArgumentException("Not a write: " + path.route());
            });
  }

  private void create(Exchange exchange, RequestBody body) {
    String name = new Query(exchange.request().query()).get("name");
    RefType type = typeIn(exchange);
    if (name == null || name.isEmpty() || type == null) {
      throw ApiException.badRequest("The parameters 'name' and 'type' are both required");
    }
    writes.submit(
        exchange,
        new Revision(name, null, List.of()),
        write ->
            answer(write.create(type, () -> write.revisionOf(write.parse(body, Reference.class)))));
  }

  private static @Nullable RefType typeIn(Exchange exchange) {
    return TreeWrite.parseType(new Query(exchange.request().query()).get("type"));
  }

  private static Answer answer(Reference reference) {
    return json(SingleReferenceResponse.builder().reference(reference).build());
  }

  private static Answer json(Object response) {
    return Answer.of(NessieJson.write(response));
  }

  private static void requireRoute(
      HttpServerRequest request, String method, VersionTwoRoute route) {
    if (route == VersionTwoRoute.UNKNOWN) {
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
