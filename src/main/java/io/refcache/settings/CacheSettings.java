package io.refcache.settings;

import static io.refcache.settings.Settings.PERSIST;

import java.time.Duration;

/**
 * What is cached, for how long, and in how much memory.
 *
 * @param capacityBytes of all caches together; zero when caching is off
 * @param refTtl zero when refs are not cached
 * @param staleIfError zero when no stale answer is ever given
 */
public record CacheSettings(
    long capacityBytes,
    Duration refTtl,
    Duration negativeTtl,
    Duration staleIfError,
    Duration auditInterval,
    Duration warmStart) {
  private static final long MEBIBYTE = 1 << 20;

  public boolean enabled() {
    return capacityBytes > 0;
  }

  public boolean cachesRefs() {
    return !refTtl.isZero();
  }

  static CacheSettings read(SettingsReader reader, long heapBytes) {
    boolean enabled =
        reader.read(
            "refcache.cache.enabled",
            "true",
            Parsers::flag,
            "`false` turns all caching off, whatever else is set. The answers stay the same.");
    Duration ttl =
        reader.read(
            PERSIST + "reference-cache-ttl",
            "PT15M",
            Parsers::duration,
            "How long a ref stays cached, from its load. Zero turns the ref cache off.");
    Duration negativeTtl =
        reader.optional(
            PERSIST + "reference-cache-negative-ttl",
            Parsers::duration,
            "The same for a ref that does not exist. Unset: as the TTL. Zero: not cached.");
    if (ttl.isZero() && negativeTtl != null && !negativeTtl.isZero()) {
      reader.problem(
          PERSIST + "reference-cache-negative-ttl",
          "cannot apply while " + PERSIST + "reference-cache-ttl is zero");
    }
    long capacity = capacity(reader, heapBytes);
    Duration staleIfError =
        reader.read(
            "refcache.refs.stale-if-error",
            "PT0S",
            Parsers::duration,
            "While the database is down, answer reads by name from a tip that was last known to be"
                + " current at most this long ago, marked as stale. Zero: answer 503.");
    if (!staleIfError.isZero() && (capacity == 0 || ttl.isZero())) {
      reader.problem("refcache.refs.stale-if-error", "needs the ref cache, which is turned off");
    }
    Duration auditInterval =
        reader.read(
            "refcache.audit.interval",
            "PT10S",
            Parsers::duration,
            "How often a sample of cached refs is compared with the database. Zero: never.");
    Duration warmStart =
        reader.read(
            "refcache.cache.warm-start",
            "PT10S",
            Parsers::duration,
            "The longest that a new node spends on loading what was read in the last hour. Zero: it starts cold.");
    if (!enabled || capacity == 0) {
      return new CacheSettings(
          0, Duration.ZERO, Duration.ZERO, Duration.ZERO, Duration.ZERO, Duration.ZERO);
    }
    return new CacheSettings(
        capacity,
        ttl,
        negativeTtl != null ? negativeTtl : ttl,
        staleIfError,
        auditInterval,
        warmStart);
  }

  private static long capacity(SettingsReader reader, long heapBytes) {
    var mebibytes = Parsers.integer(0, 1 << 24);
    Integer fixed =
        reader.optional(
            PERSIST + "cache-capacity-mb",
            mebibytes,
            "Memory for all caches, in MiB. Wins over the fraction. Zero turns caching off.");
    double fraction =
        reader.read(
            PERSIST + "cache-capacity-fraction-of-heap",
            "0.6",
            Parsers::fraction,
            "Memory for all caches, as a share of the largest heap. Zero turns caching off.");
    int floor =
        reader.read(
            PERSIST + "cache-capacity-fraction-min-size-mb",
            "64",
            mebibytes,
            "The least that the fraction gives, in MiB, up to a quarter of the heap.");
    int keptFree =
        reader.read(
            PERSIST + "cache-capacity-fraction-adjust-mb",
            "256",
            mebibytes,
            "Heap that the fraction leaves to everything else, in MiB.");
    if (fixed != null) {
      if (fixed * MEBIBYTE > heapBytes * 0.9) {
        reader.problem(
            PERSIST + "cache-capacity-mb",
            fixed + " MiB does not fit in a heap of " + heapBytes / MEBIBYTE + " MiB");
      }
      return fixed * MEBIBYTE;
    }
    long share = Math.min((long) (heapBytes * fraction), heapBytes - keptFree * MEBIBYTE);
    return fraction == 0 ? 0 : Math.max(share, Math.min(floor * MEBIBYTE, heapBytes / 4));
  }
}
