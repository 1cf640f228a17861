package io.refcache.operator;

import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The operator's own metrics. The nodes have theirs. */
final class Metrics {
  private final PrometheusMeterRegistry meters =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Timer succeeded =
      meters.timer("refcache.operator.reconciliations", "outcome", "ok");
  private final Timer failed =
      meters.timer("refcache.operator.reconciliations", "outcome", "failed");
  private final MultiGauge conditions =
      MultiGauge.builder("refcache.operator.condition").register(meters);
  private volatile Supplier<Stream<Refcache>> clusters = Stream::empty;

  Metrics() {
    new JvmMemoryMetrics().bindTo(meters);
  }

  void watch(Supplier<Stream<Refcache>> known) {
    clusters = known;
  }

  <T> T time(Callable<T> round) throws Exception {
    Timer.Sample began = Timer.start();
    Timer outcome = failed;
    try {
      T result = round.call();
      outcome = succeeded;
      return result;
    } finally {
      began.stop(outcome);
    }
  }

  String scrape() {
    conditions.register(clusters.get().flatMap(Metrics::rows).toList(), true);
    return meters.scrape();
  }

  private static Stream<MultiGauge.Row<?>> rows(Refcache cluster) {
    return cluster.lastStatus().conditions().stream()
        .map(
            each ->
                MultiGauge.Row.of(
                    Tags.of(
                        "cluster_namespace",
                        cluster.namespace(),
                        "cluster",
                        cluster.name(),
                        "type",
                        each.getType()),
                    each.getStatus().equals("True") ? 1 : 0));
  }
}
