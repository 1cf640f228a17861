package io.refcache.cluster.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.github.benmanes.caffeine.cache.Ticker;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.refcache.cluster.coherence.MemberSession;
import io.refcache.cluster.coherence.RefEntries;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.settings.CacheSettings;
import io.refcache.support.telemetry.MissCause;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes each session's ref cache, and keeps what outlives a session: listeners and last known tips.
 */
public final class RefCacheFactory {
  private static final int NAMES_PER_QUERY = 1000;

  private final CacheSettings settings;
  private final CacheBudget budget;
  private final MissHistory history;
  private final Ticker ticker;
  private final CacheMetrics metrics;
  private final List<Consumer<String>> dropListeners = new CopyOnWriteArrayList<>();

  /** A tip is written whenever it is known to be current, so its expiry is the allowed age. */
  private final @Nullable Cache<String, Ref> lastKnown;

  public RefCacheFactory(
      CacheSettings settings, CacheBudget budget, Ticker ticker, CacheMetrics metrics) {
    this.budget = budget;
    this.history = new MissHistory(Math.min(budget.capacity(), 64 << 20));
    this.settings = settings;
    this.ticker = ticker;
    this.metrics = metrics;
    this.lastKnown =
        settings.staleIfError().isZero()
            ? null
            : CaffeineRefEntries.newCache(
                budget.capacity() / 4, settings.staleIfError(), ticker, (name, cause) -> {});
  }

  public RefEntries newEntries() {
    return new CaffeineRefEntries(
        newCache(budget.capacity() / 4, settings.refTtl(), MissCause.TTL),
        newCache(budget.missingRefBytes(), settings.negativeTtl(), MissCause.NEGATIVE_TTL),
        this);
  }

  private Cache<String, RefLookup> newCache(long bytes, Duration ttl, MissCause expiry) {
    return CaffeineRefEntries.newCache(
        bytes,
        ttl,
        ticker,
        (name, cause) ->
            history.put(
                name.hashCode(), cause == RemovalCause.EXPIRED ? expiry : MissCause.EVICTION));
  }

  /** Moves memory between the refs and the pool. Not inside a hold, since it may evict much. */
  public void balance(RefEntries entries) {
    var found = ((CaffeineRefEntries) entries).found();
    List<Cache<String, ?>> caches = lastKnown == null ? List.of(found) : List.of(found, lastKnown);
    long room = budget.reserveForRefs(caches.stream().mapToLong(CacheMetrics::weight).sum());
    caches.forEach(
        cache -> cache.policy().eviction().orElseThrow().setMaximum(room / caches.size()));
  }

  /** A name that vanishes with no other word was in the cache of an earlier lease. */
  void cached(String name) {
    history.put(name.hashCode(), MissCause.NO_LEASE);
  }

  MissCause whyMissing(MemberSession session, String name) {
    if (!session.isCaching()) {
      return settings.cachesRefs()
          ? MissCause.NO_LEASE
          : settings.enabled() ? MissCause.TTL : MissCause.UNCACHED;
    }
    ((CaffeineRefEntries) session.entries()).cleanUp();
    return history.get(name.hashCode());
  }

  void watch(Supplier<CaffeineRefEntries> entries) {
    budget.watch(
        metrics,
        () -> entries.get().size(),
        () -> entries.get().bytes() + (lastKnown == null ? 0 : CacheMetrics.weight(lastKnown)));
  }

  CacheMetrics metrics() {
    return metrics;
  }

  void onDrop(Consumer<String> listener) {
    dropListeners.add(listener);
  }

  /** Notes a state that was current a moment ago. */
  void saw(String name, Optional<Ref> state) {
    if (lastKnown == null) {
      return;
    }
    if (state.isEmpty()) {
      lastKnown.invalidate(name);
    } else {
      lastKnown
          .asMap()
          .merge(name, state.get(), (old, fresh) -> fresh.version() >= old.version() ? fresh : old);
    }
  }

  /** A cached tip was current until the lease ended, however long ago it was loaded. */
  Optional<Ref> lastKnown(MemberSession session, String name) {
    if (lastKnown == null) {
      return Optional.empty();
    }
    RefLookup cached = session.entries().get(name);
    if (cached != null) {
      Duration age = session.leaseRemaining().negated();
      return age.compareTo(settings.staleIfError()) <= 0 ? cached.toOptional() : Optional.empty();
    }
    return Optional.ofNullable(lastKnown.getIfPresent(name));
  }

  /** How often to call {@link #confirmLastKnown}: by so much may a tip seem older than it is. */
  public Duration confirmationInterval() {
    return Duration.ofMillis(Math.max(100, settings.staleIfError().toMillis() / 10));
  }

  /** Notes that the cached tips are still current, for when their TTL ends during an outage. */
  public void confirmLastKnown(MemberSession session) {
    var entries = (CaffeineRefEntries) session.entries();
    entries.names(true).forEachRemaining(name -> confirm(session, entries, name));
  }

  /**
   * Asks the database about the tips that are half through their age, since they are not cached:
   * their TTL has ended, or a rejoin has emptied the cache.
   */
  public void reloadLastKnown(Function<List<String>, List<Ref>> database) {
    if (lastKnown == null) {
      return;
    }
    var expiry = lastKnown.policy().expireAfterWrite().orElseThrow();
    Duration half = settings.staleIfError().dividedBy(2);
    List<Ref> ageing =
        lastKnown.asMap().values().stream()
            .filter(ref -> expiry.ageOf(ref.name()).orElse(Duration.ZERO).compareTo(half) > 0)
            .toList();
    for (List<Ref> some : Lists.partition(ageing, NAMES_PER_QUERY)) {
      Map<String, Ref> stored =
          Maps.uniqueIndex(database.apply(some.stream().map(Ref::name).toList()), Ref::name);
      // Only if it is as it was, so that neither a flush nor a newer tip is undone.
      some.forEach(
          old ->
              lastKnown
                  .asMap()
                  .computeIfPresent(
                      old.name(), (name, now) -> now.equals(old) ? stored.get(name) : now));
    }
  }

  /** Under the lock, so that it cannot bring back a tip that a flush has just forgotten. */
  private synchronized void confirm(
      MemberSession session, CaffeineRefEntries entries, String name) {
    RefLookup cached = entries.peekQuietly(name);
    if (cached != null && session.isCaching()) {
      saw(name, cached.toOptional());
    }
  }

  synchronized void flush() {
    history.clear();
    if (lastKnown != null) {
      lastKnown.invalidateAll();
    }
  }

  /** For each name that a hold removes, inside the hold, with its tip if one was cached. */
  void dropped(String name, @Nullable RefLookup last) {
    try {
      if (history.get(name.hashCode()) != MissCause.FIRST_USE) {
        history.put(name.hashCode(), MissCause.COMMIT);
      }
      if (last != null) {
        saw(name, last.toOptional());
      }
      dropListeners.forEach(listener -> listener.accept(name));
    } catch (RuntimeException e) {
      metrics.failed(e);
    }
  }
}
