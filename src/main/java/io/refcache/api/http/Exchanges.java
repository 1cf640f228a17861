package io.refcache.api.http;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.api.access.Caller;
import io.refcache.support.MemoryBudget;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;

/** Begins the exchanges of one kind of route. */
public record Exchanges(RequestCounts counts, MemoryBudget budget, Duration sendPatience) {
  public Exchanges(MeterRegistry meters, String route, MemoryBudget budget) {
    this(new RequestCounts(meters, route), budget, Duration.ofSeconds(30));
  }

  /** Call on the request's event loop. */
  public Exchange begin(HttpServerRequest request, Caller caller) {
    return new Exchange(request, caller, this);
  }
}
