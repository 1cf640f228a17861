package io.refcache.cluster.cache.results;

import io.refcache.cluster.cache.shared.SharedCache;
import io.refcache.cluster.cache.shared.SharedTier;
import io.refcache.model.Hash;
import java.util.List;
import java.util.function.Supplier;

/** Commit-keyed results in the shared tier. */
public final class SharedResults<R extends Result> {
  private final SharedCache cache;
  private final ResultCodec<R> codec;

  public SharedResults(SharedTier tier, ResultCodec<R> codec) {
    this.cache = tier.cache("results", codec.format());
    this.codec = codec;
  }

  /** Another node's result, or else that of {@code loader}, which is then shared. */
  Computed<R> get(ResultKey key, Supplier<Computed<R>> loader) {
    // One content is computed from a few shared objects, which then serve its neighbours too.
    Hash name = key.kind().cost() == ResultKind.Cost.ONE_KEY ? null : key.portableName();
    if (name == null) {
      return loader.get();
    }
    SharedCache.Visit visit = cache.begin();
    R shared = visit.<R>findAll(List.of(name), (unused, bytes) -> codec.decode(bytes)).get(name);
    if (shared != null) {
      return new Computed.Complete<>(shared);
    }
    Computed<R> computed = loader.get();
    if (computed instanceof Computed.Complete<R> complete) {
      visit.offer(name, complete.result().heapBytes(), () -> codec.encode(complete.result()));
    }
    return computed;
  }
}
