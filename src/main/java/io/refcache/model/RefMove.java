package io.refcache.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change of a ref, as the log has it.
 *
 * @param type the ref's before the change or, if that created it, after it
 * @param from null if the change created the ref
 * @param to null if it deleted the ref
 * @param adopted see {@link Change#adoptedCommits}
 * @param events one for each write that took part; none if an earlier release made the change
 */
public record RefMove(
    long version,
    String name,
    RefType type,
    @Nullable Hash from,
    @Nullable Hash to,
    List<Hash> adopted,
    Instant time,
    List<RefEvent> events) {
  /**
   * Whether the ref was deleted or assigned, and so may be restored. A commit or a merge adopts no
   * tip of its own.
   */
  public boolean isReset() {
    return from != null
        && (to == null || (!from.equals(to) && (to.isEmpty() || adopted.contains(to))));
  }

  /** The events or, without any, one that says what the tips tell. */
  public List<RefEvent> eventsOrGuess() {
    if (!events.isEmpty()) {
      return events;
    }
    RefEvent.Kind kind =
        from == null
            ? RefEvent.Kind.CREATE
            : to == null
                ? RefEvent.Kind.DELETE
                : isReset() || from.equals(to)
                    ? RefEvent.Kind.ASSIGN
                    : adopted.isEmpty() ? RefEvent.Kind.COMMIT : RefEvent.Kind.MERGE;
    return List.of(new RefEvent(kind, null, null, "", List.of(), from == null || to == null));
  }
}
