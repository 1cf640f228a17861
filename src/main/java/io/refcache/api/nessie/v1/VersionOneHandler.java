package io.refcache.api.nessie.v1;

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
import io.refcache.api.nessie.Keys;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.nessie.ServerConfiguration;
import io.refcache.api.nessie.trees.TreeReads;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadService;
import io.refcache.catalog.reads.Revision;
import io.refcache.model.RepositoryDescription;
import io.refcache.settings.Limits;
import io.refcache.support.MemoryBudget;
import io.refcache.support.telemetry.Traces;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes every request under {@code /api/v1} off the router, on the event loop. */
@Singleton
final class VersionOneHandler implements Handler<RoutingContext> {
  private final Map<VersionOneRoute, Endpoint> endpoints;
  private final VersionOneProtocol protocol;
  private final RepositoryDescription description;
  private final Revisions revisions;
  private final TreeReads reads;
  private final VersionOneNamespaceReads namespaces;
  private final ReadService readService;
  private final VersionOneWrites writes;
  private final Callers callers;
  private final int maxBodyBytes;

  VersionOneHandler(
      NessieProtocol errors,
      RepositoryDescription description,
      Revisions revisions,
      TreeReads.Factory reads,
      VersionOneNamespaceReads namespaces,
      ReadService readService,
      VersionOneWrites writes,
      Callers callers,
      Limits limits,
      MemoryBudget budget,
      MeterRegistry meters) {
    this.protocol = new VersionOneProtocol(errors);
    this.description = description;
    this.revisions = revisions;
    this.reads = reads.of(ApiVersion.V1);
    this.namespaces = namespaces;
    this.readService = readService;
    this.writes = writes;
    this.callers = callers;
    this.maxBodyBytes = limits.maxBodyBytes();
    this.endpoints = Endpoint.ofEach(VersionOneRoute.class, protocol, meters, budget);
  }

  void mount(@Observes NodeStarted started) {
    started.router().route().order(RouteOrder.CACHED).handler(this);
  }

  @Override
  public void handle(RoutingContext routing) {
    HttpServerRequest request = routing.request();
    if (!protocol.owns(request.path())) {
      routing.next();
      return;
    }
    VersionOneRoute.Match path = VersionOneRoute.match(request.path());
    Traces.nameRequest(path.route(), path.route().template());
    var exchange = requireNonNull(endpoints.get(path.route())).begin(request, callers.of(routing));
    try {
      String method = request.method().name();
      path.route().require(method, request.path());
      dispatch(exchange, method, path);
    } catch (RuntimeException e) {
      exchange.fail(e);
    }
  }

  private void dispatch(Exchange exchange, String method, VersionOneRoute.Match path) {
    String query = exchange.request().query();
    if (path.route() == VersionOneRoute.V1_CONFIG) {
      exchange.sendNow(Answer.of(ServerConfiguration.json(ApiVersion.V1, description)));
    } else if (method.equals("GET") || method.equals("HEAD")) {
      readService.answer(exchange, describe(path, query));
    } else if (path.route() == VersionOneRoute.V1_CONTENTS) {
      RequestBody.collect(
          exchange,
          maxBodyBytes,
          body -> readService.answer(exchange, reads.contents(inQuery(query), null, body)));
    } else {
      writes.submit(exchange, method, path);
    }
  }

  private Read<BodyWriter> describe(VersionOneRoute.Match path, @Nullable String query) {
    return switch (path.route()) {
      case V1_REFERENCES -> reads.references(query);
      case V1_TREE -> reads.reference(revisions.fromParameters(null, null), null);
      case V1_REFERENCE -> reads.reference(revisions.fromParameters(path.decoded(0), null), query);
      case V1_ENTRIES -> reads.entries(inPath(path, query, "hashOnRef"), query);
      case V1_HISTORY -> reads.history(inPath(path, query, "endHash"), query);
      case V1_CONTENT -> reads.content(inQuery(query), path.variables().get(0), null);
      case V1_DIFF -> diff(path.decoded(0));
      case V1_NAMESPACES ->
          namespaces.list(inPath(path, query, "hashOnRef"), new Query(query).exact("name"));
      case V1_NAMESPACE ->
          namespaces.get(inPath(path, query, "hashOnRef"), Keys.parse(path.decoded(1)));
      default -> throw new IllegalArgumentException("Not a read: " + path.route());
    };
  }

  private Revision inPath(
      VersionOneRoute.Match path, @Nullable String query, String hashParameter) {
    return revisions.fromParameters(path.decoded(0), new Query(query).get(hashParameter));
  }

  private Revision inQuery(@Nullable String raw) {
    var query = new Query(raw);
    return revisions.fromParameters(query.get("ref"), query.get("hashOnRef"));
  }

  private Read<BodyWriter> diff(String range) {
    int dots = range.indexOf("...");
    if (dots < 0) {
      throw ApiException.of(404, "A diff is named from...to, and each side may end in *hash");
    }
    return reads.diff(side(range.substring(0, dots)), side(range.substring(dots + 3)), null);
  }

  private Revision side(String text) {
    String[] parts = text.split("\\*", 2);
    return revisions.fromParameters(
        parts[0].isEmpty() ? null : parts[0], parts.length > 1 ? parts[1] : null);
  }
}
