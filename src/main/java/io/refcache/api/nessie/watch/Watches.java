package io.refcache.api.nessie.watch;

import static java.util.stream.Collectors.groupingBy;

import io.refcache.api.http.events.EventPump;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.support.telemetry.RateLimitedLog;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The watchers of this node. Hints make them prompt; rereading each ref makes them certain. */
final class Watches implements AutoCloseable {
  private static final Duration REREAD_EVERY = Duration.ofMillis(500);
  private static final RateLimitedLog LOG = new RateLimitedLog(Watches.class);

  private final Function<String, Optional<Ref>> reader;
  private final EventPump<Watcher> pump;

  /** The watched refs that were read lately, and have had no hint since. */
  private final Set<String> unchanged = ConcurrentHashMap.newKeySet();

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
    if (unchanged.remove(name)) {
      pump.wake(Duration.ZERO);
    }
  }

  @Override
  public void close() {
    pump.close();
  }

  private void round(List<Watcher> ready) {
    if (System.nanoTime() - rereadAt >= REREAD_EVERY.toNanos()) {
      rereadAt = System.nanoTime();
      unchanged.clear();
    }
    ready.stream()
        .collect(groupingBy(Watcher::name))
        .forEach(
            (name, watchers) -> {
              // Marked before the read, so that a hint during it is not lost.
              if (unchanged.add(name) || watchers.stream().anyMatch(Watcher::isNew)) {
                RefLookup lookup = read(name);
                watchers.forEach(watcher -> watcher.update(lookup, System.nanoTime()));
              }
            });
  }

  private @Nullable RefLookup read(String name) {
    try {
      return RefLookup.of(reader.apply(name));
    } catch (RuntimeException e) {
      LOG.warn(
          "read", "A watched ref could not be read, and will be tried again: " + e.getMessage());
      return null;
    }
  }
}
