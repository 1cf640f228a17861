package io.refcache.cluster.cache;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * The memory of all caches. Objects, metadata files and answers compete in one {@link Pool}. Refs
 * expire and end with a lease, so they have a cache of their own. They take what they need from the
 * pool: up to half, and more while the pool does not use it.
 *
 * <p>Anyone can make up names. So absent refs, and the answers about them, get a small part that is
 * never lent, and a flood of them pushes out nothing else.
 */
public final class CacheBudget {
  /** Resizing a cache resets its tuning, so sizes move in steps. */
  private static final int STEPS = 256;

  private final long capacity;
  private final long shared;
  private final long step;
  private final List<Consumer<Pool>> users = new ArrayList<>();
  private final List<LongSupplier> sizes = new CopyOnWriteArrayList<>();
  private volatile Pool pool;
  private long ofRefs;

  public CacheBudget(long capacity) {
    this.capacity = capacity;
    this.shared = capacity - missingRefBytes() - missingAnswerBytes();
    this.step = Math.max(1, shared / STEPS);
    this.pool = new Pool(shared);
  }

  public long capacity() {
    return capacity;
  }

  long missingRefBytes() {
    return capacity / 50;
  }

  public long missingAnswerBytes() {
    return capacity / 100;
  }

  public boolean isHalfFull() {
    return used() >= capacity / 2;
  }

  /** Gives {@code user} the present pool, and each later one. */
  public synchronized void usePool(Consumer<Pool> user) {
    users.add(user);
    user.accept(pool);
  }

  /** Drops all objects and results. A load under way ends up in the old pool. */
  public synchronized void flush() {
    pool = new Pool(shared - ofRefs);
    users.forEach(user -> user.accept(pool));
  }

  /** Takes what refs use now from the pool, and returns how much they may use. */
  synchronized long reserveForRefs(long used) {
    // The pool always keeps room to grow, and then takes back what refs have over their half.
    long room = Math.max(shared / 2, (shared - pool.bytes()) / step * step - 4 * step);
    ofRefs = Math.min(room, (used + step - 1) / step * step);
    pool.resize(shared - ofRefs);
    return room;
  }

  /** Publishes a cache's size. Its capacity is that and an equal part of what is free. */
  public void watch(CacheMetrics metrics, LongSupplier entries, LongSupplier bytes) {
    int place = sizes.size();
    sizes.add(bytes);
    metrics.watch(
        entries::getAsLong,
        bytes::getAsLong,
        () -> bytes.getAsLong() + (Math.max(0, capacity - used()) + place) / sizes.size());
  }

  private long used() {
    return sizes.stream().mapToLong(LongSupplier::getAsLong).sum();
  }
}
