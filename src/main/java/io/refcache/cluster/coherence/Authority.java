package io.refcache.cluster.coherence;

import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.cluster.Joining;
import io.refcache.model.cluster.MemberTable;
import io.refcache.model.cluster.Renewal;
import io.refcache.model.cluster.WriteClaim;
import io.refcache.model.cluster.WriteOutcome;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * The database. Each call is atomic, and its future always completes. A call that failed may have
 * taken effect, or may take effect at any later time. A returned table is from after the call.
 */
public interface Authority {
  /** Must be sent at most once: a late copy would bring back a row that has missed holds. */
  CompletableFuture<MemberTable> join(Joining joining);

  CompletableFuture<MemberTable> renew(Renewal renewal);

  CompletableFuture<MemberTable> read();

  CompletableFuture<MemberTable> revoke(UUID member);

  /** Removes the row if its counter is still {@code counter}. */
  CompletableFuture<MemberTable> remove(UUID member, long counter);

  /** Removes all rows of the node. */
  CompletableFuture<MemberTable> leave(UUID node);

  /** Applies the change if the claim stands. The only call that may block its caller. */
  CompletableFuture<WriteOutcome> write(Change change, WriteClaim claim);

  /** Raises the writer's fence to {@code fence}, then gives the result if the change landed. */
  CompletableFuture<Optional<ChangeResult>> settle(Change change, WriteClaim claim, long fence);
}
