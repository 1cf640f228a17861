package io.refcache.server.admin;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Maps;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.distribution.CountAtBucket;
import io.micrometer.core.instrument.distribution.HistogramSnapshot;
import io.refcache.model.cluster.ClusterStatus.Cache;
import io.refcache.model.cluster.ClusterStatus.Sample;
import io.refcache.model.cluster.ClusterStatus.Traffic;
import io.refcache.support.telemetry.MissCause;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** This node's counts, and their last two minutes, so that a chart is full when a page opens. */
final class Activity {
  static final Duration SAMPLE_INTERVAL = Duration.ofSeconds(2);
  private static final int SAMPLES = 60;
  static final Duration SPAN = SAMPLE_INTERVAL.multipliedBy(SAMPLES);

  private final MeterRegistry meters;
  private final Queue<Sample> samples = EvictingQueue.create(SAMPLES);
  private final Queue<Traffic> trafficTotals = EvictingQueue.create(SAMPLES);
  private Sample last = new Sample(System.nanoTime() / 1_000_000, 0, 0, Map.of(), Map.of());
  private long busySamples;

  Activity(MeterRegistry meters) {
    this.meters = meters;
    trafficTotals.add(new Traffic(0, Map.of(), Map.of()));
  }

  long commits() {
    return count("refcache.commits");
  }

  List<Cache> caches() {
    return Stream.of("refs", "results", "objects")
        .map(
            name ->
                new Cache(
                    name,
                    count("refcache.cache.hits", "cache", name),
                    count("refcache.cache.misses", "cache", name),
                    level("refcache.cache.entries", name),
                    level("refcache.cache.size.bytes", name),
                    level("refcache.cache.capacity.bytes", name)))
        .toList();
  }

  synchronized List<Sample> history() {
    return List.copyOf(samples);
  }

  /** Over the time of the history. */
  synchronized Traffic traffic() {
    Traffic now = trafficSinceStart();
    Traffic before = trafficTotals.element();
    Map<String, Map<Long, Long>> times = new HashMap<>();
    now.times()
        .forEach(
            (route, counts) ->
                times.put(route, minus(counts, before.times().getOrDefault(route, Map.of()))));
    return new Traffic(now.hits() - before.hits(), minus(now.misses(), before.misses()), times);
  }

  /** How many samples have had a commit or a look-up in them, since the start. */
  synchronized long busySamples() {
    return busySamples;
  }

  synchronized void sample() {
    Traffic traffic = trafficSinceStart();
    trafficTotals.add(traffic);
    Map<String, Long> hits = new HashMap<>(Map.of("reads", traffic.hits()));
    Map<String, Long> misses = new HashMap<>(Map.of("reads", count("refcache.read.misses")));
    for (Cache cache : caches()) {
      hits.put(cache.name(), cache.hits());
      misses.put(cache.name(), cache.misses());
    }
    long storageCalls =
        meters.find("refcache.storage.calls").timers().stream().mapToLong(Timer::count).sum();
    var now = new Sample(System.nanoTime() / 1_000_000, commits(), storageCalls, hits, misses);
    var added =
        new Sample(
            now.millis() - last.millis(),
            now.commits() - last.commits(),
            storageCalls - last.storageCalls(),
            minus(hits, last.hits()),
            minus(misses, last.misses()));
    samples.add(added);
    boolean busy =
        added.commits() > 0
            || Stream.concat(added.hits().values().stream(), added.misses().values().stream())
                .anyMatch(count -> count > 0);
    busySamples += busy ? 1 : 0;
    last = now;
  }

  private Traffic trafficSinceStart() {
    Map<String, Long> misses = new HashMap<>();
    for (MissCause cause : MissCause.values()) {
      misses.put(cause.label(), count("refcache.read.misses", "cause", cause.label()));
    }
    Map<String, Map<Long, Long>> times = new HashMap<>();
    for (Timer timer : meters.find("refcache.request").timers()) {
      times.put(requireNonNull(timer.getId().getTag("route")), byBound(timer.takeSnapshot()));
    }
    return new Traffic(count("refcache.read.hits"), misses, times);
  }

  /** Prometheus's buckets are cumulative, and never emptied. */
  private static Map<Long, Long> byBound(HistogramSnapshot times) {
    Map<Long, Long> counts = new HashMap<>();
    long faster = 0;
    for (CountAtBucket bucket : times.histogramCounts()) {
      counts.put(Math.round(bucket.bucket(TimeUnit.MICROSECONDS)), (long) bucket.count() - faster);
      faster = (long) bucket.count();
    }
    counts.put(Long.MAX_VALUE, times.count() - faster);
    return Map.copyOf(Maps.filterValues(counts, count -> count > 0));
  }

  private static <K> Map<K, Long> minus(Map<K, Long> now, Map<K, Long> before) {
    return Map.copyOf(
        Maps.transformEntries(
            now,
            (key, count) -> Math.max(0, requireNonNull(count) - before.getOrDefault(key, 0L))));
  }

  private long count(String name, String... tags) {
    return (long)
        meters.find(name).tags(tags).counters().stream().mapToDouble(Counter::count).sum();
  }

  private long level(String name, String cache) {
    Gauge gauge = meters.find(name).tag("cache", cache).gauge();
    return gauge == null ? 0 : (long) gauge.value();
  }
}
