package io.refcache.server.admin;

import com.google.common.collect.Lists;
import io.quarkus.runtime.ShutdownEvent;
import io.refcache.api.iceberg.TableWarming;
import io.refcache.cluster.cache.CacheBudget;
import io.refcache.cluster.coherence.Membership;
import io.refcache.cluster.node.Stores;
import io.refcache.cluster.peers.Cluster;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefType;
import io.refcache.model.StoredContent;
import io.refcache.model.usage.UsageSubject;
import io.refcache.settings.Settings;
import io.refcache.store.postgres.usage.UsageRankings;
import io.refcache.support.MemoryAccount;
import io.refcache.support.MemoryBudget;
import io.refcache.support.Parallel;
import io.refcache.support.Timers;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.projectnessie.model.ContentKey;

/**
 * Loads what the cluster has read lately into a new node's caches. It takes the paths of any read,
 * so it can bring in nothing stale.
 */
@Singleton
final class WarmStart {
  private static final Logger LOG = Logger.getLogger(WarmStart.class);
  private static final Duration LATELY = Duration.ofHours(1);
  private static final int MOST_REFS = 1_000;
  private static final int MOST_TABLES = 10_000;

  /** Counts do not say on which ref a table was read, so it is loaded from the busiest few. */
  private static final int REFS_WITH_TABLES = 4;

  private static final int TABLES_AT_ONCE = 200;
  private static final int THREADS = 16;

  private final Settings settings;
  private final Stores stores;
  private final Membership membership;
  private final CacheBudget cache;
  private final MemoryBudget memory;
  private final TableWarming tables;
  private final long began = System.nanoTime();
  private final AtomicInteger failures = new AtomicInteger();
  private volatile boolean stopped;
  private volatile boolean ready;

  WarmStart(
      Settings settings,
      Stores stores,
      Cluster cluster,
      CacheBudget cache,
      MemoryBudget memory,
      TableWarming tables) {
    this.settings = settings;
    this.stores = stores;
    this.membership = cluster.membership();
    this.cache = cache;
    this.memory = memory;
    this.tables = tables;
  }

  void start() {
    if (isOver()) {
      return;
    }
    Timers.daemonThreads("refcache-warm-start")
        .newThread(
            () -> {
              attempt(this::warm);
              stopped = true;
            })
        .start();
  }

  void stop(@Observes(notifyObserver = Reception.IF_EXISTS) ShutdownEvent event) {
    stopped = true;
  }

  /** A node that is alone serves at once, since nobody else does. Once true, it stays so. */
  boolean isReady() {
    if (isOver() || membership.peers().findAny().isEmpty()) {
      ready = true;
    }
    return ready;
  }

  private boolean isOver() {
    return stopped || hasTaken(settings.cache().warmStart());
  }

  private boolean hasTaken(Duration time) {
    return System.nanoTime() - began >= time.toNanos();
  }

  private void warm() {
    var rankings = new UsageRankings(stores.database());
    List<String> names = rankings.lately(UsageSubject.Kind.REF, LATELY, MOST_REFS);
    if (names.isEmpty()) {
      return;
    }
    List<ContentKey> keys =
        Lists.transform(
            rankings.lately(UsageSubject.Kind.TABLE, LATELY, MOST_TABLES),
            ContentKey::fromPathString);
    Set<Hash> loaded = ConcurrentHashMap.newKeySet();
    Set<String> idsOfTables = ConcurrentHashMap.newKeySet();
    for (Ref ref :
        names.stream()
            .flatMap(name -> stores.refs().find(name).stream())
            .limit(REFS_WITH_TABLES)
            .toList()) {
      boolean onBranch = ref.type() == RefType.BRANCH;
      for (List<ContentKey> some : Lists.partition(keys, TABLES_AT_ONCE)) {
        // One look-up for many fetches their index nodes and contents in a few queries.
        attempt(() -> stores.repository().contents(ref.tip(), some));
        inParallel(
            some,
            key -> {
              StoredContent stored = stores.repository().content(ref.tip(), key);
              if (stored != null && loaded.add(stored.id())) {
                tables.load(key, stored, onBranch).ifPresent(idsOfTables::add);
              }
            });
      }
    }
    // What can change is cached only under a lease. Peers that delay it must not delay the start.
    while (settings.cache().cachesRefs()
        && !membership.session().isCaching()
        && !isOver()
        && !hasTaken(settings.peers().leaseTerm().multipliedBy(2))) {
      LockSupport.parkNanos(10_000_000);
    }
    if (membership.session().isCaching()) {
      inParallel(names, stores.refs()::find);
      inParallel(idsOfTables, stores.values()::get);
    }
    LOG.infof(
        "The warm start took %d ms for %d refs and %d tables; %d loads failed.",
        (System.nanoTime() - began) / 1_000_000, names.size(), loaded.size(), failures.get());
  }

  private <T> void inParallel(Collection<T> items, Consumer<T> load) {
    Queue<T> left = new ConcurrentLinkedQueue<>(items);
    Parallel.map(
        Collections.nCopies(THREADS, left),
        queue -> {
          for (T item = queue.poll(); item != null; item = queue.poll()) {
            T next = item;
            attempt(() -> load.accept(next));
          }
          return true;
        });
  }

  /**
   * Half of the cache is left to what is really asked for. A request meets a failure anew, and
   * reports it.
   */
  private void attempt(Runnable load) {
    if (isOver() || cache.isHalfFull()) {
      return;
    }
    try (var account = new MemoryAccount(memory, () -> stopped)) {
      account.run(load);
    } catch (RuntimeException e) {
      failures.incrementAndGet();
      LOG.debug("A load of the warm start failed.", e);
    }
  }
}
