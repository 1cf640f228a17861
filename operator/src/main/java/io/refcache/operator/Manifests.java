package io.refcache.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** All that the operator's objects have beyond the chart's. */
final class Manifests {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Manifests() {}

  static List<GenericKubernetesResource> of(
      List<ObjectNode> chart, Refcache cluster, String operatorNamespace) {
    return Stream.concat(chart.stream(), Stream.of(ownSettings(chart)))
        .map(object -> amend(object, cluster, operatorNamespace))
        .toList();
  }

  /**
   * Gives each revision of the pods a copy of the ConfigMap. While an upgrade is halted, an old pod
   * that restarts must not get the settings that halted it. The checksum leaves out the rules, so
   * those still reach running pods.
   */
  private static ObjectNode ownSettings(List<ObjectNode> chart) {
    JsonNode deployment =
        only(chart.stream(), object -> object.path("kind").asText().equals("Deployment"));
    JsonNode volume =
        only(
            deployment.at("/spec/template/spec/volumes").valueStream(),
            each -> each.path("name").asText().equals("config"));
    JsonNode shared = volume.at("/configMap/name");
    ObjectNode copy =
        only(
                chart.stream(),
                object -> object.has("data") && object.at("/metadata/name").equals(shared))
            .deepCopy();
    String checksum =
        deployment.at("/spec/template/metadata/annotations/checksum~1config").asText();
    String name =
        shared.asText()
            + "-"
            + Hashing.sha256().hashString(checksum, UTF_8).toString().substring(0, 10);
    copy.withObject("/metadata").put("name", name);
    volume.withObject("/configMap").put("name", name);
    return copy;
  }

  private static <T extends JsonNode> T only(Stream<T> all, Predicate<T> test) {
    return all.filter(test).findFirst().orElseThrow();
  }

  private static GenericKubernetesResource amend(
      ObjectNode rendered, Refcache cluster, String operatorNamespace) {
    ObjectNode metadata = rendered.withObject("/metadata");
    metadata
        .put("namespace", cluster.namespace())
        .putArray("ownerReferences")
        .add(JSON.<JsonNode>valueToTree(cluster.asOwner()));
    metadata
        .withObject("/labels")
        .put(Refcache.LABEL, cluster.name())
        .put("app.kubernetes.io/managed-by", Applier.MANAGER);
    switch (rendered.path("kind").asText()) {
      case "Deployment" -> {
        rendered.withObject("/spec").set("replicas", cluster.getSpec().required("replicaCount"));
        rendered.withObject("/spec/template/metadata/labels").put(Refcache.LABEL, cluster.name());
        rendered
            .withArray("/spec/template/spec/readinessGates")
            .addObject()
            .put("conditionType", ReadinessGate.TYPE);
      }
      case "CronJob" ->
          rendered
              .withObject("/spec/jobTemplate/metadata/labels")
              .put(Refcache.LABEL, cluster.name());
      // So that spec.replicaCount is the one number, whoever sets it.
      case "HorizontalPodAutoscaler" ->
          rendered
              .withObject("/spec/scaleTargetRef")
              .put("apiVersion", cluster.getApiVersion())
              .put("kind", cluster.getKind())
              .put("name", cluster.name());
      case "NetworkPolicy" -> admitOperator(rendered, operatorNamespace);
      default -> {}
    }
    return JSON.convertValue(rendered, GenericKubernetesResource.class);
  }

  /** The chart's last rule is that of the management port. */
  private static void admitOperator(ObjectNode policy, String operatorNamespace) {
    ArrayNode rules = policy.withArray("/spec/ingress");
    ObjectNode peer = rules.get(rules.size() - 1).<ArrayNode>withArray("/from").addObject();
    peer.withObject("/namespaceSelector/matchLabels")
        .put("kubernetes.io/metadata.name", operatorNamespace);
    peer.withObject("/podSelector/matchLabels").put("app.kubernetes.io/name", "refcache-operator");
  }
}
