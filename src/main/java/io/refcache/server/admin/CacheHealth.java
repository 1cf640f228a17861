package io.refcache.server.admin;

import static java.util.stream.Collectors.joining;

import io.refcache.api.http.NodeStarted;
import io.refcache.cluster.coherence.Membership;
import io.refcache.cluster.node.NodeStarter;
import io.refcache.cluster.peers.Cluster;
import io.refcache.settings.Reloader;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.function.BooleanSupplier;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jspecify.annotations.Nullable;

/**
 * Reports the cache, the peers and the database. It is down until the node has started and is warm,
 * and then stays up. A fault of the database or of DNS hits all nodes at once; taking them all out
 * of service would also stop the reads that they can still answer, and would turn a clear 503 into
 * a refused connection.
 */
@Readiness
@Singleton
final class CacheHealth implements HealthCheck {
  private final Provider<NodeStarter> starter;
  private final Provider<Reloader> reloader;
  private volatile @Nullable Cluster cluster;
  private volatile BooleanSupplier warm = () -> false;

  CacheHealth(Provider<NodeStarter> starter, Provider<Reloader> reloader) {
    this.starter = starter;
    this.reloader = reloader;
  }

  /** Last, so that the routes are there when the node is ready. */
  void started(
      @Observes @Priority(Integer.MAX_VALUE) NodeStarted event,
      Cluster joined,
      WarmStart warmStart) {
    warmStart.start();
    warm = warmStart::isReady;
    cluster = joined;
  }

  @Override
  public HealthCheckResponse call() {
    String problem = starter.get().databaseProblem();
    var check =
        HealthCheckResponse.named("cache")
            .withData("database", problem.isEmpty() ? "up" : "down")
            .withData("databaseProblem", problem)
            .withData("reloadRefused", String.join(",", reloader.get().refused()));
    Cluster cluster = this.cluster;
    if (cluster == null) {
      return check
          .down()
          .withData("caching", false)
          .withData("reason", "waiting for the database")
          .build();
    }
    Membership membership = cluster.membership();
    String reason = membership.status();
    String peers =
        cluster.health().problems().entrySet().stream()
            .map(peer -> peer.getKey() + ": " + peer.getValue())
            .collect(joining("; "));
    return check
        .status(warm.getAsBoolean())
        .withData("caching", reason.isEmpty())
        .withData("reason", reason)
        .withData("peers", peers.isEmpty() ? "no problem" : peers)
        .withData("peerTokens", cluster.tokens().fingerprints())
        .build();
  }
}
