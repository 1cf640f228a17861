package io.refcache.gc;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.cache.results.Result;
import io.refcache.cache.results.ResultCache;
import io.refcache.repository.Repository;
import io.refcache.settings.CatalogSettings;
import io.refcache.settings.Settings;
import io.refcache.store.postgres.PostgresOwnerStore;
import io.refcache.store.postgres.Stores;
import io.refcache.tables.MetadataStore;
import io.refcache.tables.Namespaces;
import io.refcache.tables.Tables;
import io.refcache.warehouse.Directories;
import io.refcache.warehouse.DirectoryScan;
import io.refcache.warehouse.MetadataFiles;
import io.refcache.warehouse.Warehouses;
import java.time.Clock;

/** A repository with its warehouses, for a command. */
public record Lake(
    Stores stores,
    Repository repository,
    Warehouses warehouses,
    MetadataStore metadata,
    Tables tables,
    CatalogSettings settings) {
  public static Lake of(Stores stores, Settings settings) {
    var meters = new SimpleMeterRegistry();
    // A command reads each file once.
    var results = new ResultCache<Result>(0, meters);
    String defaultBranch = stores.description().defaultBranch();
    var repository =
        new Repository(
            stores.refs(),
            stores.objects(),
            defaultBranch,
            Clock.systemUTC(),
            settings.limits().maxQueuedRequests());
    var warehouses = new Warehouses(settings.catalog(), meters);
    var owners = new PostgresOwnerStore(stores.database());
    var scan =
        settings.access().rulesEnabled()
            ? new DirectoryScan(
                stores.refs(), repository, defaultBranch, warehouses, owners::addCandidates)
            : null;
    var directories = new Directories(warehouses, owners, scan, results);
    var metadata =
        new MetadataStore(
            warehouses,
            new MetadataFiles(warehouses, settings.catalog().maxMetadataBytes(), results, null),
            directories);
    return new Lake(
        stores,
        repository,
        warehouses,
        metadata,
        new Tables(new Namespaces(repository), metadata, directories),
        settings.catalog());
  }
}
