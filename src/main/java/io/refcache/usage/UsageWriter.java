package io.refcache.usage;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.model.UnavailableException;
import io.refcache.model.usage.Usage;
import io.refcache.model.usage.UsageShare;
import io.refcache.model.usage.UsageSubject;
import io.refcache.store.postgres.usage.UsageGaps;
import io.refcache.store.postgres.usage.UsageStore;
import io.refcache.usage.redis.BatchBackups;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Gets batches into the database: this node's, and those that other nodes left in Redis. */
final class UsageWriter {
  private static final Logger LOG = Logger.getLogger(UsageWriter.class);
  private static final Duration LAST_ATTEMPTS = Duration.ofSeconds(3);

  private final UsageBuffer buffer;
  private final UsageStore store;
  private final UsageGaps gaps;
  private final Totals totals;
  private final @Nullable BatchBackups copies;
  private final AtomicLong waiting = new AtomicLong();

  UsageWriter(
      UsageBuffer buffer,
      UsageStore store,
      UsageGaps gaps,
      Totals totals,
      @Nullable BatchBackups copies,
      MeterRegistry meters) {
    this.buffer = buffer;
    this.store = store;
    this.gaps = gaps;
    this.totals = totals;
    this.copies = copies;
    Gauge.builder("refcache.usage.waiting", waiting, AtomicLong::get)
        .description("Counted reads and commits that wait on this node after a failed write")
        .register(meters);
  }

  /** Writes all that has been counted. False if it has to wait. */
  synchronized boolean write() {
    UsageBuffer.Batch batch = buffer.collect();
    if (!batch.amounts().isEmpty() || buffer.lacksRefs()) {
      if ((buffer.lacksRefs() && !gaps.note(UsageGaps.Cause.BUFFER_FULL, Duration.ZERO))
          || !deliver(batch.writer(), batch.number(), batch.amounts())) {
        if (copies != null) {
          copies.keep(batch);
        }
        totals.share();
        waiting.set(batch.amounts().values().stream().mapToLong(Usage::uses).sum());
        return false;
      }
      buffer.acknowledged();
      waiting.set(0);
    }
    // The copy stands in for the amounts until the cached totals hold them.
    if (totals.share() && copies != null) {
      copies.discard(batch.writer());
    }
    return true;
  }

  /** Whether the last write failed. */
  boolean isBehind() {
    return waiting.get() > 0;
  }

  /** Delivers what other nodes could not. Whether they are still alive makes no difference. */
  void deliverCopies() {
    if (copies != null && !isBehind()) {
      copies.handOver(buffer.writer(), this::deliverShares);
    }
  }

  /** The last write. If it fails, this is false, and other nodes may get the rest from Redis. */
  synchronized boolean finish() {
    var attempts = new ShutdownRetries(LAST_ATTEMPTS);
    while (!write()) {
      if (copies != null && copies.keepAll(buffer.collect())) {
        LOG.infof("%d usage counts are left in Redis for another node to write.", waiting.get());
        return false;
      }
      if (!attempts.awaitNext()) {
        LOG.warnf("Up to %d usage counts are lost: the database is not available.", waiting.get());
        return false;
      }
    }
    UsageBuffer.Batch next = buffer.collect();
    if (next.number() > 1) {
      try {
        // Declares the last batch complete, so that all of this node's rows can be folded.
        store.add(next.writer(), next.number(), Map.of());
      } catch (UnavailableException e) {
        LOG.debug("The rows of the last batch stay until its receipts run out", e);
      }
    }
    return true;
  }

  private boolean deliverShares(UUID writer, Map<UsageSubject, UsageShare> shares) {
    // A copy that could not be discarded leaves shares of earlier batches behind.
    Map<Long, Map<UsageSubject, Usage>> batches = new HashMap<>();
    shares.forEach(
        (subject, share) ->
            batches
                .computeIfAbsent(share.batch(), number -> new HashMap<>())
                .put(subject, share.amounts()));
    return batches.entrySet().stream()
            .allMatch(each -> deliver(writer, each.getKey(), each.getValue()))
        && totals.share();
  }

  /** A write counts as failed until the totals are read back, or the cached ones would lack it. */
  private boolean deliver(UUID writer, long number, Map<UsageSubject, Usage> amounts) {
    try {
      store.add(writer, number, amounts);
      totals.refresh(amounts.keySet());
      return true;
    } catch (UnavailableException e) {
      return false;
    }
  }
}
