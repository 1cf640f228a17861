package io.refcache.server.admin;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.refcache.model.cluster.ClusterStatus.Reads;
import io.refcache.model.cluster.ClusterStatus.Route;
import io.refcache.model.cluster.ClusterStatus.Traffic;
import io.refcache.support.telemetry.MissCause;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds up the nodes' traffic, and says what would make more of it hits. */
final class TrafficSummary {
  private static final int FEWEST_READS = 20;

  /** A cause matters from this percentage of all reads on. */
  private static final double NOTABLE = 1;

  private static final Map<MissCause, String> REMEDIES =
      Map.of(
          MissCause.EVICTION,
              "More memory would help: %s of reads needed what a full cache had dropped.",
          MissCause.TTL, "A longer TTL would help: %s of reads needed a ref that had expired.",
          MissCause.NEGATIVE_TTL,
              "A longer negative TTL would help: %s of reads asked again for a ref that does not exist.",
          MissCause.NO_LEASE,
              "Steady leases would help: %s of reads missed because a node had none, or a new one.");

  private TrafficSummary() {}

  static Reads of(List<Traffic> nodes) {
    long hits = nodes.stream().mapToLong(Traffic::hits).sum();
    Map<String, Long> misses = new TreeMap<>();
    Map<String, SortedMap<Long, Long>> times = new TreeMap<>();
    for (Traffic node : nodes) {
      addTo(misses, node.misses());
      node.times()
          .forEach(
              (route, counts) ->
                  addTo(times.computeIfAbsent(route, any -> new TreeMap<>()), counts));
    }
    List<Route> routes =
        times.entrySet().stream()
            .map(
                route ->
                    new Route(
                        route.getKey(),
                        sum(route.getValue()),
                        quantile(route.getValue(), 0.5),
                        quantile(route.getValue(), 0.99)))
            .filter(route -> route.requests() > 0)
            .sorted(comparing(Route::requests).reversed())
            .toList();
    return new Reads(hits, misses, advice(hits, misses), routes);
  }

  private static String advice(long hits, Map<String, Long> misses) {
    long reads = hits + sum(misses);
    if (reads < FEWEST_READS) {
      return "There were too few reads to say whether more memory or a longer TTL would help.";
    }
    Function<MissCause, Double> share =
        cause -> 100.0 * misses.getOrDefault(cause.label(), 0L) / reads;
    String remedies =
        REMEDIES.keySet().stream()
            .filter(cause -> share.apply(cause) >= NOTABLE)
            .sorted(comparing(share).reversed().thenComparing(MissCause::label))
            .map(
                cause -> requireNonNull(REMEDIES.get(cause)).formatted(percent(share.apply(cause))))
            .collect(joining(" "));
    return remedies.isEmpty()
        ? "Neither more memory nor a longer TTL would help: %s of reads came from memory."
            .formatted(percent(100.0 * hits / reads))
        : remedies;
  }

  /** Rounds down, so that 100 % means all. */
  private static String percent(double value) {
    return Math.floor(10 * value) / 10 + " %";
  }

  private static @Nullable Double quantile(SortedMap<Long, Long> counts, double share) {
    double left = share * sum(counts);
    for (var bucket : counts.headMap(Long.MAX_VALUE).entrySet()) {
      left -= bucket.getValue();
      if (left <= 0) {
        return bucket.getKey() / 1000.0;
      }
    }
    return null;
  }

  private static <K> void addTo(Map<K, Long> total, Map<K, Long> counts) {
    counts.forEach((key, count) -> total.merge(key, count, Long::sum));
  }

  private static long sum(Map<?, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }
}
