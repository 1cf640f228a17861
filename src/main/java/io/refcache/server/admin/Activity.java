package io.refcache.server.admin;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.EvictingQueue;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.model.cluster.ClusterStatus.Cache;
import io.refcache.model.cluster.ClusterStatus.Sample;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.Stream;

/** This node's counts, and their last two minutes, so that a chart is full when a page opens. */
final class Activity {
  static final Duration SAMPLE_INTERVAL = Duration.ofSeconds(2);
  private static final int SAMPLES = 60;
  static final Duration SPAN = SAMPLE_INTERVAL.multipliedBy(SAMPLES);

  private static final Cache UNUSED = new Cache("", 0, 0, 0, 0, 0);

  private final MeterRegistry meters;
  private final Queue<Sample> samples = EvictingQueue.create(SAMPLES);
  private final Map<String, Cache> lastCaches = new HashMap<>();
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
    Map<String, Long> hits = new HashMap<>();
    Map<String, Long> misses = new HashMap<>();
    boolean busy = commits != lastCommits;
    for (Cache cache : caches()) {
      Cache last = requireNonNullElse(lastCaches.put(cache.name(), cache), UNUSED);
      hits.put(cache.name(), cache.hits() - last.hits());
      misses.put(cache.name(), cache.misses() - last.misses());
      busy |= cache.hits() != last.hits() || cache.misses() != last.misses();
    }
    long millis = Duration.ofNanos(now - lastSampled).toMillis();
    samples.add(new Sample(millis, commits - lastCommits, hits, misses));
    busySamples += busy ? 1 : 0;
    lastSampled = now;
    lastCommits = commits;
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
