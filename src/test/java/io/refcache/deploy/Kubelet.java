package io.refcache.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import io.refcache.release.LatestRelease;
import io.refcache.support.Timers;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;

/**
 * Plays the scheduler, the kubelet and the name server of a cluster. It starts each pod from its
 * own spec as a {@link Sandbox}, at a loopback address of its own. It knows the images {@code
 * refcache-operator}, {@code refcache:released} and, as this build, every other {@code refcache}.
 */
final class Kubelet implements AutoCloseable {
  private static final String ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount/";

  private final ApiServer server;
  private final TestClient api;
  private final StubDns dns = new StubDns();
  private final Map<String, RunningPod> pods = new ConcurrentHashMap<>();
  private final Map<String, ObjectNode> reported = new HashMap<>();
  private final Map<String, Map<String, String>> readThisRound = new HashMap<>();
  private final Queue<Throwable> faults = new ConcurrentLinkedQueue<>();
  private final Timers timers = new Timers("kubelet");
  private final TestClient tls;
  private int addresses = 1;

  /** Probes over TLS use {@code trust}. */
  Kubelet(ApiServer server, SSLContext trust) {
    this.server = server;
    this.api = server.client();
    this.tls = new TestClient("").withTls(trust);
    timers.repeat(
        Duration.ofMillis(250),
        () -> {
          try {
            sync();
          } catch (RuntimeException | AssertionError e) {
            faults.add(e);
          }
        });
  }

  /** By the label {@code app.kubernetes.io/name}, without the pods of jobs. */
  List<RunningPod> pods(String name) {
    assertThat(faults).as("faults of the test's kubelet").isEmpty();
    return pods.values().stream()
        .filter(
            pod ->
                pod.label("app.kubernetes.io/name").equals(name) && pod.label("job-name").isEmpty())
        .sorted(comparing(pod -> pod.name))
        .toList();
  }

  private void sync() {
    readThisRound.clear();
    Set<String> listed = new HashSet<>();
    for (JsonNode pod : api.get("/api/v1/pods").ok().json().get("items")) {
      String id = pod.at("/metadata/uid").asText();
      String path =
          "/api/v1/namespaces/%s/pods/%s"
              .formatted(pod.at("/metadata/namespace").asText(), pod.at("/metadata/name").asText());
      listed.add(id);
      if (!pod.get("spec").has("nodeName")) {
        api.post(
            path + "/binding",
            Map.of(
                "metadata",
                Map.of("name", pod.at("/metadata/name")),
                "target",
                Map.of("name", "machine")));
        continue;
      }
      RunningPod running = pods.computeIfAbsent(id, unused -> admit(pod));
      ObjectNode status = running.sync(pod);
      if (!status.equals(reported.put(id, status))) {
        Reply reply =
            api.withHeader("Content-Type", "application/strategic-merge-patch+json")
                .send("PATCH", path + "/status", Map.of("status", status));
        assertThat(reply.status()).as(reply.body()).isIn(200, 404);
      }
      if (pod.get("metadata").has("deletionTimestamp") && !running.isAlive()) {
        api.send("DELETE", path + "?gracePeriodSeconds=0", null);
      }
    }
    Sets.difference(Set.copyOf(pods.keySet()), listed).forEach(id -> pods.remove(id).kill());
    publishHeadlessServices();
  }

  private RunningPod admit(JsonNode pod) {
    String address = "127.0.0." + ++addresses;
    pod.withObject("/status").put("podIP", address);
    String namespace = pod.at("/metadata/namespace").asText();
    return new RunningPod(
        pod,
        new PodSetup(pod, (kind, name) -> data(namespace, kind, name)),
        () -> image(pod, address),
        latest -> prober(latest, address));
  }

  private Sandbox image(JsonNode pod, String address) {
    String image = pod.at("/spec/containers/0/image").asText();
    if (!image.startsWith("refcache-operator:")) {
      return Sandbox.ofImage(
              dns,
              image.equals("refcache:released") ? LatestRelease.file("") : Path.of(""),
              "docker/Dockerfile")
          .variable("QUARKUS_HTTP_HOST", address)
          .variable("QUARKUS_MANAGEMENT_HOST", address);
    }
    String namespace = pod.at("/metadata/namespace").asText();
    String token =
        api.post(
                "/api/v1/namespaces/%s/serviceaccounts/%s/token"
                    .formatted(namespace, pod.at("/spec/serviceAccountName").asText()),
                "{}")
            .ok()
            .text("/status/token");
    return Sandbox.ofImage(dns, Path.of(""), "operator/Dockerfile")
        .file(ACCOUNT + "token", token)
        .file(ACCOUNT + "ca.crt", server.authority())
        .file(ACCOUNT + "namespace", namespace)
        .variable("KUBERNETES_SERVICE_HOST", "127.0.0.1")
        .variable("KUBERNETES_SERVICE_PORT", "" + server.port());
  }

  private TestClient prober(JsonNode pod, String address) {
    JsonNode probe = pod.at("/spec/containers/0/readinessProbe/httpGet");
    int port =
        pod.at("/spec/containers/0/ports")
            .valueStream()
            .filter(each -> each.get("name").equals(probe.get("port")))
            .findAny()
            .orElseThrow()
            .get("containerPort")
            .asInt();
    return tls.at(
        "%s://%s:%d"
            .formatted(probe.get("scheme").asText().toLowerCase(Locale.ROOT), address, port));
  }

  private Map<String, String> data(String namespace, String kind, String name) {
    return readThisRound.computeIfAbsent(
        "/api/v1/namespaces/%s/%ss/%s".formatted(namespace, kind.toLowerCase(Locale.ROOT), name),
        path -> {
          Reply reply = api.get(path);
          UnaryOperator<String> decode =
              text ->
                  kind.equals("secret")
                      ? new String(Base64.getDecoder().decode(text), UTF_8)
                      : text;
          return reply.status() == 404
              ? null
              : reply
                  .ok()
                  .json()
                  .path("data")
                  .propertyStream()
                  .collect(
                      toMap(Map.Entry::getKey, each -> decode.apply(each.getValue().asText())));
        });
  }

  /** Kubernetes's own endpoints refuse loopback addresses. */
  private void publishHeadlessServices() {
    for (JsonNode service :
        api.get("/api/v1/namespaces/data/services?fieldSelector=spec.clusterIP=None")
            .ok()
            .json()
            .get("items")) {
      dns.answer(
          service.at("/metadata/name").asText() + ".data.svc.cluster.local",
          pods.values().stream()
              .filter(
                  pod ->
                      service
                          .at("/spec/selector")
                          .propertyStream()
                          .allMatch(
                              label -> pod.label(label.getKey()).equals(label.getValue().asText())))
              .filter(
                  pod -> pod.isReady() || service.at("/spec/publishNotReadyAddresses").asBoolean())
              .map(pod -> pod.address)
              .toList());
    }
  }

  @Override
  public void close() {
    timers.close();
    pods.values().forEach(RunningPod::kill);
    dns.close();
  }
}
