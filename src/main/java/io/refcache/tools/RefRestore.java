package io.refcache.tools;

import io.refcache.catalog.Repository;
import io.refcache.catalog.writes.RestoredRef;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.store.postgres.Stores;
import io.refcache.store.postgres.refs.PostgresChangeLog;
import java.time.Clock;

/** Undoes the latest deletion or assignment of a ref, with no server. */
public final class RefRestore {
  private RefRestore() {}

  /** Unless {@code force} is given, refuses a ref that has changed since. */
  public static RestoredRef run(Stores stores, String name, boolean force) {
    return new Repository(
            stores.refs(),
            stores.objects(),
            stores.description().defaultBranch(),
            Clock.systemUTC(),
            1)
        .restoreRef(
            name,
            new PostgresChangeLog(stores.database()),
            force,
            exists -> {},
            new WriteContext("refcache refs restore", null, changes -> {}));
  }
}
