package io.refcache.cluster.coherence;

import io.refcache.model.OverloadedException;
import io.refcache.model.RefLookup;
import io.refcache.model.cluster.MemberRole;
import java.time.Duration;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One session of this node in the members table: its lease, its cache, and the holds it has sent.
 */
public final class MemberSession {
  /** Holds outlive their writes only while outcomes cannot be settled. */
  private static final int MOST_OPEN_HOLDS = 1_000;

  private final UUID id;
  private final MemberRole role;
  private final Scheduler clock;
  private final RefEntries entries;
  private final FillGuard guard;
  private final TreeSet<Long> openHolds = new TreeSet<>();
  private long nextHoldNumber;
  private long fence;
  private volatile long leaseEnd;

  /** From the join's confirmation until the session's end. Written after {@code leaseEnd}. */
  private volatile boolean active;

  MemberSession(MemberRole role, Environment environment) {
    this.id = environment.randomIds().get();
    this.role = role;
    this.clock = environment.scheduler();
    this.entries = environment.newEntries().get();
    this.guard = new FillGuard(entries, clock::nanoTime, environment.events()::released);
  }

  public UUID id() {
    return id;
  }

  public MemberRole role() {
    return role;
  }

  public FillGuard guard() {
    return guard;
  }

  /** What is cached, whether or not the lease runs. Not for answering reads. */
  public RefEntries entries() {
    return entries;
  }

  /** The present state of a name, or null if the database must be asked. Takes no lock. */
  public @Nullable RefLookup cached(String name) {
    RefLookup lookup = guard.get(name);
    return lookup != null && isCaching() ? lookup : null;
  }

  /**
   * A state of a branch, perhaps an earlier one, in which a key is as it is now; or null. See
   * {@link KeyTips}. Takes no lock.
   */
  public @Nullable RefLookup cachedFor(String name, int key) {
    RefLookup lookup = guard.getFor(name, key);
    return lookup != null && isCaching() ? lookup : null;
  }

  /** To be taken before the query. Null if its result may not be cached. */
  public FillGuard.@Nullable Fill beginFill(String name) {
    return isCaching() ? guard.begin(name) : null;
  }

  /**
   * Null unless the name is held and its release may bring the new tip. That tip answers a read
   * that began before this call, if {@link #isCaching} holds once it has come. The future ends with
   * null if none comes; a reader who stops waiting may end it so for all.
   */
  public @Nullable CompletableFuture<@Nullable RefLookup> comingTip(String name) {
    return isCaching() ? guard.comingTip(name) : null;
  }

  /** The same object for as long as no ref has changed, or null. Takes no lock. */
  public @Nullable Object refSetToken() {
    Object token = guard.refSetToken();
    return isCaching() ? token : null;
  }

  public boolean isCaching() {
    return role == MemberRole.CACHING && active && clock.nanoTime() - leaseEnd < 0;
  }

  /** Negative once the lease has run out; zero outside the session. */
  public Duration leaseRemaining() {
    return active ? Duration.ofNanos(leaseEnd - clock.nanoTime()) : Duration.ZERO;
  }

  boolean isActive() {
    return active;
  }

  void extendLease(long end) {
    leaseEnd = end;
    active = true;
  }

  void end() {
    active = false;
  }

  synchronized Hold.Id openHold() {
    if (openHolds.size() >= MOST_OPEN_HOLDS) {
      throw new OverloadedException("Too many writes are waiting for the database.");
    }
    openHolds.add(nextHoldNumber);
    return new Hold.Id(id, nextHoldNumber++);
  }

  synchronized void finishHold(Hold.Id hold) {
    openHolds.remove(hold.number());
  }

  synchronized long finishedBelow() {
    return openHolds.isEmpty() ? nextHoldNumber : openHolds.first();
  }

  synchronized long fence() {
    return fence;
  }

  /** Later claims carry the new fence. Earlier ones fail once the database has it too. */
  synchronized long raiseFence() {
    return ++fence;
  }
}
