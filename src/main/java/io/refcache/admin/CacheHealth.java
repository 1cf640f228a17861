package io.refcache.admin;

import static java.util.stream.Collectors.joining;

import io.refcache.coherence.Membership;
import io.refcache.node.Node;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/**
 * Reports the cache, the peers and the database, and is always up. A fault of the database or of
 * DNS hits all nodes at once; taking them all out of service would also stop the reads that they
 * can still answer, and would turn a clear 503 into a refused connection.
 */
@Readiness
@Singleton
final class CacheHealth implements HealthCheck {
  private final Node node;

  CacheHealth(Node node) {
    this.node = node;
  }

  @Override
  public HealthCheckResponse call() {
    Membership membership = node.cluster().membership();
    String reason = membership.status();
    String peers =
        node.cluster().health().problems().entrySet().stream()
            .map(problem -> problem.getKey() + ": " + problem.getValue())
            .collect(joining("; "));
    return HealthCheckResponse.named("cache")
        .up()
        .withData("caching", reason.isEmpty())
        .withData("reason", reason)
        .withData("peers", peers.isEmpty() ? "no problem" : peers)
        .withData("database", membership.isDatabaseDown() ? "down" : "up")
        .build();
  }
}
