package io.refcache.catalog.writes;

import io.refcache.catalog.reads.Revision;
import io.refcache.model.Hash;
import io.refcache.model.RefType;
import io.refcache.model.RepositoryException;

/**
 * The branch that a commit, merge or transplant goes to.
 *
 * @param verb what is done, for messages
 */
public record TargetBranch(Revision revision, String verb) {
  /** A revert or a restore need not say which commit its client has seen. */
  public static final String UNDO = "revert or restore";

  public String name() {
    String name = revision.name();
    if (name == null) {
      throw notABranch();
    }
    return name;
  }

  /** The commit that the client started from, which is the tip or a first-parent ancestor of it. */
  public Hash expected(PendingRef draft) {
    if (draft.stored().type() != RefType.BRANCH) {
      throw notABranch();
    }
    if (revision.isPlainName() && verb.equals(UNDO)) {
      return draft.tip();
    }
    Hash expected = draft.resolver().walk(revision.requireStart("Expected hash"), revision);
    if (!draft.graph().isOnChain(expected, draft.tip())) {
      throw RepositoryException.commitNotIn(name(), expected);
    }
    return expected;
  }

  private RepositoryException notABranch() {
    return RepositoryException.badRequest("Reference to " + verb + " into must be a branch.");
  }
}
