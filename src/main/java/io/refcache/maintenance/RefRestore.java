package io.refcache.maintenance;

import io.refcache.repository.Repository;
import io.refcache.repository.RestoredRef;
import io.refcache.repository.WriteContext;
import io.refcache.store.postgres.PostgresChangeLog;
import io.refcache.store.postgres.Stores;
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
