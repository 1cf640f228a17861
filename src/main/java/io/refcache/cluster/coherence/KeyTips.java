package io.refcache.cluster.coherence;

import io.refcache.model.RefLookup;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * For a branch that takes commits: a tip, perhaps an earlier one, at which a key has the content
 * that it has now. A read that shows one key and not the tip can use it, and so neither waits for
 * commits to other keys nor gets a new result from them.
 *
 * <p>A cached tip is current when a hold arrives. Every later change is held first, and alters only
 * the keys that its hold names. So that tip stays right for all other keys. A named key has no tip
 * until a later hold finds the ref cached again. Only named keys take memory.
 *
 * <p>{@link FillGuard} makes all changes under its lock. Reads take none.
 */
final class KeyTips {
  /** Of all refs together, which is about 2 MB. Past it, everything starts anew. */
  private static final int MOST_ENTRIES = 8192;

  private static final RefLookup NO_TIP = new RefLookup.Missing();

  private static final class OfRef {
    final RefLookup first;
    final long expiry;
    final Map<Integer, RefLookup> named = new ConcurrentHashMap<>();
    final Set<Integer> withoutTip = new HashSet<>();

    OfRef(RefLookup first, long expiry) {
      this.first = first;
      this.expiry = expiry;
    }
  }

  private final Map<String, OfRef> refs = new ConcurrentHashMap<>();
  private final LongSupplier clock;
  private int entries;

  KeyTips(LongSupplier clock) {
    this.clock = clock;
  }

  @Nullable RefLookup get(String name, int key) {
    OfRef ref = refs.get(name);
    if (ref == null || isExpired(ref)) {
      return null;
    }
    RefLookup tip = ref.named.getOrDefault(key, ref.first);
    return tip instanceof RefLookup.Found ? tip : null;
  }

  /** {@code cached} is what the cache had of the ref when the hold arrived. */
  void hold(String name, List<Integer> keys, RefEntries.@Nullable Entry cached) {
    if (entries + keys.size() >= MOST_ENTRIES) {
      clear();
    }
    OfRef ref = refs.get(name);
    if (cached != null && (ref == null || isExpired(ref))) {
      remove(name);
      // The TTL counts from the load, since it bounds the harm of edits by hand.
      ref = new OfRef(cached.lookup(), clock.getAsLong() + cached.timeLeft().toNanos());
      refs.put(name, ref);
      entries++;
    }
    if (ref == null) {
      return;
    }
    if (cached != null) {

      for (int key : ref.withoutTip) {
        ref.named.put(key, cached.lookup());
      }
      ref.withoutTip.clear();
    }
    for (int key : keys) {
      entries += ref.named.put(key, NO_TIP) == null ? 1 : 0;
      ref.withoutTip.add(key);
    }
  }

  void remove(String name) {
    OfRef ref = refs.remove(name);
    entries -= ref == null ? 0 : 1 + ref.named.size();
  }

  void clear() {
    refs.clear();
    entries = 0;
  }

  private boolean isExpired(OfRef ref) {
    return clock.getAsLong() - ref.expiry >= 0;
  }
}
