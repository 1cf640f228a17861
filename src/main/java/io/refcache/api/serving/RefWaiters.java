package io.refcache.api.serving;

import io.refcache.api.http.WorkerPool;
import io.refcache.cluster.cache.RefCache;
import io.refcache.cluster.cache.SingleFlight;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.model.UnavailableException;
import io.refcache.store.RefStore;
import io.refcache.support.telemetry.MissTrail;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads that wait for a name which the ref cache does not know, as during a hold. They wait without
 * a thread: for the release if that brings the tip, and else for a worker, which serves all who
 * arrived before its query began.
 */
final class RefWaiters {
  /** The reads that arrived since the latest query of a name began. Touched only inside compute. */
  private static final class Waiting {
    final List<PendingRead> reads = new ArrayList<>();
    boolean hasWorker;
  }

  private final RefStore refs;
  private final RefCache refCache;
  private final WorkerPool pool;
  private final Semaphore permits;
  private final BiConsumer<PendingRead, Boolean> proceed;

  /** A name is here while it is waited for or looked up. */
  private final ConcurrentHashMap<String, Waiting> waiting = new ConcurrentHashMap<>();

  /**
   * {@code proceed} gets each read once the name is looked up, and whether that is on its event
   * loop. It must not block.
   */
  RefWaiters(
      RefStore refs,
      RefCache refCache,
      WorkerPool pool,
      int maxWaiting,
      BiConsumer<PendingRead, Boolean> proceed) {
    this.refs = refs;
    this.refCache = refCache;
    this.pool = pool;
    this.permits = new Semaphore(maxWaiting);
    this.proceed = proceed;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The wait cannot fail.
  void add(String name, PendingRead read) {
    read.exchange.memory();
    if (!permits.tryAcquire()) {
      throw pool.overloaded();
    }
    CompletableFuture<@Nullable RefLookup> release = refCache.awaitRelease(name);
    if (release == null) {
      awaitQuery(name, read);
    } else {
      release.thenAccept(tip -> read.exchange.onEventLoop(() -> released(name, read, tip)));
    }
  }

  private void released(String name, PendingRead read, @Nullable RefLookup tip) {
    if (tip == null) {
      awaitQuery(name, read);
    } else {
      permits.release();
      proceed(read, name, tip, true);
    }
  }

  private void awaitQuery(String name, PendingRead read) {
    var idle = new AtomicBoolean();
    var first = new AtomicBoolean();
    Waiting joined =
        waiting.compute(
            name,
            (key, present) -> {
              Waiting next = present == null ? new Waiting() : present;
              idle.set(present == null);
              first.set(next.reads.isEmpty());
              next.reads.add(read);
              return next;
            });
    if (idle.get()) {
      findWorker(name, joined);
    } else if (first.get()) {
      // The query under way may be stuck.
      read.exchange
          .vertx()
          .setTimer(SingleFlight.MAX_WAIT.toMillis(), id -> findWorker(name, joined));
    }
  }

  /** Does nothing if these reads have a worker already. If there are none, forgets the name. */
  private void findWorker(String name, Waiting batch) {
    var mine = new AtomicBoolean();
    waiting.computeIfPresent(
        name,
        (key, present) -> {
          if (present == batch && !batch.hasWorker) {
            batch.hasWorker = true;
            mine.set(!batch.reads.isEmpty());
            return mine.get() ? batch : null;
          }
          return present;
        });
    if (mine.get()) {
      pool.submit(
          () -> serve(name, batch, () -> lookUp(name, batch.reads)),
          () ->
              serve(
                  name,
                  batch,
                  () -> {
                    throw pool.overloaded();
                  }));
    }
  }

  /** Later arrivals queue for a worker anew, so that a few busy names cannot keep all of them. */
  private void serve(String name, Waiting batch, Supplier<RefLookup> query) {
    var later = new Waiting();
    waiting.put(name, later);
    permits.release(batch.reads.size());
    try {
      var misses = new MissTrail();
      RefLookup lookup = misses.supply(query);
      batch.reads.forEach(read -> read.exchange.misses().add(misses));
      batch.reads.forEach(read -> proceed(read, name, lookup, false));
    } catch (RuntimeException | Error e) {
      batch.reads.forEach(read -> read.exchange.fail(e));
    }
    // The timer of a batch keeps it alive for a moment.
    batch.reads.clear();
    findWorker(name, later);
  }

  private void proceed(PendingRead read, String name, RefLookup lookup, boolean onEventLoop) {
    try {
      read.found(name, lookup);
      proceed.accept(read, onEventLoop);
    } catch (RuntimeException | Error e) {
      read.exchange.fail(e);
    }
  }

  private RefLookup lookUp(String name, List<PendingRead> batch) {
    try {
      return RefLookup.of(refs.find(name));
    } catch (UnavailableException e) {
      Ref lastKnown = refCache.lastKnown(name).orElseThrow(() -> e);
      batch.forEach(read -> read.exchange.markStale());
      return new RefLookup.Found(lastKnown);
    }
  }
}
