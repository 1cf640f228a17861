package io.refcache.api.http;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.atomic.LongAdder;

/** The requests of one kind of route, by status class. Cheaper than a timer for each request. */
public final class RequestCounts {
  private final LongAdder[] byStatusClass = new LongAdder[6];

  public RequestCounts(MeterRegistry registry, String route) {
    for (int statusClass = 2; statusClass <= 5; statusClass++) {
      byStatusClass[statusClass] = new LongAdder();
      FunctionCounter.builder("refcache.requests", byStatusClass[statusClass], LongAdder::sum)
          .description("Requests to the public API")
          .tags("route", route, "status", statusClass + "xx")
          .register(registry);
    }
  }

  public void count(int status) {
    byStatusClass[status / 100].increment();
  }
}
