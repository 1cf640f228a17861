package io.refcache.api.nessie.watch;

import static java.util.stream.Collectors.groupingBy;

import io.refcache.api.http.events.EventPump;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.support.telemetry.RateLimitedLog;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** The watchers of this node. Hints make them prompt; rereading each ref makes them certain. */
final class Watches implements AutoCloseable {
  private static final Duration REREAD_EVERY = Duration.ofMillis(500);
  private static final RateLimitedLog LOG = new RateLimitedLog(Watches.class);

  private final Function<String, Optional<Ref>> reader;
  private final EventPump<Watcher> pump;

  /** By ref, as of the last round. */
  private volatile Map<String, List<Watcher>> watchers = Map.of();

  /** The watched refs whose hint waits for the pump's thread. */
  private final Set<String> hinted = ConcurrentHashMap.newKeySet();

  /** The last read of each ref, for clients that were busy then. Empty if it failed. */
  private final Map<String, Optional<RefLookup>> latest = new HashMap<>();

  private long rereadAt = System.nanoTime();

  Watches(Function<String, Optional<Ref>> reader, int maxWatchers) {
    this.reader = reader;
    this.pump = new EventPump<>("watchers", maxWatchers, REREAD_EVERY.dividedBy(5), this::round);
  }

  /** Adds the watcher that {@code opener} makes, unless the node has no room for it. */
  void add(Supplier<Watcher> opener) {
    pump.add(opener);
  }

  /** Says that a ref has probably changed. Does no I/O. */
  void hint(String name) {
    if (watchers.containsKey(name) && hinted.add(name)) {
      pump.execute(
          () -> {
            // Before the read, so that a hint during it is not lost.
            hinted.remove(name);
            latest.remove(name);
            update(name, watchers.getOrDefault(name, List.of()));
          });
    }
  }

  @Override
  public void close() {
    pump.close();
  }

  private void round(List<Watcher> open) {
    if (System.nanoTime() - rereadAt >= REREAD_EVERY.toNanos()) {
      rereadAt = System.nanoTime();
      latest.clear();
    }
    open.stream().filter(Watcher::isNew).map(Watcher::name).forEach(latest::remove);
    watchers = open.stream().collect(groupingBy(Watcher::name));
    watchers.forEach(this::update);
  }

  private void update(String name, List<Watcher> ofRef) {
    RefLookup lookup = latest.computeIfAbsent(name, this::read).orElse(null);
    ofRef.stream()
        .filter(Watcher::isReady)
        .forEach(watcher -> watcher.update(lookup, System.nanoTime()));
  }

  private Optional<RefLookup> read(String name) {
    try {
      return Optional.of(RefLookup.of(reader.apply(name)));
    } catch (RuntimeException e) {
      LOG.warn(
          "read", "A watched ref could not be read, and will be tried again: " + e.getMessage());
      return Optional.empty();
    }
  }
}
