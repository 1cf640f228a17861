package io.refcache.cluster.coherence;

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

  /**
   * A release that is not {@code awaited}, since the member drew no ticket, may be sent a little
   * later.
   */
  void release(Member member, Release release, boolean awaited);

  CompletableFuture<UUID> probe(Member member);

  /** Where peers can reach this node, once that is known. */
  @Nullable String ownAddress();
}
