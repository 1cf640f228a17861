package io.refcache.api.iceberg;

import io.quarkus.runtime.ShutdownEvent;
import io.refcache.api.http.NodeStarted;
import io.refcache.peers.Cluster;
import io.refcache.settings.Settings;
import io.refcache.store.SharedValues;
import io.refcache.store.postgres.CondemnedFiles;
import io.refcache.store.postgres.Database;
import io.refcache.store.postgres.Writers;
import io.refcache.support.Timers;
import io.refcache.tables.ClientPointers;
import io.refcache.tables.DeletedFiles;
import io.refcache.tables.MetadataStore;
import io.refcache.telemetry.RateLimitedLog;
import io.refcache.warehouse.SignsOfLife;
import io.refcache.warehouse.Warehouses;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;

/** A node's part in keeping {@code gc} from files that are in use. */
@Singleton
final class GcWiring {
  private static final RateLimitedLog LOG = new RateLimitedLog(GcWiring.class);

  /** Keeps the loading of a store's client out of the start. */
  private static final Duration FIRST_SIGN = Duration.ofSeconds(3);

  private static final Duration RETRY = Duration.ofMinutes(10);

  private final Timers timers = new Timers("refcache-signs");

  void leaveSigns(@Observes NodeStarted started, Settings settings, Provider<SignsOfLife> signs) {
    if (!settings.catalog().warehouses().isEmpty()) {
      timers.repeat(
          FIRST_SIGN,
          RETRY,
          () -> {
            List<String> failed = signs.get().leave();
            if (failed.isEmpty()) {
              return SignsOfLife.INTERVAL;
            }
            LOG.warn(
                "signs",
                "This node could leave no sign of life in %s. The gc of a copy of this catalog may not see that the files are in use."
                    .formatted(String.join(", ", failed)));
            return RETRY;
          });
    }
  }

  void stop(@Observes(notifyObserver = Reception.IF_EXISTS) ShutdownEvent event) {
    timers.close();
  }

  @Produces
  @Singleton
  SignsOfLife signs(Cluster cluster, Database database, Warehouses warehouses) {
    return new SignsOfLife(cluster.membership().node(), new Writers(database), warehouses);
  }

  @Produces
  @Singleton
  DeletedFiles deleted(
      Database database, SharedValues values, Warehouses warehouses, Settings settings) {
    return new DeletedFiles(
        new CondemnedFiles(database), values, warehouses, settings.catalog().maxMetadataBytes());
  }

  @Produces
  @Singleton
  ClientPointers pointers(Warehouses warehouses, MetadataStore store, DeletedFiles deleted) {
    return new ClientPointers(warehouses, store, deleted);
  }
}
