package io.refcache.api.http;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.access.Caller;
import io.refcache.support.MemoryBudget;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;

/** Begins the exchanges of one kind of route. */
public record Endpoint(
    Protocol protocol, RequestCounts counts, MemoryBudget budget, Duration sendTimeout) {
  /** {@code route} is the label of its request counter. */
  public Endpoint(Protocol protocol, String route, MeterRegistry meters, MemoryBudget budget) {
    this(protocol, new RequestCounts(meters, route), budget, Duration.ofSeconds(30));
  }

  /** Call on the request's event loop. */
  public Exchange begin(HttpServerRequest request, Caller caller) {
    return new Exchange(request, caller.using(protocol.api()), this);
  }
}
