package io.refcache.server.admin;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.model.MaintenanceRun;
import io.refcache.model.UnavailableException;
import io.refcache.store.postgres.Housekeeping;
import io.refcache.support.Timers;
import java.time.Duration;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Follows the result of {@code refcache maintain}, for the status page and the metrics. */
final class MaintenanceWatch implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(10);

  private final Housekeeping database;
  private final Timers timers = new Timers("refcache-maintenance");
  private volatile @Nullable MaintenanceRun last;
  private volatile boolean known;

  MaintenanceWatch(Housekeeping database, MeterRegistry meters) {
    this.database = database;
    publish("refcache.maintenance.last.run.seconds", MaintenanceRun::endedAt, meters);
    publish("refcache.maintenance.last.success.seconds", MaintenanceRun::succeededAt, meters);
    timers.schedule(Duration.ZERO, this::read);
    timers.repeat(INTERVAL, this::read);
  }

  private void publish(String name, ToLongFunction<MaintenanceRun> time, MeterRegistry meters) {
    Gauge.builder(
            name,
            () -> {
              MaintenanceRun run = last;
              return !known ? Double.NaN : run == null ? 0 : time.applyAsLong(run);
            })
        .register(meters);
  }

  /** Null if there was none, as far as this node has heard. */
  @Nullable MaintenanceRun last() {
    return last;
  }

  private void read() {
    try {
      last = database.lastMaintenance().orElse(null);
      known = true;
    } catch (UnavailableException e) {
      // The database's pool has logged the cause, and the next round tries again.
    }
  }

  @Override
  public void close() {
    timers.close();
  }
}
