package io.refcache.coherence;

import io.refcache.model.cluster.Member;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Messages to peers, which may be lost, late or repeated. No call blocks, and every future
 * completes: with the member id of whoever answered, who may not be the one meant.
 */
public interface Transport {
  CompletableFuture<Acknowledgement> hold(Member member, Hold hold);

  void release(Member member, Release release);

  CompletableFuture<UUID> probe(Member member);

  /** Where peers can reach this node, once that is known. */
  @Nullable String ownAddress();
}
