package io.refcache.support;

import io.refcache.model.OverloadedException;
import io.refcache.model.TooLargeException;
import io.refcache.support.MemoryBudget.Priority;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What one request holds of the {@link MemoryBudget}. It follows the request from thread to thread,
 * and code at any depth reaches it through {@link #current}. One thread uses it at a time.
 */
public final class MemoryAccount implements AutoCloseable {
  /** Releases what was charged since it was opened. */
  public interface Scope extends AutoCloseable {
    @Override
    void close();
  }

  /** For work that serves no request, such as a command's. */
  private static final MemoryAccount UNLIMITED = new MemoryAccount(null, () -> false);

  private static final ThreadLocal<MemoryAccount> CURRENT =
      ThreadLocal.withInitial(() -> UNLIMITED);
  private static final long SMALL_REQUEST_BYTES = 512 * 1024;
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
  private static final Duration WAIT_STEP = Duration.ofMillis(20);

  private final @Nullable MemoryBudget budget;
  private final BooleanSupplier abandoned;
  private Duration maxWait = Duration.ZERO;
  private long held;

  /** Once {@code abandoned} is true, the next charge stops the work. */
  public MemoryAccount(@Nullable MemoryBudget budget, BooleanSupplier abandoned) {
    this.budget = budget;
    this.abandoned = abandoned;
  }

  /** The account of the request that this thread works for. */
  public static MemoryAccount current() {
    return CURRENT.get();
  }

  /** Whether a failure came from an account, and so says nothing about another request's work. */
  public static boolean isRefusal(Throwable failure) {
    return failure instanceof OverloadedException
        || failure instanceof TooLargeException
        || failure instanceof CancellationException;
  }

  /** For a part of the same request that runs on another thread. */
  MemoryAccount sibling() {
    return new MemoryAccount(budget, abandoned);
  }

  /** Once the sibling's thread has ended. */
  void takeOver(MemoryAccount sibling) {
    held += sibling.held;
    sibling.held = 0;
  }

  /** Runs {@code work} with this as the current account. */
  public void run(Runnable work) {
    MemoryAccount outer = CURRENT.get();
    CURRENT.set(this);
    try {
      work.run();
    } finally {
      CURRENT.set(outer);
    }
  }

  /**
   * Call before taking the memory.
   *
   * @throws OverloadedException if other requests have it
   * @throws TooLargeException if this request could never have it
   * @throws CancellationException if nobody waits for the result
   */
  public void charge(long bytes) {
    charge(bytes, held + bytes <= SMALL_REQUEST_BYTES ? Priority.HIGH : Priority.LOW);
  }

  public void charge(long bytes, Priority priority) {
    requireFits(bytes);
    if (budget == null) {
      return;
    }
    requireWanted();
    for (Duration left = maxWait;
        left.toNanos() > 0 && !budget.hasRoom(bytes, priority);
        left = left.minus(WAIT_STEP)) {
      LockSupport.parkNanos(WAIT_STEP.toNanos());
      requireWanted();
    }
    if (bytes > 0 && !budget.tryCharge(bytes, priority)) {
      throw MemoryBudget.exhausted();
    }
    held += bytes;
  }

  /** Takes nothing, but throws {@link TooLargeException} as {@link #charge} would. */
  public void requireFits(long bytes) {
    if (held + bytes > most()) {
      throw new TooLargeException(most());
    }
  }

  /** All that one request can hold. */
  public long most() {
    // A command has no budget, but a refusal lets it name the file that no heap would hold.
    return budget == null ? HEAP_BYTES : budget.largestRequest();
  }

  public void releaseAllBut(long bytes) {
    release(held - bytes);
  }

  public void release(long bytes) {
    long released = Math.min(bytes, held);
    if (budget != null && released > 0) {
      held -= released;
      budget.release(released);
    }
  }

  public Scope scope() {
    long before = held;
    return () -> releaseAllBut(before);
  }

  /** For a response that has begun, and can no longer be refused: later charges wait for room. */
  public void waitForRoom(Duration longest) {
    maxWait = longest;
  }

  /** Stops work whose client has left. */
  public void requireWanted() {
    if (abandoned.getAsBoolean()) {
      throw new CancellationException("The client has left");
    }
  }

  /** Releases everything. */
  @Override
  public void close() {
    release(held);
  }
}
