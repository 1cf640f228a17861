package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Kubernetes with the operator, installed from the release's chart. */
final class OperatedCluster extends Cluster {
  static final String OPERATOR = "refcache-operator";
  static final String RESOURCE = "/apis/refcache.io/v1alpha1/namespaces/data/refcaches/";

  void install(String values) {
    // Helm never replaces a definition, and the cluster may have one of an earlier build.
    kubectl(
        "apply",
        "--server-side",
        "--force-conflicts",
        "--filename=" + Command.file(helm("show", "crds", chart(OPERATOR))));
    helm(
        "install",
        OPERATOR,
        chart(OPERATOR),
        "--namespace=operators",
        "--wait",
        "--skip-crds",
        "--values=" + Command.file(values));
  }

  Command apply(String name, String spec, String... options) {
    String resource =
        "apiVersion: refcache.io/v1alpha1\nkind: Refcache\nmetadata: {name: %s}\nspec:\n%s"
            .formatted(name, spec.indent(2));
    return start(
        "kubectl",
        Stream.concat(
                Stream.of("apply", "--filename=" + Command.file(resource)), Stream.of(options))
            .toArray(String[]::new));
  }

  void patch(String name, String spec) {
    kubectl("patch", "refcache", name, "--type=merge", "--patch=spec: " + spec);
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

  List<Pod> operators() {
    return pods("app.kubernetes.io/name=" + OPERATOR);
  }

  /** Its cluster-wide rights would outlive the namespace. */
  @Override
  public void close() {
    helm("uninstall", OPERATOR, "--namespace=operators", "--ignore-not-found");
    super.close();
  }
}
