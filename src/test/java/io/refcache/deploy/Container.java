package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.JsonClient;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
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
    JsonNode container = pod.requiredAt("/spec/containers/0");
    var variables = new HashMap<String, String>();
    for (JsonNode variable : container.path("env")) {
      variables.put(variable.get("name").asText(), value(variable, container, secrets, variables));
    }
    variables.forEach(sandbox::variable);
    for (JsonNode mount : container.path("volumeMounts")) {
      String path = mount.get("mountPath").asText();
      JsonNode volume = named(pod.at("/spec/volumes"), "/name", mount.get("name"));
      if (volume.has("emptyDir")) {
        sandbox.writable(path);
      } else if (volume.has("secret")) {
        secrets
            .get(volume.at("/secret/secretName").asText())
            .forEach((key, content) -> sandbox.file(path + "/" + key, content));
      } else {
        named(release.all("ConfigMap"), "/metadata/name", volume.at("/configMap/name"))
            .get("data")
            .forEachEntry((key, content) -> sandbox.file(path + "/" + key, content.asText()));
      }
    }
    return sandbox;
  }

  private static String value(
      JsonNode variable,
      JsonNode container,
      Map<String, Map<String, String>> secrets,
      Map<String, String> earlier) {
    JsonNode secret = variable.at("/valueFrom/secretKeyRef");
    JsonNode resource = variable.at("/valueFrom/resourceFieldRef/resource");
    if (!secret.isMissingNode()) {
      return secrets.get(secret.get("name").asText()).get(secret.get("key").asText());
    } else if (!resource.isMissingNode()) {
      String amount = container.at("/resources/" + resource.asText().replace('.', '/')).asText();
      assertThat(amount).matches("\\d+[MG]i");
      return ""
          + (Long.parseLong(amount.replaceAll("\\D", "")) << (amount.endsWith("Gi") ? 30 : 20));
    }
    return Pattern.compile("\\$\\((\\w+)\\)")
        .matcher(variable.get("value").asText())
        .replaceAll(reference -> earlier.get(reference.group(1)));
  }

  JsonClient api() {
    return new JsonClient("http://%s:%d/api/v2".formatted(address, port));
  }

  JsonClient management() {
    return new JsonClient("http://%s:%d".formatted(address, managementPort));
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

  private static JsonNode named(Iterable<JsonNode> candidates, String pointer, JsonNode name) {
    for (JsonNode candidate : candidates) {
      if (candidate.at(pointer).equals(name)) {
        return candidate;
      }
    }
    throw new AssertionError("Nothing is called " + name);
  }
}
