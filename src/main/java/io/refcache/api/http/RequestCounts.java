package io.refcache.api.http;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.refcache.support.telemetry.MissCause;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The requests of one kind of route: their statuses and times, and which reads were hits. */
public final class RequestCounts {
  private static final Duration[] BUCKETS =
      LongStream.of(100, 1_000, 10_000, 100_000, 1_000_000)
          .flatMap(micros -> LongStream.of(micros, micros * 5 / 2, micros * 5))
          .mapToObj(micros -> Duration.ofNanos(1000 * micros))
          .toArray(Duration[]::new);

  private final Counter[] byStatusClass = new Counter[6];
  private final Counter hits;
  private final Map<MissCause, Counter> missesByCause;

  /** Made on first use, since most nodes see few of the routes. */
  private final Supplier<Timer> times;

  public RequestCounts(MeterRegistry registry, String route) {
    for (int statusClass = 2; statusClass <= 5; statusClass++) {
      byStatusClass[statusClass] =
          Counter.builder("refcache.requests")
              .description("Requests to the public API")
              .tags("route", route, "status", statusClass + "xx")
              .register(registry);
    }
    hits = registry.counter("refcache.read.hits");
    missesByCause =
        Maps.toMap(
            List.of(MissCause.values()),
            cause -> registry.counter("refcache.read.misses", "cause", cause.label()));
    times =
        Suppliers.memoize(
            () ->
                Timer.builder("refcache.request")
                    .description("From a request's head to that of its answer")
                    .tag("route", route)
                    .serviceLevelObjectives(BUCKETS)
                    .register(registry));
  }

  public void count(int status, long nanos) {
    byStatusClass[status / 100].increment();
    times.get().record(nanos, TimeUnit.NANOSECONDS);
  }

  /** A refusal says nothing about the cache, but "not found" is an answer. */
  public void countRead(int status, @Nullable MissCause miss) {
    if (status < 400 || status == 404) {
      (miss == null ? hits : requireNonNull(missesByCause.get(miss))).increment();
    }
  }
}
