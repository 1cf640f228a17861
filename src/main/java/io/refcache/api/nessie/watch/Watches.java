package io.refcache.api.nessie.watch;

import io.refcache.api.http.ApiException;
import io.refcache.model.OverloadedException;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.telemetry.RateLimitedLog;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The watchers of this node. One thread reads each watched ref and tells its watchers, so none
 * hears of an older tip after a newer one. Hints make it prompt; rereading makes it certain.
 */
final class Watches implements AutoCloseable {
  private static final Duration REREAD_EVERY = Duration.ofMillis(500);
  private static final RateLimitedLog LOG = new RateLimitedLog(Watches.class);

  private final Function<String, Optional<Ref>> reader;
  private final Semaphore places;
  private final Map<String, Set<Watcher>> byName = new ConcurrentHashMap<>();

  /** Bounds the thread's queue: a name is in it once at most. */
  private final Set<String> hinted = ConcurrentHashMap.newKeySet();

  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            var daemon = new Thread(task, "refcache-watches");
            daemon.setDaemon(true);
            return daemon;
          });
  private boolean closed;

  @SuppressWarnings("FutureReturnValueIgnored") // The task catches its own failures.
  Watches(Function<String, Optional<Ref>> reader, int maxWatchers) {
    this.reader = reader;
    this.places = new Semaphore(maxWatchers);
    long millis = REREAD_EVERY.toMillis();
    thread.scheduleWithFixedDelay(
        () -> byName.keySet().forEach(this::refresh), millis, millis, TimeUnit.MILLISECONDS);
  }

  /** Adds the watcher that {@code opener} makes, unless the node has no room for it. */
  synchronized void add(Supplier<Watcher> opener) {
    if (closed) {
      throw ApiException.of(503, "This node is shutting down");
    }
    if (!places.tryAcquire()) {
      throw new OverloadedException("This node has as many watchers as its limit allows");
    }
    Watcher watcher = opener.get();
    thread.execute(
        () -> {
          byName.computeIfAbsent(watcher.name(), name -> new HashSet<>()).add(watcher);
          refresh(watcher.name());
        });
  }

  /** Says that a ref has probably changed. Does no I/O. */
  void hint(String name) {
    if (byName.containsKey(name) && hinted.add(name)) {
      try {
        thread.execute(() -> refresh(name));
      } catch (RejectedExecutionException shuttingDown) {
        hinted.remove(name);
      }
    }
  }

  /** Ends every watch, so that clients reconnect to another node. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      thread.execute(() -> byName.values().forEach(watchers -> watchers.forEach(Watcher::end)));
      thread.shutdown();
    }
  }

  private void refresh(String name) {
    hinted.remove(name);
    Set<Watcher> watchers = byName.get(name);
    if (watchers == null) {
      return;
    }
    RefLookup lookup = read(name);
    int before = watchers.size();
    watchers.removeIf(watcher -> !watcher.update(lookup, System.nanoTime()));
    places.release(before - watchers.size());
    if (watchers.isEmpty()) {
      byName.remove(name);
    }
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
