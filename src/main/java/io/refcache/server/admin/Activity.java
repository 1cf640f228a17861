package io.refcache.server.admin;

import static java.util.stream.Collectors.toUnmodifiableMap;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.model.cluster.ClusterStatus.Cache;
import io.refcache.model.cluster.ClusterStatus.Sample;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** This node's counts, and their last two minutes, so that a chart is full when a page opens. */
final class Activity {
  static final Duration SAMPLE_INTERVAL = Duration.ofSeconds(2);
  private static final int SAMPLES = 60;
  static final Duration SPAN = SAMPLE_INTERVAL.multipliedBy(SAMPLES);

  private final MeterRegistry meters;
  private final Deque<Sample> samples = new ArrayDeque<>();
  private List<Cache> lastCaches = List.of();
  private long lastCommits;
  private long busySamples;
  private long lastSampled = System.nanoTime();

  Activity(MeterRegistry meters) {
    this.meters = meters;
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

  /** How many samples have had a commit or a look-up in them, since the start. */
  synchronized long busySamples() {
    return busySamples;
  }

  synchronized void sample() {
    long now = System.nanoTime();
    long commits = commits();
    List<Cache> caches = caches();
    if (samples.size() == SAMPLES) {
      samples.removeFirst();
    }
    samples.addLast(
        new Sample(
            Duration.ofNanos(now - lastSampled).toMillis(),
            commits - lastCommits,
            increase(caches, Cache::hits),
            increase(caches, Cache::misses)));
    if (commits != lastCommits || lookUps(caches) != lookUps(lastCaches)) {
      busySamples++;
    }
    lastSampled = now;
    lastCommits = commits;
    lastCaches = caches;
  }

  private static long lookUps(List<Cache> caches) {
    return caches.stream().mapToLong(cache -> cache.hits() + cache.misses()).sum();
  }

  private Map<String, Long> increase(List<Cache> caches, ToLongFunction<Cache> total) {
    return caches.stream()
        .collect(
            toUnmodifiableMap(
                Cache::name,
                cache ->
                    total.applyAsLong(cache)
                        - lastCaches.stream()
                            .filter(last -> last.name().equals(cache.name()))
                            .mapToLong(total)
                            .sum()));
  }

  private long count(String name, String... tags) {
    Counter counter = meters.find(name).tags(tags).counter();
    return counter == null ? 0 : (long) counter.count();
  }

  private long level(String name, String cache) {
    Gauge gauge = meters.find(name).tag("cache", cache).gauge();
    return gauge == null ? 0 : (long) gauge.value();
  }
}
