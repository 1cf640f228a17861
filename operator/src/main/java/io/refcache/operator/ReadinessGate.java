package io.refcache.operator;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * Paces an upgrade. The Deployment removes an old pod only when a new one is ready, and a pod is
 * ready only when its gate is open. So without the operator, an upgrade waits. A gate never closes
 * again: a node that has stopped caching still answers correctly.
 */
final class ReadinessGate {
  static final String TYPE = "refcache.io/admitted";

  /** An annotation, for a change after which old and new pods cannot reach each other. */
  static final String SKIP = "refcache.io/skip-caching-check";

  private ReadinessGate() {}

  static boolean isClosed(Node node) {
    return !node.isLeaving()
        && !node.has(TYPE)
        && node.pod().getSpec().getReadinessGates().stream()
            .anyMatch(gate -> gate.getConditionType().equals(TYPE));
  }

  static void openWhereDue(KubernetesClient client, Refcache cluster, List<Node> nodes) {
    for (Node node : nodes) {
      if (isClosed(node)) {
        reasonToOpen(node, cluster, nodes).ifPresent(reason -> open(client, node.pod(), reason));
      }
    }
  }

  private static Optional<String> reasonToOpen(Node node, Refcache cluster, List<Node> nodes) {
    if (node.health().caching()
        && nodes.stream().filter(Node::isReady).noneMatch(node::cannotReach)) {
      return Optional.of("Caching");
    } else if (node.health().cacheIsOff() && node.health().databaseProblem().isEmpty()) {
      return Optional.of("CacheOff");
    } else if (node.answersItsProbe()
        && nodes.stream().noneMatch(other -> couldReplace(node, other))) {
      return Optional.of("ReplacesNothing");
    }
    return Optional.of("CheckSkipped").filter(unused -> "true".equals(cluster.annotation(SKIP)));
  }

  /** Whether or not the other is ready just now: it may only be restarting. */
  private static boolean couldReplace(Node node, Node other) {
    return !other.isLeaving() && !isClosed(other) && !other.revision().equals(node.revision());
  }

  private static void open(KubernetesClient client, Pod pod, String reason) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    patch
        .withArray("/status/conditions")
        .addObject()
        .put("type", TYPE)
        .put("status", "True")
        .put("reason", reason)
        .put("lastTransitionTime", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    client
        .pods()
        .resource(pod)
        .subresource("status")
        .patch(PatchContext.of(PatchType.STRATEGIC_MERGE), patch.toString());
  }
}
