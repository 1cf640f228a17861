package io.refcache.tools.gc;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.catalog.Repository;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.iceberg.directories.Directories;
import io.refcache.iceberg.directories.DirectoryRule;
import io.refcache.iceberg.tables.DeletedFiles;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.tables.Namespaces;
import io.refcache.iceberg.tables.TableIds;
import io.refcache.iceberg.tables.TableUpdates;
import io.refcache.iceberg.tables.Tables;
import io.refcache.iceberg.warehouse.MetadataFiles;
import io.refcache.iceberg.warehouse.SignsOfLife;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.settings.CatalogSettings;
import io.refcache.settings.Settings;
import io.refcache.store.postgres.PostgresOwnerStore;
import io.refcache.store.postgres.Stores;
import io.refcache.store.postgres.Writers;
import io.refcache.store.postgres.maintenance.CondemnedFiles;
import io.refcache.store.postgres.refs.PostgresChangeLog;
import java.time.Clock;
import java.util.UUID;

/** A repository with its warehouses, for a command. */
public record OfflineCatalog(
    Stores stores,
    Repository repository,
    Warehouses warehouses,
    SignsOfLife signs,
    MetadataFiles files,
    MetadataStore metadata,
    Tables tables,
    TableIds ids,
    CatalogSettings settings) {
  public static OfflineCatalog of(Stores stores, Settings settings) {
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
    var rule =
        settings.access().rulesEnabled()
            ? new DirectoryRule(
                warehouses,
                owners,
                stores.refs(),
                new PostgresChangeLog(stores.database()),
                repository,
                defaultBranch)
            : null;
    var directories = new Directories(warehouses, owners, rule, results);
    var signs = new SignsOfLife(UUID.randomUUID(), new Writers(stores.database()), warehouses);
    int limit = settings.catalog().maxMetadataBytes();
    var files = new MetadataFiles(warehouses, signs, limit, results, null);
    var deleted =
        new DeletedFiles(new CondemnedFiles(stores.database()), stores.values(), warehouses, limit);
    var metadata = new MetadataStore(warehouses, files, directories, deleted);
    var ids = new TableIds(stores.values());
    return new OfflineCatalog(
        stores,
        repository,
        warehouses,
        signs,
        files,
        metadata,
        new Tables(
            new Namespaces(repository),
            metadata,
            directories,
            new TableUpdates(ids, warehouses, settings.catalog().maxMetadataBytes())),
        ids,
        settings.catalog());
  }
}
