package io.refcache.tools;

import io.refcache.cluster.node.Stores;
import io.refcache.model.Ref;
import io.refcache.model.RefType;
import io.refcache.model.RepositoryException;

/** Finds the branch that a command is to write to. */
public final class WritableBranch {
  private WritableBranch() {}

  public static Ref named(Stores stores, String name) {
    Ref ref = stores.refs().find(name).orElseThrow(() -> RepositoryException.refNotFound(name));
    if (ref.type() != RefType.BRANCH) {
      throw new MaintenanceException("'" + name + "' is a tag, and so read-only.");
    }
    return ref;
  }
}
