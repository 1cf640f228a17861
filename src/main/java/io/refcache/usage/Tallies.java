package io.refcache.usage;

import io.refcache.model.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;

/**
 * Uses since the last drain, in bounded memory. Threads are spread over stripes, so a use costs an
 * uncontended lock and a look-up, however many threads count the same key.
 */
final class Tallies<K> {
  private static final int STRIPES = 64;

  private static final class Tally {
    long reads;
    long commits;
    long lastRead;
    long lastCommit;

    Usage usage() {
      return Usage.ofMillis(reads, commits, lastRead, lastCommit);
    }
  }

  private static final class Stripe<K> {
    Map<K, Tally> tallies = new HashMap<>();
    long bytes;
  }

  private final List<Stripe<K>> stripes = new ArrayList<>();
  private final AtomicLong bytes = new AtomicLong();
  private final long maxBytes;
  private final ToIntFunction<K> weigher;

  Tallies(long maxBytes, ToIntFunction<K> weigher) {
    this.maxBytes = maxBytes;
    this.weigher = weigher;
    for (int i = 0; i < STRIPES; i++) {
      stripes.add(new Stripe<>());
    }
  }

  /** Counts one use. False if the key is new and there is no room for it. */
  boolean add(K key, boolean commit, long nowMillis) {
    Stripe<K> stripe = stripes.get(System.identityHashCode(Thread.currentThread()) & (STRIPES - 1));
    synchronized (stripe) {
      Tally tally = stripe.tallies.get(key);
      if (tally == null) {
        int weight = weigher.applyAsInt(key);
        if (bytes.addAndGet(weight) > maxBytes) {
          bytes.addAndGet(-weight);
          return false;
        }
        stripe.bytes += weight;
        tally = new Tally();
        stripe.tallies.put(key, tally);
      }
      if (commit) {
        tally.commits++;
        tally.lastCommit = nowMillis;
      } else {
        tally.reads++;
        tally.lastRead = nowMillis;
      }
      return true;
    }
  }

  /** What a drain would give for {@code key}. */
  Usage peek(K key) {
    Usage sum = Usage.NONE;
    for (Stripe<K> stripe : stripes) {
      synchronized (stripe) {
        Tally tally = stripe.tallies.get(key);
        sum = tally == null ? sum : sum.plus(tally.usage());
      }
    }
    return sum;
  }

  /** Hands over each use once, and forgets it. A key may come several times. */
  void drain(BiConsumer<K, Usage> receiver) {
    for (Stripe<K> stripe : stripes) {
      Map<K, Tally> taken;
      synchronized (stripe) {
        taken = stripe.tallies;
        stripe.tallies = new HashMap<>();
        bytes.addAndGet(-stripe.bytes);
        stripe.bytes = 0;
      }
      taken.forEach((key, tally) -> receiver.accept(key, tally.usage()));
    }
  }
}
