package io.refcache.tools;

import io.refcache.catalog.writes.RestoredRef;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.cluster.node.Stores;
import io.refcache.store.postgres.refs.PostgresChangeLog;

/** Undoes the latest deletion or assignment of a ref, with no server. */
public final class RefRestore {
  private RefRestore() {}

  /** Unless {@code force} is given, refuses a ref that has changed since. */
  public static RestoredRef run(Stores stores, String name, boolean force) {
    return stores
        .repository()
        .restoreRef(
            name,
            new PostgresChangeLog(stores.database()),
            force,
            exists -> {},
            new WriteContext("refcache refs restore", null, changes -> {}));
  }
}
