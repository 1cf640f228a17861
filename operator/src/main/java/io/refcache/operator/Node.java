package io.refcache.operator;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodIP;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A pod of a cluster, and what it says of itself. */
record Node(Pod pod, Health health) {
  private static final String CONTAINER = "refcache";
  private static final Pattern ADDRESS =
      Pattern.compile("\\[([\\p{XDigit}:.]+)[^\\]]*]:\\d|([\\d.]+):\\d");

  /**
   * The data of a node's readiness check. Fields that a release lacks are empty.
   *
   * @param silence why there is no answer; empty if there is one
   */
  record Health(
      String silence,
      boolean up,
      boolean caching,
      String reason,
      String databaseProblem,
      String peers,
      String reloadRefused,
      String peerTokens) {
    static Health silent(String why) {
      return new Health(why, false, false, "", "", "", "", "");
    }

    static Health parse(JsonNode answer) {
      JsonNode data =
          answer
              .path("checks")
              .valueStream()
              .filter(check -> check.path("name").asText().equals("cache"))
              .findAny()
              .orElseThrow()
              .path("data");
      return new Health(
          "",
          answer.path("status").asText().equals("UP"),
          data.path("caching").asBoolean(),
          data.path("reason").asText(),
          data.path("databaseProblem").asText(),
          data.path("peers").asText().replace("no problem", ""),
          data.path("reloadRefused").asText(),
          data.path("peerTokens").asText());
    }

    /** Java and Kubernetes spell one IPv6 address in different ways. */
    boolean hasTroubleWith(String address) {
      return ADDRESS
          .matcher(peers)
          .results()
          .map(found -> found.group(1) != null ? found.group(1) : found.group(2))
          .filter(InetAddresses::isInetAddress)
          .map(InetAddresses::forString)
          .anyMatch(InetAddresses.forString(address)::equals);
    }

    /** A node that is stopping gives the same reason, but is not up. */
    boolean cacheIsOff() {
      return up && reason.startsWith("the ref cache is off");
    }
  }

  /** By its name, since a service mesh may add others before it. */
  static Container container(PodSpec pod) {
    return pod.getContainers().stream()
        .filter(each -> each.getName().equals(CONTAINER))
        .findAny()
        .orElse(pod.getContainers().get(0));
  }

  String name() {
    return pod.getMetadata().getName();
  }

  boolean isLeaving() {
    return pod.isMarkedForDeletion();
  }

  boolean isReady() {
    return !isLeaving() && has("Ready");
  }

  boolean hasFailed() {
    return !isLeaving()
        && pod.getStatus().getContainerStatuses().stream()
            .anyMatch(each -> lastWords(each).isPresent());
  }

  boolean answersItsProbe() {
    return pod.getStatus().getContainerStatuses().stream()
        .anyMatch(each -> each.getName().equals(CONTAINER) && Boolean.TRUE.equals(each.getReady()));
  }

  /** Its writes would then stall, although it may cache. */
  boolean cannotReach(Node peer) {
    PodStatus status = peer.pod.getStatus();
    return Stream.concat(
            Stream.ofNullable(status.getPodIP()), status.getPodIPs().stream().map(PodIP::getIp))
        .anyMatch(health::hasTroubleWith);
  }

  boolean has(String condition) {
    return pod.getStatus().getConditions().stream()
        .anyMatch(each -> each.getType().equals(condition) && each.getStatus().equals("True"));
  }

  /** Equal for pods of one template. */
  String revision() {
    return pod.getMetadata().getLabels().getOrDefault("pod-template-hash", "");
  }

  String imageTag() {
    return container(pod.getSpec()).getImage().replaceFirst("@.*", "").replaceFirst(".*:", "");
  }

  /** For people: why it does not cache. */
  String trouble() {
    if (!health.silence().isEmpty()) {
      return name() + ": " + whyNotRunning().orElse(health.silence());
    }
    return name()
        + ": "
        + Stream.of(
                health.databaseProblem().isEmpty() ? health.reason() : health.databaseProblem(),
                health.peers())
            .filter(part -> !part.isEmpty())
            .collect(joining("; "));
  }

  /** A node that gives up at its start says why in its last lines, which Kubernetes keeps. */
  Optional<String> whyNotRunning() {
    for (ContainerStatus container : pod.getStatus().getContainerStatuses()) {
      var waiting = container.getState().getWaiting();
      Optional<String> lastWords = lastWords(container);
      if (container.getState().getRunning() == null && lastWords.isPresent()) {
        return lastWords;
      } else if (waiting != null && waiting.getMessage() != null) {
        return Optional.of(waiting.getReason() + ": " + waiting.getMessage());
      }
    }
    return pod.getStatus().getConditions().stream()
        .filter(each -> each.getType().equals("PodScheduled") && each.getMessage() != null)
        .map(PodCondition::getMessage)
        .findAny();
  }

  static Optional<String> lastWords(ContainerStatus container) {
    return Stream.of(container.getState(), container.getLastState())
        .filter(Objects::nonNull)
        .map(state -> state.getTerminated())
        .filter(Objects::nonNull)
        .findFirst()
        .map(
            end -> {
              // Java logs the options from its environment, which may hold secrets.
              String log =
                  Strings.nullToEmpty(end.getMessage())
                      .replaceAll("(?m)^(NOTE: )?Picked up .*", "")
                      .strip();
              return "ended with status %d (%s): %s"
                  .formatted(
                      end.getExitCode(),
                      end.getReason(),
                      log.substring(Math.max(0, log.length() - 400)));
            });
  }
}
