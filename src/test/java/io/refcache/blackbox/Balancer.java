package io.refcache.blackbox;

import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Knows which nodes are ready, by polling them as a load balancer does. */
final class Balancer {
  private static final Duration INTERVAL = Duration.ofMillis(200);
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  /** How often each node's readiness has changed: an odd number while it is ready. */
  private final AtomicIntegerArray changes = new AtomicIntegerArray(Cluster.SIZE);

  /** Asks a node once, then waits for the next turn. One thread does this for each node. */
  void poll(int node, HttpLink management) {
    boolean ready = management.send("GET", "/q/health/ready", "", TIMEOUT).status() == 200;
    if (ready != isReady(node)) {
      changes.incrementAndGet(node);
    }
    Waiting.pause(INTERVAL);
  }

  boolean isReady(int node) {
    return changes(node) % 2 == 1;
  }

  /** Connections do not outlive a change of readiness, as they would not in a balancer's pool. */
  int changes(int node) {
    return changes.get(node);
  }

  /** The preferred node if it is ready, else the next that is. */
  OptionalInt choose(int preferred) {
    for (int i = 0; i < Cluster.SIZE; i++) {
      int node = (preferred + i) % Cluster.SIZE;
      if (isReady(node)) {
        return OptionalInt.of(node);
      }
    }
    return OptionalInt.empty();
  }
}
