package io.refcache.usage;

import io.refcache.model.Usage;
import io.refcache.model.UsageSubject;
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
final class Tallies {
  private static final int STRIPES = 64;
  private static final int SHORTCUTS = 4096;
  private static final int CALLER_BYTES = 64;

  /** The uses of one name in one stripe. */
  static final class Tally {
    private long reads;
    private long commits;
    private long lastRead;
    private long lastCommit;

    /** The list by which a shortcut last led here. */
    private @Nullable List<ContentKey> foundBy;

    // Within a second most names have one caller, which then needs no map.
    private @Nullable Visitor firstCaller;
    private long firstCallerUses;
    private @Nullable Map<Visitor, Long> otherCallers;

    Usage usage() {
      return Usage.ofMillis(reads, commits, lastRead, lastCommit);
    }

    void forEachCaller(BiConsumer<Visitor, Long> receiver) {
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
    Map<Visitor, Visitor> callers = new HashMap<>();
  }

  private final Stripe[] stripes = new Stripe[STRIPES];
  private final Room refRoom;
  private final Room tableRoom;
  private final Room callerRoom;

  Tallies(long refBytes, long tableBytes) {
    this.refRoom = new Room(refBytes);
    this.tableRoom = new Room(tableBytes);
    this.callerRoom = new Room(refBytes);
    Arrays.setAll(stripes, index -> new Stripe());
  }

  /**
   * Counts one request, and returns for how many of its names there was no room.
   *
   * @param keys must not change afterwards
   */
  int add(boolean commit, @Nullable String ref, List<ContentKey> keys, @Nullable Visitor visitor) {
    long now = System.currentTimeMillis();
    int dropped = 0;
    Stripe stripe = stripes[System.identityHashCode(Thread.currentThread()) & (STRIPES - 1)];
    synchronized (stripe) {
      Visitor caller = visitor == null ? null : shared(stripe.callers, visitor);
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

  /** Hands over each use once, and forgets it. A subject may come several times. */
  void drain(BiConsumer<UsageSubject, Tally> receiver) {
    refRoom.clear();
    tableRoom.clear();
    if (callerRoom.clear()) {
      UnsentCallers.warnOfFullBuffer();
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
      Map<K, Tally> tallies, K key, Room room, ToIntFunction<K> weigher) {
    Tally tally = tallies.get(key);
    if (tally == null && room.take(weigher.applyAsInt(key))) {
      tally = new Tally();
      tallies.put(key, tally);
    }
    return tally;
  }

  private @Nullable Visitor shared(Map<Visitor, Visitor> callers, Visitor visitor) {
    Visitor known = callers.get(visitor);
    if (known == null && callerRoom.take(visitor.weight())) {
      callers.put(visitor, visitor);
      return visitor;
    }
    return known;
  }

  /** Returns 1 if the use is dropped. A caller that finds no room does not affect the counts. */
  @SuppressWarnings("ReferenceEquality") // Callers come from shared().
  private int count(@Nullable Tally tally, boolean commit, long now, @Nullable Visitor caller) {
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
