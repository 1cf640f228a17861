package io.refcache.operator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.List;

/** All that the operator's objects have beyond the chart's. */
final class Manifests {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Manifests() {}

  static List<GenericKubernetesResource> of(
      List<ObjectNode> chart, Refcache cluster, String operatorNamespace) {
    return chart.stream().map(object -> amend(object, cluster, operatorNamespace)).toList();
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
      // Without the cluster's label, it is not taken for the run of a schedule.
      case "Job" -> metadata.withObject("/labels").remove(Refcache.LABEL);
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
