package io.refcache.operator;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Names the state of a cluster, and its cause.
 *
 * @param nodes without those that are leaving
 */
record Diagnosis(
    Deployment deployment, List<Node> nodes, List<String> missingSecrets, boolean specApplied) {
  /** No pod of an earlier template is left, or will be made. */
  static boolean isRolledOut(Deployment deployment) {
    DeploymentStatus status = deployment.getStatus();
    return status != null
        && deployment.getMetadata().getGeneration().equals(status.getObservedGeneration())
        && Stream.of(status.getUpdatedReplicas(), status.getReplicas())
            .allMatch(
                count -> deployment.getSpec().getReplicas().equals(requireNonNullElse(count, 0)));
  }

  List<Finding> findings() {
    return List.of(ready(), caching(), upToDate(), reloaded());
  }

  int readyNodes() {
    return matching(Node::isReady).size();
  }

  int cachingNodes() {
    return matching(node -> node.health().caching()).size();
  }

  /** Several during an upgrade. */
  String version() {
    return nodes.stream()
        .filter(Node::isReady)
        .map(Node::imageTag)
        .distinct()
        .sorted()
        .collect(joining(","));
  }

  /** A node without its database stays ready for Kubernetes, but can answer little. */
  private Finding ready() {
    String count = "%d of %d nodes are ready.".formatted(readyNodes(), wanted());
    if (readyNodes() >= wanted()) {
      return noDatabase("Ready", matching(Node::isReady))
          .orElse(Finding.good("Ready", "NodesReady", count));
    }
    List<Node> others = matching(node -> !node.isReady());
    return cause("Ready", others)
        .orElse(Finding.waiting("Ready", "Starting", count + " " + troubles(others)));
  }

  private Finding caching() {
    String count = "%d of %d nodes cache.".formatted(cachingNodes(), wanted());
    List<Node> others = matching(node -> !node.health().caching());
    List<Node> serving = others.stream().filter(Node::isReady).toList();
    if (cachingNodes() >= wanted() && serving.isEmpty()) {
      return Finding.good("Caching", "NodesCache", count);
    } else if (!others.isEmpty() && others.stream().allMatch(node -> node.health().cacheIsOff())) {
      return Finding.waiting("Caching", "CacheOff", "The spec turns the ref cache off.");
    }
    return cause("Caching", others)
        .orElse(Finding.waiting("Caching", "Starting", count + " " + troubles(others)));
  }

  private Finding upToDate() {
    if (!specApplied) {
      return Finding.waiting("UpToDate", "NotApplied", "The condition Applied says why.");
    } else if (isRolledOut(deployment)) {
      return Finding.good("UpToDate", "RolledOut", "Every pod has the current spec.");
    }
    DeploymentStatus status = requireNonNullElse(deployment.getStatus(), new DeploymentStatus());
    boolean observed =
        deployment.getMetadata().getGeneration().equals(status.getObservedGeneration());
    int updated = observed ? requireNonNullElse(status.getUpdatedReplicas(), 0) : 0;

    String message =
        "%d of %d pods have the current spec. %s %s"
            .formatted(
                updated,
                wanted(),
                String.join(" ", missingSecrets),
                troubles(matching(ReadinessGate::isClosed)));
    return observed
            && status.getConditions().stream()
                .anyMatch(each -> "ProgressDeadlineExceeded".equals(each.getReason()))
        ? Finding.problem("UpToDate", "UpgradeHalted", message)
        : Finding.waiting("UpToDate", "RollingOut", message);
  }

  private Finding reloaded() {
    List<Node> refusing = matching(node -> !node.health().reloadRefused().isEmpty());
    if (!missingSecrets.isEmpty()) {
      return Finding.problem("Reloaded", "MissingSecret", String.join(" ", missingSecrets));
    }
    return refusing.isEmpty()
        ? Finding.good(
            "Reloaded",
            "NothingRefused",
            "No node has refused a renewed secret, certificate or rule.")
        : Finding.problem(
            "Reloaded",
            "ReloadRefused",
            "The pods' logs say why. "
                + refusing.stream()
                    .map(node -> node.name() + " refused: " + node.health().reloadRefused())
                    .collect(joining("; ")));
  }

  /** The most basic first, since it brings the others about. */
  private Optional<Finding> cause(String type, List<Node> affected) {
    return Optional.of(missingSecrets)
        .filter(missing -> !missing.isEmpty())
        .map(missing -> Finding.problem(type, "MissingSecret", String.join(" ", missing)))
        .or(() -> noDatabase(type, affected))
        .or(
            () ->
                problem(
                    type,
                    "PodNotRunning",
                    affected,
                    node -> !node.health().silence().isEmpty() && node.whyNotRunning().isPresent()))
        .or(
            () ->
                problem(
                    type,
                    "NodeUnreachable",
                    affected,
                    node -> node.isReady() && !node.health().silence().isEmpty()))
        .or(
            () ->
                problem(
                    type,
                    "PeerUnreachable",
                    affected,
                    node ->
                        node.health().reason().startsWith("not reached by")
                            && nodes.stream().anyMatch(any -> !any.health().peers().isEmpty())))
        .or(
            () ->
                deployment.getStatus() == null
                    ? Optional.empty()
                    : deployment.getStatus().getConditions().stream()
                        .filter(each -> each.getType().equals("ReplicaFailure"))
                        .findAny()
                        .map(each -> Finding.problem(type, "PodRefused", each.getMessage())));
  }

  private static Optional<Finding> noDatabase(String type, List<Node> affected) {
    return problem(
        type, "NoDatabase", affected, node -> !node.health().databaseProblem().isEmpty());
  }

  private static Optional<Finding> problem(
      String type, String reason, List<Node> affected, Predicate<Node> test) {
    return Optional.of(affected.stream().filter(test).toList())
        .filter(found -> !found.isEmpty())
        .map(found -> Finding.problem(type, reason, troubles(found)));
  }

  private static String troubles(List<Node> affected) {
    return affected.stream()
        .filter(node -> !node.health().caching())
        .limit(3)
        .map(Node::trouble)
        .collect(joining(" | "));
  }

  private List<Node> matching(Predicate<Node> test) {
    return nodes.stream().filter(test).toList();
  }

  private int wanted() {
    return deployment.getSpec().getReplicas();
  }
}
