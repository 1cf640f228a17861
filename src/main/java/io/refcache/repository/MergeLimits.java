package io.refcache.repository;

import static io.refcache.repository.RepositoryException.badRequest;

import io.refcache.model.OverloadedException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds merges and transplants, whose size the size of their request does not tell. Keys alone are
 * no measure of memory: each commit of a transplant reads and makes index nodes of its own.
 */
public final class MergeLimits {
  private final int maxKeys;
  private final long maxBytes;
  private final AtomicLong heldByAll = new AtomicLong();

  /**
   * Sets the limits of one node.
   *
   * @param maxKeys that the source changed, summed over the commits of a transplant
   * @param maxBytes of the objects that all merges under way have read and made
   */
  public MergeLimits(int maxKeys, long maxBytes) {
    this.maxKeys = maxKeys;
    this.maxBytes = maxBytes;
  }

  /** With a quarter of the heap. */
  public static MergeLimits of(int maxKeys) {
    return new MergeLimits(maxKeys, Runtime.getRuntime().maxMemory() / 4);
  }

  /** What one attempt at a merge has used. Not thread-safe. */
  final class Account {
    private int keys;
    private long bytes;

    void addKey() {
      if (++keys > maxKeys) {
        throw tooLarge("changes more than " + maxKeys + " keys (refcache.limits.max-operations)");
      }
    }

    void addBytes(long count) {
      bytes += count;
      long ofAll = heldByAll.addAndGet(count);
      if (bytes > maxBytes) {
        throw tooLarge("needs more than " + (maxBytes >> 20) + " MiB of this node's memory");
      }
      if (ofAll > maxBytes) {
        throw new OverloadedException(
            "Too many large merges are in progress on this node. Nothing was changed; try again.");
      }
    }

    void release() {
      heldByAll.addAndGet(-bytes);
      bytes = 0;
    }
  }

  private static RepositoryException tooLarge(String reason) {
    return badRequest(
        "This merge or transplant "
            + reason
            + ". Take fewer commits of the source at a time, oldest first.");
  }
}
