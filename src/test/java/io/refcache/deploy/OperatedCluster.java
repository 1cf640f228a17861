package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.refcache.testing.Ports;
import io.refcache.testing.Programs;
import io.refcache.testing.TestCertificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;

/**
 * Kubernetes with the operator, installed by its chart and running under the rights that this gives
 * it.
 */
final class OperatedCluster implements AutoCloseable {
  static final String OPERATOR = "refcache-operator";
  static final String RESOURCE = "/apis/refcache.io/v1alpha1/namespaces/data/refcaches/";

  final TestCertificate certificate = TestCertificate.of("cat-refcache-mgmt.data.svc");
  final ApiServer server;
  private Kubelet kubelet;

  OperatedCluster() throws GeneralSecurityException {
    Stream.of("kubectl", "kube-controller-manager", "bwrap").forEach(Programs::require);
    Programs.require(
        "build of the operator",
        "./mvnw -f operator package",
        () -> Optional.of(Path.of("operator/target/refcache-operator.jar")).filter(Files::exists));
    server = new ApiServer();
  }

  void install(String values) throws GeneralSecurityException, IOException {
    server.awaitReady();
    for (String name : List.of("data", "operators", "other")) {
      server
          .post(
              "/api/v1/namespaces",
              "metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: restricted}}"
                  .formatted(name))
          .succeeds();
    }
    helm(
        "install",
        OPERATOR,
        "helm/" + OPERATOR,
        "--namespace=operators",
        "--set=port=" + Ports.free(),
        "--values=" + Command.file(values));
    server.startControllers();
    kubelet = new Kubelet(server, TestCertificate.trusting(certificate));
    eventually(() -> assertThat(pods(OPERATOR)).isNotEmpty().allMatch(RunningPod::isReady));
  }

  void helm(String... arguments) {
    Command.start(
            Map.of(),
            "helm",
            Stream.concat(Stream.of(arguments), server.access().stream()).toList())
        .succeeds();
  }

  String kubectl(String... arguments) {
    return server.kubectl(arguments).succeeds();
  }

  Command apply(String name, String spec) {
    return server.kubectl(
        "apply",
        "--filename="
            + Command.file(
                "apiVersion: refcache.io/v1alpha1\nkind: Refcache\nmetadata: {name: %s}\nspec:\n%s"
                    .formatted(name, spec.indent(2))));
  }

  void patch(String name, String spec) {
    kubectl("patch", "refcache", name, "--type=merge", "--patch=spec: " + spec);
  }

  JsonNode get(String path) {
    return server.client().get(path).ok().json();
  }

  JsonNode status(String name) {
    return get(RESOURCE + name).path("status");
  }

  /** Waits for a reason that answers the current spec, and returns its message. */
  String awaitCondition(String name, String type, String reason) {
    var message = new AtomicReference<String>();
    eventually(
        () -> {
          JsonNode resource = get(RESOURCE + name);
          JsonNode condition =
              resource
                  .at("/status/conditions")
                  .valueStream()
                  .filter(each -> each.get("type").asText().equals(type))
                  .findAny()
                  .orElse(MissingNode.getInstance());
          assertThat(condition.path("reason").asText())
              .as(resource.path("status")::toString)
              .isEqualTo(reason);
          assertThat(condition.get("observedGeneration"))
              .isEqualTo(resource.at("/metadata/generation"));
          message.set(condition.get("message").asText());
        });
    return message.get();
  }

  List<RunningPod> pods(String name) {
    return kubelet.pods(name);
  }

  /** Repeats {@code assertion} until it holds. A failure shows what the pods logged. */
  void eventually(ThrowingRunnable assertion) {
    try {
      await()
          .atMost(Duration.ofMinutes(2))
          .pollInterval(Duration.ofMillis(200))
          .untilAsserted(assertion);
    } catch (ConditionTimeoutException e) {
      Stream.of(OPERATOR, "refcache")
          .flatMap(name -> pods(name).stream())
          .forEach(pod -> System.out.println(pod.name + " logged:\n" + pod.log()));
      throw e;
    }
  }

  @Override
  public void close() {
    if (kubelet != null) {
      kubelet.close();
    }
    server.close();
  }
}
