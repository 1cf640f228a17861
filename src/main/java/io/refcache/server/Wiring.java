package io.refcache.server;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.agroal.runtime.AgroalDataSourceUtil;
import io.quarkus.arc.Arc;
import io.quarkus.datasource.common.runtime.DataSourceUtil;
import io.refcache.api.http.NodeStarted;
import io.refcache.cluster.cache.RefCache;
import io.refcache.cluster.cache.shared.SharedTier;
import io.refcache.cluster.node.DataSourceConfig;
import io.refcache.cluster.node.DatabaseMonitor;
import io.refcache.cluster.node.Node;
import io.refcache.cluster.node.NodeStarter;
import io.refcache.cluster.peers.Cluster;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.cluster.redis.RedisServers;
import io.refcache.model.RepositoryDescription;
import io.refcache.settings.Reloader;
import io.refcache.settings.Settings;
import io.refcache.store.ChangeLog;
import io.refcache.store.ConfigStore;
import io.refcache.store.Horizon;
import io.refcache.store.ObjectStore;
import io.refcache.store.OwnerStore;
import io.refcache.store.RefStore;
import io.refcache.store.Refusals;
import io.refcache.store.SharedValues;
import io.refcache.store.postgres.PostgresOwnerStore;
import io.refcache.store.postgres.connection.ConnectionPool;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.refs.PostgresChangeLog;
import io.refcache.store.postgres.refs.PostgresRefusals;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Makes beans of the node and its parts. Singletons, so that no call goes through a proxy. */
@Singleton
final class Wiring {
  @Produces
  @Singleton
  Settings settings() {
    return ServerRun.settings();
  }

  @Produces
  @Singleton
  Reloader reloader(Settings settings, MeterRegistry meters) {
    return new Reloader(ServerRun.sources(), settings, meters);
  }

  @Produces
  @Singleton
  DataSourceConfig dataSource() {
    return ServerRun.takeDataSource();
  }

  static ConnectionPool pool(DataSourceConfig config) {
    String name = requireNonNullElse(config.name(), DataSourceUtil.DEFAULT_DATASOURCE_NAME);
    var pool =
        new ConnectionPool(
            AgroalDataSourceUtil.dataSourceInstance(name).get(), config.isReadOnly(), false);
    Arc.container().instance(DatabaseCredentials.class).get().tryThemOn(pool);
    return pool;
  }

  @Produces
  @Singleton
  NodeStarter starter(
      Settings settings,
      DataSourceConfig dataSource,
      MeterRegistry meters,
      Provider<RedisConfiguration> redis) {
    RedisServers servers =
        settings.redis().enabled() ? redis.get().servers(settings.redis()) : null;
    ConnectionPool pool = pool(dataSource);
    return new NodeStarter(() -> Node.start(settings, pool, meters, Node.Role.SERVER, servers));
  }

  /** Not to be asked for before {@link NodeStarted}. */
  @Produces
  @Singleton
  Node node(NodeStarter starter) {
    return starter.node().orElseThrow();
  }

  @Produces
  @Singleton
  RefStore refs(Node node) {
    return node.refs();
  }

  @Produces
  @Singleton
  ObjectStore objects(Node node) {
    return node.objects();
  }

  @Produces
  @Singleton
  SharedValues values(Node node) {
    return node.values();
  }

  @Produces
  @Singleton
  ConfigStore configs(Node node) {
    return node.configs();
  }

  @Produces
  @Singleton
  Horizon horizon(Node node) {
    return node.horizon();
  }

  @Produces
  @Singleton
  RefCache refCache(Node node) {
    return node.refCache();
  }

  @Produces
  @Singleton
  RepositoryDescription description(Node node) {
    return node.description();
  }

  @Produces
  @Singleton
  Database database(Node node) {
    return node.database();
  }

  @Produces
  @Singleton
  DatabaseMonitor databaseMonitor(Node node) {
    return node.databaseMonitor();
  }

  @Produces
  @Singleton
  Cluster cluster(Node node) {
    return node.cluster();
  }

  @Produces
  @Singleton
  Optional<RedisLink> redis(Node node) {
    return Optional.ofNullable(node.redis());
  }

  @Produces
  @Singleton
  Optional<SharedTier> sharedTier(Node node) {
    return Optional.ofNullable(node.sharedTier());
  }

  /** After a failed start there is no shutdown event. */
  void close(@Disposes NodeStarter starter) {
    starter.close();
  }

  void close(@Disposes Reloader reloader) {
    reloader.close();
  }

  void close(@Disposes DataSourceConfig dataSource) {
    dataSource.close();
  }

  @Produces
  @Singleton
  Refusals refusals(Database database) {
    return new PostgresRefusals(database);
  }

  @Produces
  @Singleton
  ChangeLog changeLog(Database database) {
    return new PostgresChangeLog(database);
  }

  @Produces
  @Singleton
  OwnerStore owners(Database database) {
    return new PostgresOwnerStore(database);
  }
}
