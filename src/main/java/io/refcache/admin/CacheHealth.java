package io.refcache.admin;

import static java.util.stream.Collectors.joining;

import io.refcache.api.http.NodeStarted;
import io.refcache.coherence.Membership;
import io.refcache.node.Node;
import io.refcache.node.NodeStarter;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jspecify.annotations.Nullable;

/**
 * Reports the cache, the peers and the database. It is down until the node has started, and then
 * stays up. A fault of the database or of DNS hits all nodes at once; taking them all out of
 * service would also stop the reads that they can still answer, and would turn a clear 503 into a
 * refused connection.
 */
@Readiness
@Singleton
final class CacheHealth implements HealthCheck {
  private final NodeStarter starter;
  private volatile @Nullable Node node;

  CacheHealth(NodeStarter starter) {
    this.starter = starter;
  }

  /** Last, so that the routes are there when the node is ready. */
  void started(@Observes @Priority(Integer.MAX_VALUE) NodeStarted event, Node started) {
    node = started;
  }

  @Override
  public HealthCheckResponse call() {
    String problem = starter.databaseProblem();
    var check =
        HealthCheckResponse.named("cache")
            .withData("database", problem.isEmpty() ? "up" : "down")
            .withData("databaseProblem", problem);
    Node node = this.node;
    if (node == null) {
      return check
          .down()
          .withData("caching", false)
          .withData("reason", "waiting for the database")
          .build();
    }
    Membership membership = node.cluster().membership();
    String reason = membership.status();
    String peers =
        node.cluster().health().problems().entrySet().stream()
            .map(peer -> peer.getKey() + ": " + peer.getValue())
            .collect(joining("; "));
    return check
        .up()
        .withData("caching", reason.isEmpty())
        .withData("reason", reason)
        .withData("peers", peers.isEmpty() ? "no problem" : peers)
        .build();
  }
}
