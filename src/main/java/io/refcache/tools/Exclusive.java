package io.refcache.tools;

import io.refcache.cluster.node.Stores;
import io.refcache.store.postgres.Epoch;
import io.refcache.tools.disk.TempFiles;
import java.util.function.BiFunction;

/** Runs work that no other import, cleanup or deleting gc may overlap. */
public final class Exclusive {
  private Exclusive() {}

  /** The temporary files last as long as the work. Refuses to wait for another's end. */
  public static <T> T run(Stores stores, BiFunction<Epoch, TempFiles, T> work) {
    try (var files = new TempFiles()) {
      return Epoch.tryRun(stores.database(), epoch -> work.apply(epoch, files))
          .orElseThrow(MaintenanceException::busy);
    }
  }
}
