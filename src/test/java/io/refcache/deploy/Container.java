package io.refcache.deploy;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.TestClient;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;

/** A node that runs from the image, at a loopback address of its own. */
record Container(Command command, String address, int port, int managementPort)
    implements AutoCloseable {

  static Container start(Sandbox sandbox, String address, int port, int managementPort) {
    sandbox.variable("QUARKUS_HTTP_HOST", address).variable("QUARKUS_MANAGEMENT_HOST", address);
    return new Container(sandbox.start(List.of()), address, port, managementPort);
  }

  /** Starts a pod of the release's Deployment. {@code secrets} holds keys and values by name. */
  static Container ofPod(
      Release release, Map<String, Map<String, String>> secrets, StubDns dns, String address) {
    JsonNode ports = release.serverContainer().get("ports");
    return start(
        prepare(Sandbox.ofImage(dns), release, release.serverPod(), secrets),
        address,
        ports.at("/0/containerPort").asInt(),
        ports.at("/1/containerPort").asInt());
  }

  /** Does the kubelet's part: sets the pod's variables and mounts its volumes. */
  static Sandbox prepare(
      Sandbox sandbox, Release release, JsonNode pod, Map<String, Map<String, String>> secrets) {
    return new PodSetup(
            pod,
            (kind, name) -> kind.equals("secret") ? secrets.get(name) : configMap(release, name))
        .prepare(sandbox);
  }

  private static Map<String, String> configMap(Release release, String name) {
    return release.all("ConfigMap").stream()
        .filter(each -> each.at("/metadata/name").asText().equals(name))
        .flatMap(each -> each.get("data").propertyStream())
        .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().asText()));
  }

  TestClient api() {
    return new TestClient("http://%s:%d/api/v2".formatted(address, port));
  }

  TestClient management() {
    return new TestClient("http://%s:%d".formatted(address, managementPort));
  }

  List<String> metrics() {
    return management()
        .withHeader("Accept", "text/plain")
        .get("/q/metrics")
        .ok()
        .body()
        .lines()
        .toList();
  }

  void awaitCachingWithPeers(int peers) {
    eventually(() -> assertCachingWithPeers(metrics(), peers));
  }

  /** The node with these metrics caches, and reaches that many others. */
  static void assertCachingWithPeers(List<String> metrics, int peers) {
    assertThat(metrics.stream().filter(line -> line.matches("refcache_(caching|peers)\\b.*")))
        .containsExactlyInAnyOrder(
            "refcache_caching 1.0",
            "refcache_peers{state=\"reachable\",} " + (double) peers,
            "refcache_peers{state=\"unreachable\",} 0.0");
  }

  /** Repeats {@code assertion} until it holds. A failure shows the node's log. */
  void eventually(ThrowingRunnable assertion) {
    try {
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(200))
          .ignoreException(UncheckedIOException.class)
          .failFast(() -> !command.process().isAlive())
          .untilAsserted(assertion);
    } catch (RuntimeException e) {
      throw new AssertionError("The node at " + address + " logged:\n" + command.output(), e);
    }
  }

  /** Sends SIGTERM to the JVM, which bubblewrap would not pass on. */
  void terminate() {
    command.process().children().forEach(ProcessHandle::destroy);
  }

  @Override
  public void close() {
    command.close();
  }
}
