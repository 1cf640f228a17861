package io.refcache.server;

import io.refcache.api.http.NodeStarted;
import io.refcache.catalog.Repository;
import io.refcache.cluster.cache.CacheBudget;
import io.refcache.cluster.cache.RefCache;
import io.refcache.cluster.cache.shared.SharedTier;
import io.refcache.cluster.node.DatabaseMonitor;
import io.refcache.cluster.node.Node;
import io.refcache.cluster.node.Stores;
import io.refcache.cluster.peers.Cluster;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.model.RepositoryDescription;
import io.refcache.store.ChangeLog;
import io.refcache.store.ConfigStore;
import io.refcache.store.Horizon;
import io.refcache.store.ObjectStore;
import io.refcache.store.RefStore;
import io.refcache.store.Refusals;
import io.refcache.store.SharedValues;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.refs.PostgresChangeLog;
import io.refcache.store.postgres.refs.PostgresRefusals;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Makes beans of a node's parts. None is to be asked for before {@link NodeStarted}. */
@Singleton
final class NodeParts {
  @Produces final Stores stores;
  @Produces final Repository repository;
  @Produces final RepositoryDescription description;
  @Produces final RefStore refs;
  @Produces final ObjectStore objects;
  @Produces final SharedValues values;
  @Produces final ConfigStore configs;
  @Produces final Horizon horizon;
  @Produces final RefCache refCache;
  @Produces final CacheBudget cacheBudget;
  @Produces final Database database;
  @Produces final DatabaseMonitor monitor;
  @Produces final Cluster cluster;
  @Produces final Optional<RedisLink> redis;
  @Produces final Optional<SharedTier> sharedTier;
  @Produces final Refusals refusals;
  @Produces final ChangeLog changeLog;

  NodeParts(Node node) {
    stores = node.stores();
    repository = stores.repository();
    description = node.description();
    refs = node.refs();
    objects = node.objects();
    values = node.values();
    configs = node.configs();
    horizon = node.horizon();
    refCache = node.refCache();
    cacheBudget = node.cacheBudget();
    database = node.database();
    monitor = node.databaseMonitor();
    cluster = node.cluster();
    redis = Optional.ofNullable(node.redis());
    sharedTier = Optional.ofNullable(node.sharedTier());
    refusals = new PostgresRefusals(database);
    changeLog = new PostgresChangeLog(database);
  }
}
