package io.refcache.usage;

import io.refcache.model.usage.Usage;
import io.refcache.model.usage.UsageSubject;
import io.refcache.usage.redis.CallerBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/**
 * Uses since the last drain, in bounded memory. This is on the path of every cached read. Threads
 * are spread over stripes, so a request costs one uncontended lock and a look-up for each name.
 */
public final class StripedCounters {
  private static final int STRIPES = 64;
  private static final int SHORTCUTS = 4096;
  private static final int CALLER_BYTES = 64;

  /** The uses of one name in one stripe. */
  public static final class Tally {
    private long reads;
    private long commits;
    private long lastRead;
    private long lastCommit;

    /** The list by which a shortcut last led here. */
    private @Nullable List<ContentKey> foundBy;

    // Within a second most names have one caller, which then needs no map.
    private @Nullable Requester firstCaller;
    private long firstCallerUses;
    private @Nullable Map<Requester, Long> otherCallers;

    Usage usage() {
      return Usage.ofMillis(reads, commits, lastRead, lastCommit);
    }

    public void forEachCaller(BiConsumer<Requester, Long> receiver) {
      if (firstCaller != null) {
        receiver.accept(firstCaller, firstCallerUses);
      }
      if (otherCallers != null) {
        otherCallers.forEach(receiver);
      }
    }
  }

  private static final class Stripe {
    Map<String, Tally> refs = new HashMap<>();
    Map<ContentKey, Tally> tables = new HashMap<>();

    /** Tallies of tables by the identity of a list, made on first use. */
    @Nullable Tally @Nullable [] shortcuts;

    /** One instance for each caller, so that tallies share it and compare it by identity. */
    Map<Requester, Requester> callers = new HashMap<>();
  }

  private final Stripe[] stripes = new Stripe[STRIPES];
  private final ByteBudget refRoom;
  private final ByteBudget tableRoom;
  private final ByteBudget callerRoom;

  public StripedCounters(long refBytes, long tableBytes) {
    this.refRoom = new ByteBudget(refBytes);
    this.tableRoom = new ByteBudget(tableBytes);
    this.callerRoom = new ByteBudget(refBytes);
    Arrays.setAll(stripes, index -> new Stripe());
  }

  /**
   * Counts one request, and returns for how many of its names there was no room.
   *
   * @param keys must not change afterwards
   */
  public int add(
      boolean commit, @Nullable String ref, List<ContentKey> keys, @Nullable Requester requester) {
    long now = System.currentTimeMillis();
    int dropped = 0;
    Stripe stripe = stripes[System.identityHashCode(Thread.currentThread()) & (STRIPES - 1)];
    synchronized (stripe) {
      Requester caller = requester == null ? null : shared(stripe.callers, requester);
      if (ref != null) {
        dropped += count(find(stripe.refs, ref, refRoom, Subjects::weight), commit, now, caller);
      }
      if (keys.size() == 1) {
        return dropped + count(findOnly(stripe, keys), commit, now, caller);
      }
      for (int i = 0; i < keys.size(); i++) {
        Tally tally = find(stripe.tables, keys.get(i), tableRoom, Subjects::weight);
        dropped += count(tally, commit, now, caller);
      }
    }
    return dropped;
  }

  /** What a drain would give for {@code subject}. */
  Usage peek(UsageSubject subject) {
    ContentKey key =
        subject.kind() == UsageSubject.Kind.REF ? null : ContentKey.fromPathString(subject.name());
    Usage sum = Usage.NONE;
    for (Stripe stripe : stripes) {
      synchronized (stripe) {
        Tally tally = key == null ? stripe.refs.get(subject.name()) : stripe.tables.get(key);
        sum = tally == null ? sum : sum.plus(tally.usage());
      }
    }
    return sum;
  }

  /**
   * Hands over each use once, and forgets it. A subject may come several times. Tells whether a ref
   * has found no room since the last time.
   */
  public boolean drain(BiConsumer<UsageSubject, Tally> receiver) {
    boolean refsDropped = refRoom.clear();
    tableRoom.clear();
    if (callerRoom.clear()) {
      CallerBuffer.warnOfFullBuffer();
    }
    for (Stripe stripe : stripes) {
      Map<String, Tally> refs;
      Map<ContentKey, Tally> tables;
      synchronized (stripe) {
        refs = stripe.refs;
        tables = stripe.tables;
        stripe.refs = new HashMap<>();
        stripe.tables = new HashMap<>();
        stripe.callers = new HashMap<>();
        stripe.shortcuts = null;
      }
      refs.forEach((name, tally) -> receiver.accept(UsageSubject.ref(name), tally));
      tables.forEach((key, tally) -> receiver.accept(Subjects.table(key), tally));
    }
    return refsDropped;
  }

  /**
   * Hashing a key follows half a dozen pointers, which is most of what counting costs. A cached
   * answer passes the same list every time, so its identity finds the tally again.
   */
  @SuppressWarnings("ReferenceEquality")
  private @Nullable Tally findOnly(Stripe stripe, List<ContentKey> keys) {
    if (stripe.shortcuts == null) {
      stripe.shortcuts = new Tally[SHORTCUTS];
    }
    int slot = System.identityHashCode(keys) & (SHORTCUTS - 1);
    Tally known = stripe.shortcuts[slot];
    if (known != null && known.foundBy == keys) {
      return known;
    }
    Tally tally = find(stripe.tables, keys.get(0), tableRoom, Subjects::weight);
    if (tally != null) {
      tally.foundBy = keys;
      stripe.shortcuts[slot] = tally;
    }
    return tally;
  }

  private static <K> @Nullable Tally find(
      Map<K, Tally> tallies, K key, ByteBudget budget, ToIntFunction<K> weigher) {
    Tally tally = tallies.get(key);
    if (tally == null && budget.take(weigher.applyAsInt(key))) {
      tally = new Tally();
      tallies.put(key, tally);
    }
    return tally;
  }

  private @Nullable Requester shared(Map<Requester, Requester> callers, Requester requester) {
    Requester known = callers.get(requester);
    if (known == null && callerRoom.take(requester.weight())) {
      callers.put(requester, requester);
      return requester;
    }
    return known;
  }

  /** Returns 1 if the use is dropped. A caller that finds no room does not affect the counts. */
  @SuppressWarnings("ReferenceEquality") // Callers come from shared().
  private int count(@Nullable Tally tally, boolean commit, long now, @Nullable Requester caller) {
    if (tally == null) {
      return 1;
    }
    if (commit) {
      tally.commits++;
      tally.lastCommit = now;
    } else {
      tally.reads++;
      tally.lastRead = now;
    }
    if (caller == null) {
      return 0;
    }
    if (tally.firstCaller == null) {
      tally.firstCaller = caller;
    }
    if (tally.firstCaller == caller) {
      tally.firstCallerUses++;
    } else if ((tally.otherCallers != null && tally.otherCallers.containsKey(caller))
        || callerRoom.take(CALLER_BYTES)) {
      if (tally.otherCallers == null) {
        tally.otherCallers = new HashMap<>(4);
      }
      tally.otherCallers.merge(caller, 1L, Long::sum);
    }
    return 0;
  }
}
