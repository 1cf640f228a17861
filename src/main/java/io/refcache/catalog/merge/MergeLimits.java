package io.refcache.catalog.merge;

import io.refcache.model.RepositoryException;
import io.refcache.model.TooLargeException;
import io.refcache.support.MemoryAccount;
import java.util.function.Supplier;

/**
 * Bounds one attempt at a merge or transplant, whose size the size of its request does not tell.
 */
final class MergeLimits {
  /** The heap for a key's difference, verdict and part of the answer. */
  private static final int BYTES_PER_KEY = 900;

  private final int maxKeys;
  private int keys;

  /** {@code maxKeys} that the source changed, summed over the commits of a transplant. */
  MergeLimits(int maxKeys) {
    this.maxKeys = maxKeys;
  }

  void addKey() {
    if (++keys > maxKeys) {
      throw tooLarge("changes more than " + maxKeys + " keys (refcache.limits.max-operations)");
    }
    MemoryAccount.current().charge(BYTES_PER_KEY);
  }

  /** Runs the attempt, and says how to split one that can never fit into memory. */
  <T> T apply(Supplier<T> attempt) {
    try {
      return attempt.get();
    } catch (TooLargeException e) {
      throw tooLarge("needs more than " + (e.limitBytes() >> 20) + " MiB of this node's memory");
    }
  }

  private static RepositoryException tooLarge(String reason) {
    return RepositoryException.badRequest(
        "This merge or transplant "
            + reason
            + ". Take fewer commits of the source at a time, oldest first.");
  }
}
