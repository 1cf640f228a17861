package io.refcache.api.iceberg;

import io.quarkus.runtime.ShutdownEvent;
import io.refcache.api.http.NodeStarted;
import io.refcache.catalog.Repository;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.iceberg.directories.BranchDirectories;
import io.refcache.iceberg.directories.Directories;
import io.refcache.iceberg.directories.DirectoryRule;
import io.refcache.iceberg.tables.GuardedPointers;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.model.RepositoryDescription;
import io.refcache.settings.Settings;
import io.refcache.store.ChangeLog;
import io.refcache.store.OwnerStore;
import io.refcache.store.RefStore;
import io.refcache.store.SharedValues;
import io.refcache.support.Timers;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.jboss.logging.Logger;

/** A node's part in holding files to the access rules. */
@Singleton
final class DirectoryWiring {
  private static final Logger LOG = Logger.getLogger(DirectoryWiring.class);

  /** So that a request finds little of the log left to go through. */
  private static final Duration SCAN_INTERVAL = Duration.ofMinutes(5);

  private final Timers timers = new Timers("refcache-directories");

  void scan(
      @Observes NodeStarted started,
      Settings settings,
      Provider<Warehouses> warehouses,
      Provider<DirectoryRule> rule) {
    if (settings.access().rulesEnabled() && !settings.catalog().warehouses().isEmpty()) {
      timers.schedule(Duration.ZERO, () -> warehouses.get().all().forEach(this::warnIfUnsigned));
      timers.repeat(SCAN_INTERVAL, () -> rule.get().learnOwners());
    }
  }

  private void warnIfUnsigned(Warehouse warehouse) {
    var s3 = warehouse.s3();
    if (s3 != null && s3.signs(false) && !s3.signs(true)) {
      LOG.warnf(
          "The warehouse '%s' signs no requests, since access rules are on. Set client-iam.assume-role, or request-signing-enabled=false if clients have keys of their own.",
          warehouse.name());
    }
  }

  void stop(@Observes(notifyObserver = Reception.IF_EXISTS) ShutdownEvent event) {
    timers.close();
  }

  @Produces
  @Singleton
  DirectoryRule rule(
      OwnerStore owners,
      RefStore refs,
      ChangeLog log,
      Repository repository,
      RepositoryDescription description,
      Warehouses warehouses) {
    return new DirectoryRule(
        warehouses, owners, refs, log, repository, description.defaultBranch());
  }

  @Produces
  @Singleton
  Directories directories(
      Settings settings,
      OwnerStore owners,
      DirectoryRule rule,
      Warehouses warehouses,
      ResultCache<Result> results) {
    return new Directories(
        warehouses, owners, settings.access().rulesEnabled() ? rule : null, results);
  }

  @Produces
  @Singleton
  BranchDirectories branchDirectories(
      Settings settings,
      SharedValues values,
      Repository repository,
      RepositoryDescription description) {
    return new BranchDirectories(
        values,
        repository,
        description.defaultBranch(),
        settings.access().rulesEnabled()
            && settings.catalog().warehouses().stream()
                .anyMatch(each -> each.flag("client-iam.enabled", false)));
  }

  @Produces
  @Singleton
  GuardedPointers pointers(Warehouses warehouses, MetadataStore store, Directories directories) {
    return new GuardedPointers(warehouses, store, directories);
  }
}
