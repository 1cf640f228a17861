package io.refcache.store;

import io.refcache.model.Commit;

/** Tells which commits lie so far back that the files of their tables are no longer kept. */
@FunctionalInterface
public interface Horizon {
  /** May block, but only for a commit that is as old as some expired one. */
  boolean isExpired(Commit commit);
}
