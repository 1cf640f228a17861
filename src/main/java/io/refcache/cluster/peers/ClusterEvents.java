package io.refcache.cluster.peers;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.coherence.Events;
import io.refcache.model.EncodedObject;
import io.refcache.model.cluster.Member;
import io.refcache.model.cluster.MemberTable;
import io.refcache.support.telemetry.RateLimitedLog;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns what the protocol reports into metrics, warnings and calls of listeners. */
public final class ClusterEvents implements Events {
  private static final RateLimitedLog LOG = new RateLimitedLog(ClusterEvents.class);

  private final Runnable startCacheGeneration;
  private final Counter renewed;
  private final Counter lost;
  private final Counter failed;
  private final Counter stalls;
  private final List<Consumer<String>> releaseListeners = new CopyOnWriteArrayList<>();
  private final List<Consumer<List<EncodedObject>>> storeListeners = new CopyOnWriteArrayList<>();
  private final List<Runnable> flushListeners = new CopyOnWriteArrayList<>();
  private volatile @Nullable UUID lastSeenGeneration;
  private volatile @Nullable UUID cacheGeneration;
  private volatile long horizon = Long.MAX_VALUE;

  ClusterEvents(Runnable startCacheGeneration, MeterRegistry meters) {

    this.startCacheGeneration = startCacheGeneration;
    this.renewed = meters.counter("refcache.lease.renewals", "outcome", "renewed");
    this.lost = meters.counter("refcache.lease.renewals", "outcome", "lost");
    this.failed = meters.counter("refcache.lease.renewals", "outcome", "failed");
    this.stalls = meters.counter("refcache.write.stalls");
  }

  public void onRelease(Consumer<String> listener) {
    releaseListeners.add(listener);
  }

  /** Calls {@code listener} with objects that this node or a peer has just stored. */
  public void onStored(Consumer<List<EncodedObject>> listener) {
    storeListeners.add(listener);
  }

  /** Calls {@code listener} when every cache must be emptied. It must not block. */
  public void onFlush(Runnable listener) {
    flushListeners.add(listener);
  }

  /**
   * Changes with every flush, so it belongs in the keys of a cache that nodes share. Null whenever
   * this node's caches may hold something from before it, and from a restore until the next one.
   */
  public @Nullable UUID cacheGeneration() {
    return cacheGeneration;
  }

  /** No expired commit has a higher generation. A flush follows each change. */
  public long horizon() {
    return horizon;
  }

  @Override
  public void heartbeatAnswered(MemberTable table) {
    renewed.increment();
    horizon = table.horizon();

    UUID previous = lastSeenGeneration;
    lastSeenGeneration = table.cacheGeneration();
    if (!table.cacheGeneration().equals(previous)) {
      if (previous != null) {
        flush();
      }
      cacheGeneration = table.cacheGeneration();
    }
  }

  @Override
  public void heartbeatFailed(Throwable cause, int failuresInARow) {
    failed.increment();
  }

  @Override
  public void leaseLost() {
    lost.increment();
    LOG.warn(
        "lease",
        "This node lost its lease: a peer could not reach it, or it was paused. It reads from the"
            + " database until it has joined again.");
  }

  @Override
  public void databaseWentBack() {
    LOG.warn(
        "restore",
        "The database was restarted, restored or failed over, and may have lost commits. Emptying all caches.");
    flush();
    startCacheGeneration.run();
  }

  @Override
  public void revoking(Member member) {
    stalls.increment();
    LOG.warn(
        "stall",
        "Writes wait for the lease of node "
            + (member.address() != null ? member.address() : member.node())
            + ", which does not answer.");
  }

  @Override
  public void stored(List<EncodedObject> objects) {
    storeListeners.forEach(listener -> guarded(() -> listener.accept(objects)));
  }

  @Override
  public void released(String name) {
    releaseListeners.forEach(listener -> guarded(() -> listener.accept(name)));
  }

  private void flush() {
    cacheGeneration = null;
    flushListeners.forEach(ClusterEvents::guarded);
  }

  /** A listener's fault must not stop the heartbeats. */
  private static void guarded(Runnable listener) {
    try {
      listener.run();
    } catch (RuntimeException e) {
      LOG.warn("listener", "A cache listener failed: " + e);
    }
  }
}
