package io.refcache.iceberg;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.access.policy.Policies;
import io.refcache.catalog.Repository;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.cluster.cache.shared.SharedTier;
import io.refcache.cluster.node.Stores;
import io.refcache.iceberg.directories.Directories;
import io.refcache.iceberg.directories.DirectoryRule;
import io.refcache.iceberg.directories.Ties;
import io.refcache.iceberg.manifests.ManifestCache;
import io.refcache.iceberg.tables.ClientPointers;
import io.refcache.iceberg.tables.DeletedFiles;
import io.refcache.iceberg.tables.GuardedPointers;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.tables.Namespaces;
import io.refcache.iceberg.tables.SelfTrimming;
import io.refcache.iceberg.tables.Successions;
import io.refcache.iceberg.tables.TableIds;
import io.refcache.iceberg.tables.TableUpdates;
import io.refcache.iceberg.tables.Tables;
import io.refcache.iceberg.warehouse.MetadataFiles;
import io.refcache.iceberg.warehouse.SignsOfLife;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.settings.AccessSettings;
import io.refcache.settings.CatalogSettings;
import io.refcache.settings.Settings;
import io.refcache.store.postgres.PostgresOwnerStore;
import io.refcache.store.postgres.Writers;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.maintenance.CondemnedFiles;
import io.refcache.store.postgres.refs.PostgresChangeLog;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A repository with its warehouses: the parts of the Iceberg catalog, for a node or a command. */
public record IcebergCatalog(
    Stores stores,
    CatalogSettings settings,
    Warehouses warehouses,
    Ties ties,
    SignsOfLife signs,
    @Nullable DirectoryRule rule,
    Directories directories,
    MetadataFiles files,
    ManifestCache manifests,
    DeletedFiles deleted,
    MetadataStore metadata,
    Namespaces namespaces,
    TableIds ids,
    Tables tables) {

  /** For a command, which reads each file once. */
  public static IcebergCatalog offline(Stores stores, Settings settings) {
    return offline(stores, settings, settings.catalog());
  }

  /** As {@link #offline}, for a command that only looks at files or makes them smaller. */
  public static IcebergCatalog forUpkeep(Stores stores, Settings settings) {
    return offline(stores, settings, settings.catalog().withoutLimit());
  }

  private static IcebergCatalog offline(Stores stores, Settings all, CatalogSettings settings) {
    var meters = new SimpleMeterRegistry();
    var policies = new Policies(stores.access(), stores.description().defaultBranch());
    return of(
        stores,
        all.access(),
        settings,
        policies,
        UUID.randomUUID(),
        new ResultCache<>(0, meters),
        null,
        meters);
  }

  public static IcebergCatalog of(
      Stores stores,
      AccessSettings access,
      CatalogSettings settings,
      Policies policies,
      UUID node,
      ResultCache<Result> results,
      @Nullable SharedTier tier,
      MeterRegistry meters) {
    Database database = stores.database();
    int limit = settings.maxMetadataBytes();
    var warehouses = new Warehouses(settings, meters);
    var signs = new SignsOfLife(node, new Writers(database), warehouses);
    var ties = new Ties(policies, warehouses, access.signIn() && access.limitsCallers());
    var owners = new PostgresOwnerStore(database);
    var rule =
        access.limitsCallers()
            ? new DirectoryRule(
                warehouses,
                owners,
                stores.refs(),
                new PostgresChangeLog(database),
                stores.repository(),
                stores.description().defaultBranch())
            : null;
    var directories = new Directories(warehouses, ties, owners, rule, results);
    var files = new MetadataFiles(warehouses, signs, limit, results, tier);
    var deleted =
        new DeletedFiles(new CondemnedFiles(database), stores.values(), warehouses, limit);
    var metadata = new MetadataStore(warehouses, files, directories, deleted);
    var namespaces = new Namespaces(stores.repository());
    var ids = new TableIds(stores.values());
    var tables =
        new Tables(
            namespaces,
            metadata,
            directories,
            new TableUpdates(ids, warehouses, limit),
            new SelfTrimming(settings),
            new Successions(stores.values()));
    return new IcebergCatalog(
        stores,
        settings,
        warehouses,
        ties,
        signs,
        rule,
        directories,
        files,
        new ManifestCache(results),
        deleted,
        metadata,
        namespaces,
        ids,
        tables);
  }

  public Repository repository() {
    return stores.repository();
  }

  public ClientPointers clientPointers() {
    return new ClientPointers(warehouses, metadata, deleted);
  }

  public GuardedPointers guardedPointers() {
    return new GuardedPointers(warehouses, metadata, directories);
  }
}
