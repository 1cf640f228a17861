package io.refcache.support.telemetry;

import com.google.common.collect.Comparators;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whether one request has needed the database or storage, and why. Caches say why they miss, and
 * the stores say when they are called: a miss that another cache makes up for is none.
 */
public final class MissTrail {
  private static final ThreadLocal<@Nullable MissTrail> CURRENT = new ThreadLocal<>();

  private MissCause cause = MissCause.UNCACHED;
  private boolean fetched;

  /** That of the request which this thread works for, or else one that nobody reads. */
  public static MissTrail current() {
    MissTrail trail = CURRENT.get();
    return trail != null ? trail : new MissTrail();
  }

  /** Runs {@code work} with this as the current trail. */
  public <T> T supply(Supplier<T> work) {
    MissTrail outer = CURRENT.get();
    CURRENT.set(this);
    try {
      return work.get();
    } finally {
      CURRENT.set(outer);
    }
  }

  public void run(Runnable work) {
    supply(
        () -> {
          work.run();
          return true;
        });
  }

  public synchronized void missed(MissCause why) {
    cause = Comparators.max(cause, why);
  }

  public synchronized void fetched() {
    fetched = true;
  }

  /** Takes over what a shared load has needed, once that has ended. */
  public void add(MissTrail shared) {
    MissCause why = shared.outcome();
    if (why != null) {
      missed(why);
      fetched();
    }
  }

  /** Null if memory has had everything. */
  public synchronized @Nullable MissCause outcome() {
    return fetched ? cause : null;
  }
}
