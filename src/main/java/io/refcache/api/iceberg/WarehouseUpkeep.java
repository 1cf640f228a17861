package io.refcache.api.iceberg;

import static java.util.Objects.requireNonNull;

import io.quarkus.runtime.ShutdownEvent;
import io.refcache.api.http.NodeStarted;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.warehouse.SignsOfLife;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.settings.Reloader;
import io.refcache.settings.Settings;
import io.refcache.support.Timers;
import io.refcache.support.telemetry.RateLimitedLog;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** What a node does for its warehouses outside of requests. */
@Singleton
final class WarehouseUpkeep {
  private static final RateLimitedLog LOG = new RateLimitedLog(WarehouseUpkeep.class);

  /** So that a request finds little of the log left to go through. */
  private static final Duration SCAN_INTERVAL = Duration.ofMinutes(5);

  /** Keeps the loading of a store's client out of the start. */
  private static final Duration FIRST_SIGN = Duration.ofSeconds(3);

  private static final Duration ABANDONED_INTERVAL = Duration.ofHours(1);
  private static final Duration RETRY = Duration.ofMinutes(10);

  private final Timers scans = new Timers("refcache-directories");
  private final Timers signs = new Timers("refcache-signs");
  private final Provider<IcebergCatalog> catalog;

  WarehouseUpkeep(Provider<IcebergCatalog> catalog) {
    this.catalog = catalog;
  }

  void start(@Observes NodeStarted started, Settings first, Reloader reloader) {
    // Nothing is built until some credential changes.
    var changed = new AtomicBoolean();
    reloader.register(
        Reloader.Kind.STORAGE_CREDENTIALS,
        renewed -> {
          changed.compareAndSet(false, !renewed.catalog().equals(first.catalog()));
          return changed.get() && catalog.get().warehouses().renew(renewed.catalog());
        });
    if (first.catalog().warehouses().isEmpty()) {
      return;
    }
    signs.repeat(FIRST_SIGN, RETRY, this::leaveSigns);
    scans.repeat(ABANDONED_INTERVAL, () -> catalog.get().directories().forgetAbandoned());
    if (first.access().limitsCallers()) {
      scans.schedule(
          Duration.ZERO, () -> catalog.get().warehouses().all().forEach(this::warnIfUnsigned));
      scans.repeat(SCAN_INTERVAL, () -> requireNonNull(catalog.get().rule()).learnOwners());
    }
  }

  void stop(@Observes(notifyObserver = Reception.IF_EXISTS) ShutdownEvent event) {
    scans.close();
    signs.close();
  }

  /** Returns the time until the next. */
  private Duration leaveSigns() {
    List<String> failed = catalog.get().signs().leave();
    if (failed.isEmpty()) {
      return SignsOfLife.INTERVAL;
    }
    LOG.warn(
        "signs",
        "This node could leave no sign of life in %s. The gc of a copy of this catalog may not see that the files are in use."
            .formatted(String.join(", ", failed)));
    return RETRY;
  }

  private void warnIfUnsigned(Warehouse warehouse) {
    var s3 = warehouse.s3();
    if (s3 != null && s3.signs(false) && !s3.signs(true)) {
      LOG.warn(
          "unsigned " + warehouse.name(),
          "The warehouse '%s' signs no requests, since grants or access rules are in force. Set client-iam.assume-role, or request-signing-enabled=false if clients have keys of their own."
              .formatted(warehouse.name()));
    }
  }
}
