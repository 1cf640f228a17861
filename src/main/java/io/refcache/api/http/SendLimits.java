package io.refcache.api.http;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the memory that clients can hold by taking their answers slowly, or not at all. */
final class SendLimits {
  /** A large answer is written in slices, so that a slow client holds a copy of one at most. */
  static final int SLICE_BYTES = 128 * 1024;

  /** One for the process, like the heap that it guards. */
  static final SendLimits OF_PROCESS =
      new SendLimits(Duration.ofSeconds(30), Runtime.getRuntime().maxMemory() / 8);

  private final Duration patience;
  private final long maxBytes;
  private final AtomicLong bytes = new AtomicLong();

  SendLimits(Duration patience, long maxBytes) {
    this.patience = patience;
    this.maxBytes = maxBytes;
  }

  /** How long a client may take over one slice or piece. */
  Duration patience() {
    return patience;
  }

  boolean isFull() {
    return bytes.get() >= maxBytes;
  }

  /** A body counts once, however many clients it goes to. */
  void hold(Answer.Encoded body) {
    boolean first = body.recipients().getAndIncrement() == 0;
    bytes.addAndGet(SLICE_BYTES + (first ? body.bytes().length() : 0L));
  }

  void release(Answer.Encoded body) {
    boolean last = body.recipients().decrementAndGet() == 0;
    bytes.addAndGet(-SLICE_BYTES - (last ? body.bytes().length() : 0L));
  }
}
