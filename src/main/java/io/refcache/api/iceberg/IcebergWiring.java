package io.refcache.api.iceberg;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.RouteOrder;
import io.refcache.catalog.Repository;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.cluster.cache.shared.SharedTier;
import io.refcache.iceberg.directories.Directories;
import io.refcache.iceberg.tables.DeletedFiles;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.tables.Namespaces;
import io.refcache.iceberg.tables.TableIds;
import io.refcache.iceberg.tables.TableUpdates;
import io.refcache.iceberg.tables.Tables;
import io.refcache.iceberg.warehouse.MetadataFiles;
import io.refcache.iceberg.warehouse.SignsOfLife;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.settings.Reloader;
import io.refcache.settings.Settings;
import io.refcache.store.SharedValues;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Mounts the protocol. Its parts are built at the first request, so a node that gets none pays
 * nothing.
 */
@Singleton
final class IcebergWiring {
  void mount(@Observes NodeStarted started, Provider<IcebergHandler> handler) {
    started
        .router()
        .route()
        .order(RouteOrder.ICEBERG)
        .handler(
            routing -> {
              if (IcebergPath.covers(routing.request().path())) {
                handler.get().handle(routing);
              } else {
                routing.next();
              }
            });
  }

  void renewCredentials(
      @Observes NodeStarted started,
      Reloader reloader,
      Settings first,
      Provider<Warehouses> warehouses) {
    // Nothing is built until some credential changes.
    var changed = new AtomicBoolean();
    reloader.register(
        Reloader.Kind.STORAGE_CREDENTIALS,
        renewed -> {
          changed.compareAndSet(false, !renewed.catalog().equals(first.catalog()));
          return changed.get() && warehouses.get().renew(renewed.catalog());
        });
  }

  @Produces
  @Singleton
  Warehouses warehouses(Settings settings, MeterRegistry meters) {
    return new Warehouses(settings.catalog(), meters);
  }

  @Produces
  @Singleton
  MetadataStore store(
      Settings settings,
      Warehouses warehouses,
      Directories directories,
      SignsOfLife signs,
      DeletedFiles deleted,
      ResultCache<Result> results,
      Optional<SharedTier> tier) {
    return new MetadataStore(
        warehouses,
        new MetadataFiles(
            warehouses, signs, settings.catalog().maxMetadataBytes(), results, tier.orElse(null)),
        directories,
        deleted);
  }

  @Produces
  @Singleton
  Namespaces namespaces(Repository repository) {
    return new Namespaces(repository);
  }

  @Produces
  @Singleton
  TableIds ids(SharedValues values) {
    return new TableIds(values);
  }

  @Produces
  @Singleton
  Tables tables(
      Settings settings,
      Namespaces namespaces,
      MetadataStore store,
      Directories directories,
      TableIds ids,
      Warehouses warehouses) {
    return new Tables(
        namespaces,
        store,
        directories,
        new TableUpdates(ids, warehouses, settings.catalog().maxMetadataBytes()));
  }
}
