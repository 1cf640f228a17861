package io.refcache.api.http;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;

/** The requests of one kind of route, by status class. Cheaper than a timer for each request. */
public final class RequestCounts {
  private final Counter[] byStatusClass = new Counter[6];

  public RequestCounts(MeterRegistry registry, String route) {
    for (int statusClass = 2; statusClass <= 5; statusClass++) {
      byStatusClass[statusClass] =
          Counter.builder("refcache.requests")
              .description("Requests to the public API")
              .tags("route", route, "status", statusClass + "xx")
              .register(registry);
    }
  }

  public void count(int status) {
    byStatusClass[status / 100].increment();
  }
}
