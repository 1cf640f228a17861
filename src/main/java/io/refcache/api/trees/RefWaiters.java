package io.refcache.api.trees;

import io.refcache.api.http.Lane;
import io.refcache.cache.RefCache;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.model.UnavailableException;
import io.refcache.store.RefStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Reads that wait for a name which the ref cache does not know, as during a hold. They wait without
 * a thread, and one worker serves all who arrived before its query began.
 */
final class RefWaiters {
  private final RefStore refs;
  private final RefCache refCache;
  private final Lane lane;
  private final Semaphore places;
  private final Consumer<Read> proceed;

  /** A name is here while a worker serves it. Its list is touched only inside compute. */
  private final ConcurrentHashMap<String, List<Read>> waiting = new ConcurrentHashMap<>();

  /** {@code proceed} gets each read once the name is looked up, and must not block. */
  RefWaiters(RefStore refs, RefCache refCache, Lane lane, int maxWaiting, Consumer<Read> proceed) {
    this.refs = refs;
    this.refCache = refCache;
    this.lane = lane;
    this.places = new Semaphore(maxWaiting);
    this.proceed = proceed;
  }

  void add(String name, Read read) {
    if (!places.tryAcquire()) {
      throw lane.overloaded();
    }
    var first = new AtomicBoolean();
    waiting.compute(
        name,
        (key, present) -> {
          List<Read> reads = present == null ? new ArrayList<>() : present;
          reads.add(read);
          first.set(present == null);
          return reads;
        });
    if (first.get()) {
      findWorker(name);
    }
  }

  private void findWorker(String name) {
    if (!lane.trySubmit(() -> serve(name))) {
      for (List<Read> batch = take(name); !batch.isEmpty(); batch = take(name)) {
        batch.forEach(refused -> refused.exchange.fail(lane.overloaded()));
      }
    }
  }

  /** Later arrivals queue for a worker anew, so that a few busy names cannot keep all of them. */
  private void serve(String name) {
    List<Read> batch = take(name);
    try {
      RefLookup lookup = lookUp(name, batch);
      batch.forEach(read -> proceed(read, name, lookup));
    } catch (RuntimeException | Error e) {
      batch.forEach(read -> read.exchange.fail(e));
    }
    if (waiting.computeIfPresent(name, (key, reads) -> reads.isEmpty() ? null : reads) != null) {
      findWorker(name);
    }
  }

  private void proceed(Read read, String name, RefLookup lookup) {
    try {
      read.found(name, lookup);
      proceed.accept(read);
    } catch (RuntimeException | Error e) {
      read.exchange.fail(e);
    }
  }

  /** Takes those who wait now. If there are none, the next to arrive must find a worker. */
  private List<Read> take(String name) {
    List<Read> batch = new ArrayList<>();
    waiting.computeIfPresent(name, (key, reads) -> batch.addAll(reads) ? new ArrayList<>() : null);
    places.release(batch.size());
    return batch;
  }

  private RefLookup lookUp(String name, List<Read> batch) {
    try {
      return RefLookup.of(refs.find(name));
    } catch (UnavailableException e) {
      Ref lastKnown = refCache.lastKnown(name).orElseThrow(() -> e);
      batch.forEach(read -> read.exchange.markStale());
      return new RefLookup.Found(lastKnown);
    }
  }
}
