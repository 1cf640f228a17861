package io.refcache.api.iceberg;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.access.Callers;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Endpoint;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.RequestBody;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.model.RepositoryDescription;
import io.refcache.settings.Limits;
import io.refcache.settings.PublicUrls;
import io.refcache.settings.Settings;
import io.refcache.support.MemoryBudget;
import io.refcache.support.telemetry.Traces;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.EnumMap;
import java.util.Map;

/** Takes every request under {@code /iceberg}, on the event loop. */
@Singleton
final class IcebergHandler {
  private static final int SIGN_BYTES = 1 << 20;

  private final Map<IcebergRoute, Endpoint> endpoints = new EnumMap<>(IcebergRoute.class);
  private final Endpoint unknown;
  private final Callers callers;
  private final Warehouses warehouses;
  private final NamespaceReads namespaceReads;
  private final TableReads tableReads;
  private final FileAccess files;
  private final IcebergWrites writes;
  private final String defaultBranch;
  private final PublicUrls publicUrls;
  private final int maxBodyBytes;

  IcebergHandler(
      IcebergProtocol protocol,
      Callers callers,
      Warehouses warehouses,
      NamespaceReads namespaceReads,
      TableReads tableReads,
      FileAccess files,
      IcebergWrites writes,
      RepositoryDescription description,
      Limits limits,
      Settings settings,
      MemoryBudget budget,
      MeterRegistry meters) {
    this.callers = callers;
    this.warehouses = warehouses;
    this.namespaceReads = namespaceReads;
    this.tableReads = tableReads;
    this.files = files;
    this.writes = writes;
    this.defaultBranch = description.defaultBranch();
    this.publicUrls = settings.publicUrls();
    this.maxBodyBytes = limits.maxBodyBytes();
    this.unknown = new Endpoint(protocol, "iceberg_unknown", meters, budget);
    IcebergRoute.ALL.forEach(
        route -> endpoints.put(route, new Endpoint(protocol, route.label(), meters, budget)));
  }

  void handle(RoutingContext routing) {
    HttpServerRequest request = routing.request();
    IcebergPath path;
    try {
      path =
          IcebergPath.parse(
              request.method().name(), request.path(), request.getHeader("X-Client-Version"));
    } catch (ApiException e) {
      unknown.begin(request, callers.of(routing)).fail(e);
      return;
    }
    Traces.nameRequest(path.route().label(), path.route().template());
    Exchange exchange =
        requireNonNull(endpoints.get(path.route())).begin(request, callers.of(routing));
    exchange.attempt(() -> dispatch(exchange, path));
  }

  private void dispatch(Exchange exchange, IcebergPath path) {
    Prefix prefix = Prefix.parse(path.prefix());
    if (path.route() == IcebergRoute.CONFIG) {
      exchange.sendNow(
          ConfigAnswer.of(exchange.request(), publicUrls, prefix, warehouses, defaultBranch));
      return;
    }
    var call =
        new Call(exchange, path, prefix, warehouses.select(prefix.warehouse()), defaultBranch);
    switch (path.route()) {
      case LOAD_TABLE, LOAD_VIEW -> tableReads.load(call);
      case TABLE_EXISTS, VIEW_EXISTS -> tableReads.exists(call);
      case CREDENTIALS -> files.credentials(call);
      case SIGN -> RequestBody.collect(exchange, SIGN_BYTES, body -> files.sign(call, body));
      case LIST_NAMESPACES, LIST_TABLES, LIST_VIEWS -> namespaceReads.list(call);
      case LOAD_NAMESPACE -> namespaceReads.load(call);
      case NAMESPACE_EXISTS -> namespaceReads.exists(call);
      case DROP_NAMESPACE, DROP_TABLE, DROP_VIEW -> writes.drop(call);
      default -> RequestBody.collect(exchange, maxBodyBytes, body -> writes.submit(call, body));
    }
  }
}
