package io.refcache.server;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.agroal.runtime.AgroalDataSourceUtil;
import io.quarkus.arc.Arc;
import io.quarkus.datasource.common.runtime.DataSourceUtil;
import io.refcache.api.http.NodeStarted;
import io.refcache.cluster.node.DataSourceConfig;
import io.refcache.cluster.node.Node;
import io.refcache.cluster.node.NodeStarter;
import io.refcache.cluster.redis.RedisServers;
import io.refcache.settings.Reloader;
import io.refcache.settings.Settings;
import io.refcache.store.postgres.connection.ConnectionPool;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;

/** Makes beans of the settings and the node. Singletons, so that no call goes through a proxy. */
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
}
