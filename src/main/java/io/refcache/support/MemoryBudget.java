package io.refcache.support;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.model.OverloadedException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/**
 * The heap that connections and requests may hold, all together. Memory is charged before it is
 * taken. As the budget fills, large requests are refused first and small ones last.
 */
public final class MemoryBudget {
  /** How full a charge may leave the budget. */
  public enum Priority {
    /** Large requests, and uploads that take their time. */
    LOW(0.88),
    /** Connections, and finished answers on their way out. */
    MEDIUM(0.95),
    /** Small requests. */
    HIGH(1);

    private final double share;

    Priority(double share) {
      this.share = share;
    }
  }

  private final long capacity;
  private final AtomicLong used = new AtomicLong();
  private final LongAdder refusals = new LongAdder();

  public MemoryBudget(long capacity) {
    this.capacity = capacity;
  }

  public void publish(MeterRegistry meters) {
    Gauge.builder("refcache.memory.budget.bytes", () -> capacity).register(meters);
    Gauge.builder("refcache.memory.used.bytes", used::get).register(meters);
    FunctionCounter.builder("refcache.memory.refusals", refusals, LongAdder::sum).register(meters);
  }

  /** Other requests have the memory. */
  public static final class Exhausted extends OverloadedException {
    private Exhausted() {
      super("This node's memory is taken by other requests. Nothing was changed; try again.");
    }
  }

  public static OverloadedException exhausted() {
    return new Exhausted();
  }

  /** Takes all of the bytes, or none. */
  public boolean tryCharge(long bytes, Priority priority) {
    long limit = limit(priority);
    if (used.getAndUpdate(now -> now + bytes > limit ? now : now + bytes) + bytes > limit) {
      refusals.increment();
      return false;
    }
    return true;
  }

  public void release(long bytes) {
    used.addAndGet(-bytes);
  }

  public boolean hasRoom(long bytes, Priority priority) {
    return used.get() + bytes <= limit(priority);
  }

  public long used() {
    return used.get();
  }

  /** A little less than a large request may take, so that it fits beside some connections. */
  long largestRequest() {
    return limit(Priority.LOW) - capacity / 50;
  }

  private long limit(Priority priority) {
    return (long) (capacity * priority.share);
  }
}
