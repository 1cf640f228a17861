package io.refcache.api.iceberg;

import io.quarkus.runtime.ShutdownEvent;
import io.refcache.api.http.NodeStarted;
import io.refcache.cluster.peers.Cluster;
import io.refcache.iceberg.tables.ClientPointers;
import io.refcache.iceberg.tables.DeletedFiles;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.warehouse.SignsOfLife;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.settings.Settings;
import io.refcache.store.SharedValues;
import io.refcache.store.postgres.Writers;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.maintenance.CondemnedFiles;
import io.refcache.support.Timers;
import io.refcache.support.telemetry.RateLimitedLog;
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
