package io.refcache.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change of a ref, as the log has it.
 *
 * @param from null if the change created the ref
 * @param to null if it deleted the ref
 * @param adopted see {@link Change#adoptedCommits}
 */
public record RefMove(
    long version,
    String name,
    boolean wasBranch,
    @Nullable Hash from,
    @Nullable Hash to,
    List<Hash> adopted,
    Instant time) {
  /**
   * Whether the ref was deleted or assigned, and so may be restored. A commit or a merge adopts no
   * tip of its own.
   */
  public boolean isReset() {
    return from != null && !from.equals(to) && (to == null || to.isEmpty() || adopted.contains(to));
  }
}
