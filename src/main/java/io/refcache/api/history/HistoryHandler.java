package io.refcache.api.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.access.Callers;
import io.refcache.api.http.Answer;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Endpoint;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.RouteOrder;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.nessie.trees.TreeWrite;
import io.refcache.api.serving.ReadService;
import io.refcache.store.ChangeLog;
import io.refcache.support.MemoryBudget;
import io.refcache.support.telemetry.Traces;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/** Takes the requests for these routes off the router, on the event loop. */
@Singleton
final class HistoryHandler implements Handler<RoutingContext> {
  /** The body names the ref, so it is read on the event loop. */
  private static final int MAX_BODY_BYTES = 64 * 1024;

  /** {@code key} is for a restore, and only for that. */
  record Undo(
      @Nullable String branch,
      @Nullable String hash,
      @Nullable ContentKey key,
      @Nullable String expectedHash,
      @Nullable String message,
      boolean force,
      boolean dryRun) {}

  record RefRestore(@Nullable String name, boolean force) {}

  private final Map<HistoryRoute, Endpoint> endpoints;
  private final Callers callers;
  private final Revisions revisions;
  private final ReadService reads;
  private final TreeWrite.Runner writes;
  private final ChangeLog log;
  private final ChangeReads changes;
  private final Followers followers;
  private final RefReads refs;
  private final ChildReads children;
  private final Provider<TableDiffs> diffs;

  HistoryHandler(
      NessieProtocol protocol,
      Callers callers,
      Revisions revisions,
      ReadService reads,
      TreeWrite.Runner writes,
      ChangeLog log,
      ChangeReads changes,
      Followers followers,
      RefReads refs,
      ChildReads children,
      Provider<TableDiffs> diffs,
      MemoryBudget budget,
      MeterRegistry meters) {
    this.endpoints = Endpoint.ofEach(HistoryRoute.class, protocol, meters, budget);
    this.callers = callers;
    this.revisions = revisions;
    this.reads = reads;
    this.writes = writes;
    this.log = log;
    this.changes = changes;
    this.followers = followers;
    this.refs = refs;
    this.children = children;
    this.diffs = diffs;
  }

  void mount(@Observes NodeStarted started) {
    started.router().route().order(RouteOrder.UNCACHED).handler(this);
  }

  @Override
  public void handle(RoutingContext routing) {
    HttpServerRequest request = routing.request();
    HistoryRoute route = HistoryRoute.of(request.path());
    if (route == null) {
      routing.next();
      return;
    }
    Traces.nameRequest(route, route.path);
    Exchange exchange = requireNonNull(endpoints.get(route)).begin(request, callers.of(routing));
    exchange.attempt(() -> dispatch(route, exchange));
  }

  private void dispatch(HistoryRoute route, Exchange exchange) {
    HttpServerRequest request = exchange.request();
    if (!request.method().name().equals(route.method)) {
      throw ApiException.methodNotAllowed(request.method().name(), route.method);
    }
    String query = requireNonNullElse(request.query(), "");
    switch (route) {
      case CHANGES -> {
        if (new Query(query).flag("follow")
            || String.valueOf(request.getHeader("Accept")).contains("text/event-stream")) {
          followers.submit(exchange);
        } else {
          reads.answer(exchange, changes.describe(query));
        }
      }
      case TABLE_DIFF -> reads.answer(exchange, diffs.get().describe(query));
      case CHILDREN -> reads.answer(exchange, children.describe(query));
      case REFS -> reads.answer(exchange, refs.list(query));
      case RESOLVE -> reads.answer(exchange, refs.resolve(query));
      case REVERT, RESTORE ->
          RequestBody.collect(
              exchange,
              MAX_BODY_BYTES,
              body -> undo(route, exchange, body.parse(json -> NessieJson.read(json, Undo.class))));
      case RESTORE_REF ->
          RequestBody.collect(
              exchange,
              MAX_BODY_BYTES,
              body ->
                  restore(exchange, body.parse(json -> NessieJson.read(json, RefRestore.class))));
    }
  }

  private void undo(HistoryRoute route, Exchange exchange, Undo undo) {
    if ((route == HistoryRoute.RESTORE) != (undo.key() != null)) {
      throw ApiException.badRequest(
          route == HistoryRoute.RESTORE
              ? "The field 'key' is required"
              : "A revert undoes a whole commit. For one key, use /api/restore");
    }
    String hash = required("hash", undo.hash());
    writes.submit(
        exchange,
        revisions.of(required("branch", undo.branch()), undo.expectedHash()),
        write ->
            Answer.of(
                NessieJson.write(
                    write
                        .parsedEarlier(undo)
                        .undo(
                            hash,
                            undo.key(),
                            requireNonNullElse(undo.message(), ""),
                            undo.force(),
                            undo.dryRun()))));
  }

  private void restore(Exchange exchange, RefRestore restore) {
    writes.submit(
        exchange,
        revisions.of(required("name", restore.name()), null),
        write ->
            Answer.of(
                NessieJson.write(write.parsedEarlier(restore).restoreRef(log, restore.force()))));
  }

  private static String required(String field, @Nullable String value) {
    if (value == null || value.isBlank()) {
      throw ApiException.badRequest("The field '" + field + "' is required");
    }
    return value.strip();
  }
}
