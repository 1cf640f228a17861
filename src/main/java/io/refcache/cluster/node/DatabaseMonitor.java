package io.refcache.cluster.node;

import io.refcache.cluster.coherence.Membership;
import io.refcache.store.postgres.connection.Database;
import io.refcache.support.Timers;
import java.time.Duration;

/**
 * Tells a database that is down from one that only holds writes back, as when its synchronous
 * standby is away. Heartbeats fail on both, but the second still answers reads.
 */
public final class DatabaseMonitor implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(100);
  private static final Duration AFTER_PROBE = Duration.ofMillis(500);

  private final Database requests;
  private final Database control;
  private final Membership membership;
  private final Timers timers = new Timers("refcache-database-monitor");

  DatabaseMonitor(NodeDatabase storage, Membership membership) {
    this.requests = storage.requests();
    this.control = storage.control();
    this.membership = membership;
    timers.repeat(INTERVAL, INTERVAL, this::check);
  }

  /**
   * What is wrong with the database, for people; empty if it takes this node's reads and writes.
   */
  public String problem() {
    String problem = requests.problem();
    if (!problem.isEmpty() || !membership.isDatabaseDown()) {
      return problem;
    }
    return control.isDiskFull()
        ? control.problem()
        : "The database confirms no writes. If it answers queries, look for a synchronous standby that is away.";
  }

  /** A probe also ends a problem that no request would come to disprove. */
  private Duration check() {
    boolean healthy = problem().isEmpty();
    boolean down = !healthy && !requests.probe() && membership.isDatabaseDown();
    requests.setKnownDown(down ? membership::isDatabaseDown : null);
    return healthy ? INTERVAL : AFTER_PROBE;
  }

  @Override
  public void close() {
    timers.close();
  }
}
