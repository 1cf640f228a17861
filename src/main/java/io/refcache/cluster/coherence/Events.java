package io.refcache.cluster.coherence;

import io.refcache.model.EncodedObject;
import io.refcache.model.cluster.Member;
import io.refcache.model.cluster.MemberTable;
import java.util.List;

/** What the protocol tells its shell. Calls may come under a lock: they must not block or throw. */
public interface Events {
  /** A join or renewal was answered. Comes before the lease is extended. */
  default void heartbeatAnswered(MemberTable table) {}

  default void heartbeatFailed(Throwable cause, int failuresInARow) {}

  /** This node's row was revoked or removed. */
  default void leaseLost() {}

  /** The database may have lost commits: a counter went backwards, or the server is another. */
  default void databaseWentBack() {}

  /** This node revokes a member that did not acknowledge a hold, and writes wait for that. */
  default void revoking(Member member) {}

  /** A change has stored these. Comes before its tip is cached. */
  default void stored(List<EncodedObject> objects) {}

  /** A hold on a name ended, on this node. */
  default void released(String name) {}
}
