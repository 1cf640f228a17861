package io.refcache.support;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * Runs code that is written as if it could block on a thread that must not, by abandoning it where
 * it would. Only for code that has no effect but its result. Whatever waits for another process or
 * thread calls {@link #beforeBlocking} first.
 */
public final class NonBlocking {
  private static final ThreadLocal<Boolean> ATTEMPTING = ThreadLocal.withInitial(() -> false);

  private static final class Abandoned extends RuntimeException {
    Abandoned() {
      super(null, null, false, false);
    }
  }

  private NonBlocking() {}

  /** The result of {@code work}; empty if it would have blocked. */
  public static <T> Optional<T> attempt(Supplier<T> work) {
    ATTEMPTING.set(true);
    try {
      return Optional.of(work.get());
    } catch (Abandoned e) {
      return Optional.empty();
    } finally {
      ATTEMPTING.set(false);
    }
  }

  /** Abandons this thread's attempt, if it is making one. */
  public static void beforeBlocking() {
    if (ATTEMPTING.get()) {
      throw new Abandoned();
    }
  }
}
