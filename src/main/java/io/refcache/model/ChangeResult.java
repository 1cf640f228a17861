package io.refcache.model;

import java.util.List;

/** What became of a {@link Change}. Unless it is {@link Applied}, nothing was or will be stored. */
public sealed interface ChangeResult {
  /**
   * The change is durable.
   *
   * @param refs the new state of each ref that the change did not delete
   * @param othersWaiting another node waits for its turn on one of the refs
   */
  record Applied(List<Ref> refs, boolean othersWaiting) implements ChangeResult {}

  /** A ref was not in the expected state, or it was another node's turn. */
  record Overtaken() implements ChangeResult {}

  /** An adopted commit is not in the database. */
  record CommitMissing(Hash commit) implements ChangeResult {}

  /** An adopted commit lies behind the horizon: the files of its tables may have been deleted. */
  record CommitExpired(Hash commit) implements ChangeResult {}
}
