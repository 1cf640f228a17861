package io.refcache.cache;

import io.refcache.model.StoredContent;
import io.refcache.model.StoredObject;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs code that is written as if it could block on a thread that must not, by abandoning it at the
 * first object that the cache lacks. Only for code that has no effect but its result, and whose
 * objects come through a {@link CachingObjectStore}.
 */
public final class FromMemory {
  /** Writing out a larger content belongs on a worker too. Other objects are only looked into. */
  private static final int LARGEST_CONTENT_BYTES = 64 * 1024;

  private static final ThreadLocal<Boolean> ATTEMPTING = ThreadLocal.withInitial(() -> false);

  private static final class Abandoned extends RuntimeException {
    Abandoned() {
      super(null, null, false, false);
    }
  }

  private FromMemory() {}

  /** The result of {@code work}, or null if it would have had to wait. */
  public static <T> @Nullable T attempt(Supplier<@Nullable T> work) {
    ATTEMPTING.set(true);
    try {
      return work.get();
    } catch (Abandoned e) {
      return null;
    } finally {
      ATTEMPTING.set(false);
    }
  }

  /**
   * Abandons this thread's attempt, if it is making one, unless the object is at hand and small.
   */
  static void require(@Nullable StoredObject object) {
    boolean large = object instanceof StoredContent && object.heapBytes() > LARGEST_CONTENT_BYTES;
    if ((object == null || large) && ATTEMPTING.get()) {
      throw new Abandoned();
    }
  }
}
