package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;

/** A pod as it was when it was listed. Its methods that act reach the pod as it is now. */
record Pod(Cluster cluster, JsonNode json) {
  /** The namespace for what a restricted pod may not do. */
  static final String UNRESTRICTED = "refcache-test";

  String name() {
    return json.at("/metadata/name").asText();
  }

  String namespace() {
    return json.at("/metadata/namespace").asText();
  }

  String address() {
    return json.at("/status/podIP").asText();
  }

  String image() {
    return json.at("/spec/containers/0/image").asText();
  }

  int restarts() {
    return json.at("/status/containerStatuses/0/restartCount").asInt();
  }

  /** Whether a Service would send it requests. */
  boolean isReady() {
    return !json.get("metadata").has("deletionTimestamp")
        && json.at("/status/conditions")
            .valueStream()
            .anyMatch(
                each ->
                    each.get("type").asText().equals("Ready")
                        && each.get("status").asText().equals("True"));
  }

  Pod now() {
    return new Pod(
        cluster, cluster.get("/api/v1/namespaces/%s/pods/%s".formatted(namespace(), name())));
  }

  String log() {
    Command logs = cluster.start("kubectl", "logs", "--namespace=" + namespace(), name());
    logs.awaitExit();
    return logs.output();
  }

  Command exec(List<String> command) {
    return cluster.start(
        "kubectl",
        Stream.concat(
                Stream.of("exec", "--namespace=" + namespace(), name(), "--"), command.stream())
            .toArray(String[]::new));
  }

  /** From within the pod. It fails on a status of 400 or more. */
  Command curl(String... arguments) {
    return exec(
        Stream.concat(
                Stream.of(
                    "curl", "--silent", "--show-error", "--fail-with-body", "--max-time", "30"),
                Stream.of(arguments))
            .toList());
  }

  /** Calls a node's own management port, which a NetworkPolicy closes to other pods. */
  Command management(String path, String... options) {
    String scheme = json.at("/spec/containers/0/readinessProbe/httpGet/scheme").asText();
    return curl(
        Stream.concat(
                Stream.of("--insecure", scheme + "://localhost:9000" + path), Stream.of(options))
            .toArray(String[]::new));
  }

  List<String> metrics() {
    return management("/q/metrics", "--header", "Accept: text/plain").succeeds().lines().toList();
  }

  /** The sum of the series whose lines start so. */
  double metric(String start) {
    return metrics().stream()
        .filter(line -> line.startsWith(start))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  void assertCachingWithPeers(int peers) {
    assertThat(metrics().stream().filter(line -> line.matches("refcache_(caching|peers)\\b.*")))
        .as(name())
        .containsExactlyInAnyOrder(
            "refcache_caching 1.0",
            "refcache_peers{state=\"reachable\",} " + (double) peers,
            "refcache_peers{state=\"unreachable\",} 0.0");
  }

  /**
   * With {@code kill -9}, which only a pod outside its container can send. The kubelet restarts it.
   */
  void kill() {
    String container =
        now()
            .json
            .requiredAt("/status/containerStatuses/0/containerID")
            .asText()
            .replaceFirst(".*/", "");
    cluster.kubectl(
        "run",
        "kill-" + container.substring(0, 12),
        "--namespace=" + UNRESTRICTED,
        "--restart=Never",
        "--image=" + Cluster.standIn("shell"),
        "--overrides={\"spec\": {\"hostPID\": true, \"nodeName\": %s}}"
            .formatted(json.at("/spec/nodeName")),
        "--command",
        "--",
        "sh",
        "-c",
        "kill -KILL $(grep -ls \"$0\" /proc/[0-9]*/cgroup | sed 's/[^0-9]//g')",
        container);
    cluster.eventually(
        () ->
            assertThat(now().json.at("/status/containerStatuses").findValues("terminated"))
                .anyMatch(
                    end ->
                        end.get("containerID").asText().endsWith(container)
                            && end.get("exitCode").asInt() == 137));
  }

  @Override
  public String toString() {
    return name();
  }
}
