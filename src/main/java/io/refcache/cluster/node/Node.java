package io.refcache.cluster.node;

import com.github.benmanes.caffeine.cache.Ticker;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.catalog.Repository;
import io.refcache.cluster.cache.CacheBudget;
import io.refcache.cluster.cache.CacheMetrics;
import io.refcache.cluster.cache.CachingObjectStore;
import io.refcache.cluster.cache.CachingRefStore;
import io.refcache.cluster.cache.CachingSharedValues;
import io.refcache.cluster.cache.RefAudit;
import io.refcache.cluster.cache.RefCache;
import io.refcache.cluster.cache.RefCacheFactory;
import io.refcache.cluster.cache.shared.SharedObjectStore;
import io.refcache.cluster.cache.shared.SharedTier;
import io.refcache.cluster.peers.Cluster;
import io.refcache.cluster.peers.CoherentRefStore;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.cluster.redis.RedisServers;
import io.refcache.model.RepositoryDescription;
import io.refcache.model.cluster.MemberRole;
import io.refcache.settings.CacheSettings;
import io.refcache.settings.Limits;
import io.refcache.settings.Settings;
import io.refcache.store.ConfigStore;
import io.refcache.store.Horizon;
import io.refcache.store.ObjectStore;
import io.refcache.store.RefStore;
import io.refcache.store.SharedValues;
import io.refcache.store.postgres.Housekeeping;
import io.refcache.store.postgres.PostgresConfigStore;
import io.refcache.store.postgres.PostgresObjectStore;
import io.refcache.store.postgres.RepositoryRow;
import io.refcache.store.postgres.connection.ConnectionPool;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.maintenance.ExpiredCommits;
import io.refcache.store.postgres.refs.ContentionQueue;
import io.refcache.store.postgres.refs.PostgresAccessStore;
import io.refcache.store.postgres.refs.PostgresRefReader;
import io.refcache.store.postgres.refs.SharedValueRows;
import io.refcache.support.Timers;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One running member of a cluster: its stores, caches and background work. It opens no port. */
public final class Node implements AutoCloseable {
  /** What a node is started for. */
  public enum Role {
    /** Answers clients, and caches refs if the settings say so. */
    SERVER,
    /** Runs a command. It caches no refs, and no peer needs to reach it. */
    TOOL,
    /** As {@link #TOOL}, for a command that fills the repository. */
    IMPORTER,
    /** Runs a command that only reads. It is no member, and may use a standby. */
    READER
  }

  private static final Duration BALANCE_INTERVAL = Duration.ofSeconds(1);
  private static final Duration TRIM_INTERVAL = Duration.ofMinutes(1);

  private final NodeDatabase storage;
  private final RepositoryDescription description;
  private final Cluster cluster;
  private final DatabaseMonitor monitor;
  private final RefStore refs;
  private final ObjectStore objects;
  private final RefCache refCache;
  private final CacheBudget budget;
  private final SharedValues values;
  private final Stores stores;
  private final @Nullable RedisLink redis;
  private final @Nullable SharedTier sharedTier;
  private final Timers background = new Timers("refcache-background");

  /** Opens the database, migrates it if needed, and joins the cluster. Never waits for Redis. */
  public static Node start(
      Settings settings,
      ConnectionPool pool,
      MeterRegistry meters,
      Role role,
      @Nullable RedisServers redis) {
    NodeDatabase storage =
        NodeDatabase.open(pool, settings.database(), role == Role.IMPORTER, meters);
    try {
      return new Node(storage, settings, meters, role, redis);
    } catch (RuntimeException e) {
      storage.close();
      throw e;
    }
  }

  private Node(
      NodeDatabase storage,
      Settings settings,
      MeterRegistry meters,
      Role role,
      @Nullable RedisServers redisServers) {
    Database database = storage.requests();
    CacheSettings cache = settings.cache();
    this.storage = storage;
    var repository = new RepositoryRow(database);
    if (role != Role.READER) {
      repository.initialize(settings.database().defaultBranch());
    }
    if (role == Role.SERVER && redisServers != null) {
      repository.startCacheGenerationIfRestored();
    }
    this.description = repository.describe();

    this.budget = new CacheBudget(cache.capacityBytes());
    var tables =
        new RefCacheFactory(cache, budget, Ticker.systemTicker(), new CacheMetrics(meters, "refs"));
    this.cluster =
        new Cluster(
            settings.peers(),
            memberRole(role, cache),
            storage.control(),
            database,
            tables::newEntries,
            meters);
    var reader = new PostgresRefReader(database);
    var storedRefs =
        new CoherentRefStore(
            reader, cluster, new ContentionQueue(database, cluster.membership().node()));
    var storedObjects = new PostgresObjectStore(database);

    this.redis =
        redisServers == null
            ? null
            : new RedisLink(redisServers, description.id(), settings.redis().timeout(), meters);
    this.sharedTier =
        redis == null || !cache.enabled()
            ? null
            : new SharedTier(
                redis, cluster.events()::cacheGeneration, settings.redis().ttl(), meters);
    var sharedObjects =
        sharedTier == null ? null : new SharedObjectStore(storedObjects, sharedTier);

    var cachedObjects =
        new CachingObjectStore(
            sharedObjects == null ? storedObjects : sharedObjects, budget, meters);
    cluster.events().onFlush(budget::flush);
    if (cache.enabled()) {
      cluster.events().onStored(cachedObjects::remember);
    }
    var cachedRefs =
        new CachingRefStore(
            storedRefs, cluster.membership(), cluster.events(), tables, sharedObjects, meters);
    this.refs = cache.enabled() ? cachedRefs : storedRefs;
    this.objects = cache.enabled() ? cachedObjects : storedObjects;
    this.refCache = cachedRefs;
    var valueRows = new SharedValueRows(database);
    this.values =
        new CachingSharedValues(valueRows::find, storedRefs, cluster.membership(), tables);

    this.stores =
        new Stores(
            database,
            refs,
            objects,
            values,
            new PostgresAccessStore(database, values, storedRefs),
            configs(),
            description,
            newRepository(settings.limits(), role),
            cluster::flushAll);
    this.monitor = new DatabaseMonitor(storage, cluster.membership());
    if (role != Role.READER) {
      cluster.start();
    }
    if (role == Role.SERVER) {
      startBackgroundWork(
          cache, new RefAudit(cluster.membership(), reader, valueRows, meters), meters);
      background.repeat(
          BALANCE_INTERVAL, () -> tables.balance(cluster.membership().session().entries()));
      if (!cache.staleIfError().isZero()) {
        background.repeat(
            tables.confirmationInterval(),
            () -> {
              tables.confirmLastKnown(cluster.membership().session());
              tables.reloadLastKnown(reader::sample);
            });
      }
    }
  }

  private Repository newRepository(Limits limits, Role role) {
    int maxKeys = role == Role.SERVER ? limits.maxOperations() : Integer.MAX_VALUE;
    return new Repository(
        refs,
        objects,
        description.defaultBranch(),
        Clock.systemUTC(),
        limits.maxQueuedRequests(),
        maxKeys);
  }

  private static MemberRole memberRole(Role role, CacheSettings cache) {
    if (role != Role.SERVER) {
      return MemberRole.TOOL;
    }
    return cache.cachesRefs() ? MemberRole.CANDIDATE : MemberRole.SERVING;
  }

  private void startBackgroundWork(CacheSettings cache, RefAudit audit, MeterRegistry meters) {
    var housekeeping = new Housekeeping(database());
    var ratio = new BufferHitRatio(housekeeping, meters);
    background.schedule(Duration.ZERO, ratio::sample);
    background.repeat(BufferHitRatio.SAMPLE_INTERVAL, ratio::sample);
    background.repeat(TRIM_INTERVAL, housekeeping::trim);
    if (!cache.auditInterval().isZero()) {
      background.repeat(cache.auditInterval(), audit::run);
    }
    if (cache.cachesRefs()) {
      // The TTL bounds the harm of edits by hand for listings too, and a listing shows absences.
      Duration ttl = cache.refTtl();
      boolean shorter = !cache.negativeTtl().isZero() && cache.negativeTtl().compareTo(ttl) < 0;
      background.repeat(
          shorter ? cache.negativeTtl() : ttl,
          () -> cluster.membership().session().guard().renewRefSetToken());
    }
  }

  public RefStore refs() {
    return refs;
  }

  public ObjectStore objects() {
    return objects;
  }

  public SharedValues values() {
    return values;
  }

  public ConfigStore configs() {
    return new PostgresConfigStore(database());
  }

  public Horizon horizon() {
    var expired = new ExpiredCommits(database());
    return commit ->
        commit.ancestry().generation() <= cluster.events().horizon()
            && expired.contains(commit.id());
  }

  public CacheBudget cacheBudget() {
    return budget;
  }

  public RefCache refCache() {
    return refCache;
  }

  public RepositoryDescription description() {
    return description;
  }

  public Cluster cluster() {
    return cluster;
  }

  public Stores stores() {
    return stores;
  }

  /** Null without Redis. */
  public @Nullable RedisLink redis() {
    return redis;
  }

  /** Null without Redis, or with caching off. */
  public @Nullable SharedTier sharedTier() {
    return sharedTier;
  }

  /** Replaces all connections to the database, without a failed call. */
  public void reconnect() {
    storage.requests().reconnect();
    storage.control().reconnect();
  }

  public DatabaseMonitor databaseMonitor() {
    return monitor;
  }

  public Database database() {
    return storage.requests();
  }

  @Override
  public void close() {
    background.close();
    monitor.close();
    if (sharedTier != null) {
      sharedTier.close();
    }
    if (redis != null) {
      redis.close();
    }
    cluster.close();
    storage.close();
  }
}
