package io.refcache.cluster.node;

import io.refcache.catalog.Repository;
import io.refcache.model.RepositoryDescription;
import io.refcache.store.AccessStore;
import io.refcache.store.ConfigStore;
import io.refcache.store.ObjectStore;
import io.refcache.store.RefStore;
import io.refcache.store.SharedValues;
import io.refcache.store.postgres.connection.Database;

/**
 * One repository and its stores, as a node or a command has them.
 *
 * @param flushCaches empties the caches of every node
 */
public record Stores(
    Database database,
    RefStore refs,
    ObjectStore objects,
    SharedValues values,
    AccessStore access,
    ConfigStore configs,
    RepositoryDescription description,
    Repository repository,
    Runnable flushCaches) {}
