package io.refcache.api.http;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.access.Caller;
import io.refcache.support.MemoryBudget;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;

/**
 * Refuses requests ahead of any route, each in the error format of the protocol that its path
 * belongs to.
 */
public final class Refusals {
  private final List<Endpoint> endpoints;
  private final Endpoint fallback;

  /** {@code route} is the label of their request counter. */
  public Refusals(
      List<Protocol> protocols,
      Protocol fallback,
      String route,
      MeterRegistry meters,
      MemoryBudget budget) {
    this.endpoints =
        protocols.stream().map(protocol -> new Endpoint(protocol, route, meters, budget)).toList();
    this.fallback = new Endpoint(fallback, route, meters, budget);
  }

  public void refuse(HttpServerRequest request, Throwable reason) {
    endpoints.stream()
        .filter(endpoint -> endpoint.protocol().owns(String.valueOf(request.path())))
        .findFirst()
        .orElse(fallback)
        .begin(request, Caller.ANYONE)
        .fail(reason);
  }
}
