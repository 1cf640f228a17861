package io.refcache.gc;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.cache.results.Result;
import io.refcache.cache.results.ResultCache;
import io.refcache.repository.Repository;
import io.refcache.settings.CatalogSettings;
import io.refcache.settings.Settings;
import io.refcache.store.postgres.CondemnedFiles;
import io.refcache.store.postgres.PostgresChangeLog;
import io.refcache.store.postgres.PostgresOwnerStore;
import io.refcache.store.postgres.Stores;
import io.refcache.store.postgres.Writers;
import io.refcache.tables.DeletedFiles;
import io.refcache.tables.MetadataStore;
import io.refcache.tables.Namespaces;
import io.refcache.tables.TableIds;
import io.refcache.tables.TableUpdates;
import io.refcache.tables.Tables;
import io.refcache.warehouse.Directories;
import io.refcache.warehouse.DirectoryRule;
import io.refcache.warehouse.MetadataFiles;
import io.refcache.warehouse.SignsOfLife;
import io.refcache.warehouse.Warehouses;
import java.time.Clock;
import java.util.UUID;

/** A repository with its warehouses, for a command. */
public record Lake(
    Stores stores,
    Repository repository,
    Warehouses warehouses,
    SignsOfLife signs,
    MetadataFiles files,
    MetadataStore metadata,
    Tables tables,
    TableIds ids,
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
    return new Lake(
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
