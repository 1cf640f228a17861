package io.refcache.usage;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.refcache.model.UnavailableException;
import io.refcache.model.usage.Usage;
import io.refcache.model.usage.UsageShare;
import io.refcache.model.usage.UsageSubject;
import io.refcache.model.usage.UsageTotal;
import io.refcache.store.postgres.usage.UsageStore;
import io.refcache.support.Heap;
import io.refcache.usage.redis.BatchBackups;
import io.refcache.usage.redis.SharedTotals;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Totals: from the database, or from a cache while that is down, plus what is not yet written. */
final class Totals {
  private static final int MOST_CACHED = Heap.share(128 << 10, 10_000);

  private final UsageStore store;
  private final UsageBuffer buffer;
  private final @Nullable SharedTotals shared;
  private final @Nullable BatchBackups copies;
  private final Cache<UsageSubject, UsageTotal> cached =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MOST_CACHED)
          .expireAfterWrite(Duration.ofDays(1))
          .build();

  Totals(
      UsageStore store,
      UsageBuffer buffer,
      @Nullable SharedTotals shared,
      @Nullable BatchBackups copies) {
    this.store = store;
    this.buffer = buffer;
    this.shared = shared;
    this.copies = copies;
  }

  /**
   * What waits is looked at before the total: an amount that is written in between then shows in
   * both, which the receipts sort out, and never in neither.
   */
  UsageAnswer of(UsageSubject subject) {
    UsageShare own = buffer.shareOf(subject);
    List<UsageShare> others = copies == null ? null : copies.sharesOf(subject, own.writer());
    UsageTotal total;
    boolean partial = false;
    try {
      total = requireNonNull(store.totals(List.of(subject)).get(subject));
      remember(subject, total);
    } catch (UnavailableException e) {
      UsageTotal inRedis = shared == null ? null : shared.find(subject);
      UsageTotal here = cached.getIfPresent(subject);
      total = inRedis == null ? here : here == null ? inRedis : inRedis.orNewer(here);
      if (total == null) {
        throw new UnavailableException(
            "The database is not available, and this total is not cached.", e);
      }
      partial = inRedis == null || others == null || shared == null || !shared.takesWrites(subject);
    }
    Usage sum = total.stored().plus(total.lacking(own));
    for (UsageShare share : others == null ? List.<UsageShare>of() : others) {
      sum = sum.plus(total.lacking(share));
    }
    return new UsageAnswer(sum, partial);
  }

  /**
   * Reads totals back after a write. Of several nodes that write at once, the last to read back
   * sees all their writes. Without Redis, a table is left out until someone asks for it.
   */
  void refresh(Collection<UsageSubject> written) {
    Map<UsageSubject, UsageTotal> loaded =
        store.totals(shared != null ? written : written.stream().filter(this::isKept).toList());
    loaded.forEach(
        (subject, total) -> {
          if (isKept(subject)) {
            cached.asMap().merge(subject, total, UsageTotal::orNewer);
          }
        });
    if (shared != null) {
      shared.put(loaded);
    }
  }

  /** Sends Redis the totals that it has missed. False if some are still missing. */
  boolean share() {
    return shared == null || shared.catchUp();
  }

  private boolean isKept(UsageSubject subject) {
    return subject.kind() == UsageSubject.Kind.REF || cached.asMap().containsKey(subject);
  }

  private void remember(UsageSubject subject, UsageTotal total) {
    cached.asMap().merge(subject, total, UsageTotal::orNewer);
    if (shared != null) {
      shared.putLater(subject, total);
    }
  }
}
