package io.refcache.cluster.cache;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.cache.shared.SharedObjectStore;
import io.refcache.cluster.coherence.FillGuard;
import io.refcache.cluster.coherence.MemberSession;
import io.refcache.cluster.coherence.Membership;
import io.refcache.cluster.peers.ClusterEvents;
import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.Receipt;
import io.refcache.model.Ref;
import io.refcache.model.RefLogEntry;
import io.refcache.model.RefLookup;
import io.refcache.model.RefPage;
import io.refcache.model.RefQuery;
import io.refcache.store.RefStore;
import io.refcache.support.NonBlocking;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/** Answers look-ups of refs from the present session's cache, and fills it under its guard. */
public final class CachingRefStore implements RefStore, RefCache {
  /** Longer than most commits take, and short enough that a stalled one hardly delays a read. */
  private static final long RELEASE_TIMEOUT_MILLIS = 20;

  private final RefStore store;
  private final Membership membership;
  private final ClusterEvents events;
  private final RefCacheFactory tables;

  private final @Nullable SharedObjectStore sharedObjects;
  private final CacheMetrics metrics;
  private final Counter negativeHits;
  private final AtomicReference<@Nullable Object> timed = new AtomicReference<>();
  private final SingleFlight<String, Optional<Ref>> loads = new SingleFlight<>();

  public CachingRefStore(
      RefStore store,
      Membership membership,
      ClusterEvents events,
      RefCacheFactory tables,
      @Nullable SharedObjectStore sharedObjects,
      MeterRegistry meters) {
    this.store = store;
    this.membership = membership;
    this.events = events;
    this.tables = tables;

    this.sharedObjects = sharedObjects;
    this.metrics = tables.metrics();
    this.negativeHits = meters.counter("refcache.cache.negative.hits", "cache", "refs");
    tables.watch(this::entries);
    events.onFlush(this::flush);
  }

  @Override
  public @Nullable RefLookup peek(String name) {
    RefLookup lookup = cached(membership.session(), name);
    if (lookup != null) {
      metrics.hit();
      if (lookup instanceof RefLookup.Missing) {
        negativeHits.increment();
      }
    }
    return lookup;
  }

  @Override
  public @Nullable RefLookup peekFor(String name, ContentKey key) {
    RefLookup lookup = membership.session().cachedFor(name, Change.hashOf(key));
    if (lookup != null) {
      metrics.hit();
    }
    return lookup;
  }

  @Override
  public Optional<Ref> find(String name) {
    RefLookup lookup = peek(name);
    if (lookup == null) {
      NonBlocking.beforeBlocking();
      CompletableFuture<@Nullable RefLookup> release = awaitRelease(name);
      lookup = release == null ? null : release.join();
    }
    if (lookup != null) {
      return lookup.toOptional();
    }
    metrics.miss(tables.whyMissing(membership.session(), name));
    // A query that began before this read did may show a tip that has since been replaced.
    return loads.runFresh(name, () -> load(name));
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // completeOnTimeout returns the same future.
  public @Nullable CompletableFuture<@Nullable RefLookup> awaitRelease(String name) {
    MemberSession session = membership.session();
    CompletableFuture<@Nullable RefLookup> coming = session.comingTip(name);
    if (coming == null || coming.isDone()) {
      return null;
    }
    // The first reader's deadline ends the wait of all.
    if (timed.getAndSet(coming) != coming) {
      coming.completeOnTimeout(null, RELEASE_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
    }
    return coming.thenApply(
        tip -> {
          if (tip == null || !session.isCaching()) {
            return null;
          }
          metrics.hit();
          return tip;
        });
  }

  private Optional<Ref> load(String name) {
    MemberSession session = membership.session();
    RefLookup filledMeanwhile = cached(session, name);
    if (filledMeanwhile != null) {
      return filledMeanwhile.toOptional();
    }
    FillGuard.Fill fill = session.beginFill(name);
    try {
      Optional<Ref> ref = metrics.timeLoad(() -> store.find(name));
      try {
        tables.saw(name, ref);
        if (fill != null) {
          fill.complete(RefLookup.of(ref));
          tables.balance(session.entries());
        }
      } catch (RuntimeException e) {
        metrics.failed(e);
      }
      return ref;
    } finally {
      if (fill != null) {
        fill.abandon();
      }
    }
  }

  private @Nullable RefLookup cached(MemberSession session, String name) {
    try {
      return session.cached(name);
    } catch (RuntimeException e) {
      metrics.failed(e);
      return null;
    }
  }

  @Override
  public ChangeResult apply(Change change) {
    var share = sharedObjects == null ? null : sharedObjects.beginWrite();
    ChangeResult result = store.apply(change);
    if (result instanceof ChangeResult.Applied applied) {

      if (share != null) {
        share.accept(change.objects());
      }
      change.updates().stream()
          .filter(update -> update.tip() == null)
          .forEach(deleted -> tables.saw(deleted.name(), Optional.empty()));
      applied.refs().forEach(ref -> tables.saw(ref.name(), Optional.of(ref)));
    }
    return result;
  }

  @Override
  public @Nullable Object refSetToken() {
    return membership.session().refSetToken();
  }

  @Override
  public Optional<Ref> lastKnown(String name) {
    return tables.lastKnown(membership.session(), name);
  }

  @Override
  public void onDrop(Consumer<String> listener, Runnable everything) {
    tables.onDrop(listener);
    events.onFlush(everything);
  }

  @Override
  public void onRelease(Consumer<String> listener) {
    events.onRelease(listener);
  }

  private void flush() {
    FillGuard guard = membership.session().guard();
    guard.evictAll();
    guard.renewRefSetToken();
    tables.flush();
  }

  private CaffeineRefEntries entries() {
    return (CaffeineRefEntries) membership.session().entries();
  }

  @Override
  public RefPage list(RefQuery query) {
    return store.list(query);
  }

  @Override
  public List<RefLogEntry> log(String name, int limit) {
    return store.log(name, limit);
  }

  @Override
  public Map<String, Receipt> findReceipts(String refName, Set<String> keys) {
    return store.findReceipts(refName, keys);
  }

  @Override
  public Optional<Ref> awaitTurn(String name, Duration maxWait) {
    return store.awaitTurn(name, maxWait);
  }

  @Override
  public void endTurn(String name) {
    store.endTurn(name);
  }
}
