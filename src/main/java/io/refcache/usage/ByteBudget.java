package io.refcache.usage;

import java.util.concurrent.atomic.AtomicLong;

/** A bound on the estimated bytes of a buffer that is emptied all at once. */
public final class ByteBudget {
  private final long maxBytes;
  private final AtomicLong asked = new AtomicLong();

  public ByteBudget(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Once this is false, it stays so until {@link #clear}. */
  public boolean take(int bytes) {
    return asked.addAndGet(bytes) <= maxBytes;
  }

  /** Tells whether anything was refused since the last time. */
  public boolean clear() {
    return asked.getAndSet(0) > maxBytes;
  }
}
