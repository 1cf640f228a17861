package io.refcache.api.http;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.access.Caller;
import io.refcache.support.MemoryBudget;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;

/** Begins the exchanges of one kind of route. */
public record Endpoint(
    Protocol protocol, RequestCounts counts, MemoryBudget budget, Duration sendTimeout) {
  /** {@code route} is the label of its request counter. */
  public Endpoint(Protocol protocol, String route, MeterRegistry meters, MemoryBudget budget) {
    this(protocol, new RequestCounts(meters, route), budget, Duration.ofSeconds(30));
  }

  /** One for each of a protocol's routes, labelled with its name in lower case. */
  public static <R extends Enum<R>> Map<R, Endpoint> ofEach(
      Class<R> routes, Protocol protocol, MeterRegistry meters, MemoryBudget budget) {
    Map<R, Endpoint> endpoints = new EnumMap<>(routes);
    for (R route : EnumSet.allOf(routes)) {
      endpoints.put(
          route, new Endpoint(protocol, route.name().toLowerCase(Locale.ROOT), meters, budget));
    }
    return endpoints;
  }

  /** Call on the request's event loop. */
  public Exchange begin(HttpServerRequest request, Caller caller) {
    return new Exchange(request, caller.using(protocol.api()), this);
  }
}
