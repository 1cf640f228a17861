package io.refcache.cluster.cache;

import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/** What the ref cache offers besides {@code RefStore}. No method blocks. */
public interface RefCache {
  /** The present state of a name if the cache knows it, else null. Counts a hit, never a miss. */
  @Nullable RefLookup peek(String name);

  /**
   * For a read that shows one key and not the tip: a state of the branch, perhaps an earlier one,
   * in which that key is as it is now. Null if there is none, and {@link #peek} applies. Counts a
   * hit.
   */
  @Nullable RefLookup peekFor(String name, ContentKey key);

  /**
   * Null unless the name is held and the release may bring its new state. That state is current for
   * a read that began before this call. The future soon ends with it or with null, perhaps under a
   * lock: go on elsewhere.
   */
  @Nullable CompletableFuture<@Nullable RefLookup> awaitRelease(String name);

  /**
   * A token for the present state of all refs, or null if there is none (a hold, no lease, caching
   * off). No ref changes while the same token is returned, so a listing that is loaded after the
   * token was taken may be cached under it. Tokens compare by identity.
   */
  @Nullable Object refSetToken();

  /**
   * The last tip seen, if {@code refcache.refs.stale-if-error} allows its age. Only for a read
   * whose database query has failed, and whose answer is marked as stale.
   */
  Optional<Ref> lastKnown(String name);

  /**
   * Calls {@code listener} with each name that leaves the cache, inside the hold, and {@code
   * everything} when all do. Both must be quick and must not block.
   */
  void onDrop(Consumer<String> listener, Runnable everything);

  /** Calls {@code listener} when a ref has probably changed. A hint: calls may be lost. */
  void onRelease(Consumer<String> listener);
}
