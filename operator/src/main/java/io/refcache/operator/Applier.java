package io.refcache.operator;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the live objects of a cluster equal to the rendered ones. */
final class Applier {
  static final String MANAGER = "refcache-operator";

  /**
   * All that the chart makes but for its Secret. None holds data, so any may be deleted. Pods come
   * after their settings.
   */
  private static final List<ResourceDefinitionContext> KINDS =
      List.of(
          kind("", "v1", "ServiceAccount", "serviceaccounts"),
          kind("", "v1", "ConfigMap", "configmaps"),
          kind("networking.k8s.io", "v1", "NetworkPolicy", "networkpolicies"),
          kind("", "v1", "Service", "services"),
          kind("apps", "v1", "Deployment", "deployments"),
          kind("policy", "v1", "PodDisruptionBudget", "poddisruptionbudgets"),
          kind("autoscaling", "v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers"),
          kind("networking.k8s.io", "v1", "Ingress", "ingresses"),
          kind("batch", "v1", "CronJob", "cronjobs"),
          kind("monitoring.coreos.com", "v1", "ServiceMonitor", "servicemonitors"),
          kind("monitoring.coreos.com", "v1", "PrometheusRule", "prometheusrules"));

  private static final Logger LOG = LoggerFactory.getLogger(Applier.class);

  private final KubernetesClient client;
  private final Refcache cluster;
  private final List<GenericKubernetesResource> wanted;

  /** By the objects' ids. One that still has its version needs no call. */
  private final Map<String, String> appliedVersions = new HashMap<>();

  private boolean secretIsSettled;

  /** For one generation of one cluster, and one thread at a time. */
  Applier(KubernetesClient client, Refcache cluster, List<GenericKubernetesResource> wanted) {
    this.client = client;
    this.cluster = cluster;
    this.wanted = wanted;
  }

  /** Changes nothing if any of the names is taken by something else. */
  void apply() {
    List<Runnable> changes = new ArrayList<>();
    List<Runnable> deletions = new ArrayList<>();
    for (ResourceDefinitionContext kind : KINDS) {
      var api = client.genericKubernetesResources(kind).inNamespace(cluster.namespace());
      Map<String, GenericKubernetesResource> labelled = labelled(api);
      for (GenericKubernetesResource object : wanted) {
        if (object.getKind().equals(kind.getKind())) {
          String name = object.getMetadata().getName();
          GenericKubernetesResource live =
              labelled.containsKey(name) ? labelled.remove(name) : api.withName(name).get();
          requireOurs(live, object);
          changes.add(() -> apply(api.resource(object), live));
        }
      }
      labelled.values().stream()
          .filter(live -> live.hasOwnerReferenceFor(cluster))
          .forEach(
              live ->
                  deletions.add(
                      () -> {
                        // Old pods need these for as long as they may start again.
                        if (kind.getKind().matches("ConfigMap|ServiceAccount") && !isRolledOut()) {
                          return;
                        }
                        LOG.info(
                            "{}/{}: deleting {} {}",
                            cluster.namespace(),
                            cluster.name(),
                            kind.getKind(),
                            live.getMetadata().getName());
                        api.resource(live).delete();
                      }));
    }
    wanted.stream().filter(object -> object.getKind().equals("Secret")).forEach(this::createOnce);
    changes.forEach(Runnable::run);
    deletions.forEach(Runnable::run);
  }

  /**
   * Each render draws a new first key. The database takes only one, and outlives the cluster, so
   * its Secret has no owner.
   */
  private void createOnce(GenericKubernetesResource secret) {
    var api =
        client
            .genericKubernetesResources(kind("", "v1", "Secret", "secrets"))
            .inNamespace(cluster.namespace());
    if (!secretIsSettled && api.withName(secret.getMetadata().getName()).get() == null) {
      secret.getMetadata().setOwnerReferences(List.of());
      api.resource(secret).create();
    }
    secretIsSettled = true;
  }

  private boolean isRolledOut() {
    return client
        .apps()
        .deployments()
        .inNamespace(cluster.namespace())
        .withLabel(Refcache.LABEL, cluster.name())
        .list()
        .getItems()
        .stream()
        .allMatch(Diagnosis::isRolledOut);
  }

  private Map<String, GenericKubernetesResource> labelled(
      NonNamespaceOperation<GenericKubernetesResource, GenericKubernetesResourceList, ?> api) {
    Map<String, GenericKubernetesResource> byName = new HashMap<>();
    try {
      api.withLabel(Refcache.LABEL, cluster.name())
          .list()
          .getItems()
          .forEach(live -> byName.put(live.getMetadata().getName(), live));
    } catch (KubernetesClientException e) {
      // Prometheus's kinds may not be installed.
      if (e.getCode() != 404) {
        throw e;
      }
    }
    return byName;
  }

  /** What a release of the chart with this name has made is adopted. */
  private void requireOurs(
      @Nullable GenericKubernetesResource live, GenericKubernetesResource object) {
    if (live == null || live.hasOwnerReferenceFor(cluster)) {
      return;
    }
    boolean ofTheRelease =
        live.getMetadata().getLabels().getOrDefault("helm.sh/chart", "").matches("refcache-[0-9].*")
            && Stream.of("app.kubernetes.io/name", "app.kubernetes.io/instance")
                .allMatch(
                    label ->
                        Objects.equals(
                            live.getMetadata().getLabels().get(label),
                            object.getMetadata().getLabels().get(label)));
    if (!ofTheRelease || !live.getMetadata().getOwnerReferences().isEmpty()) {
      throw new RefusedException(
          "NameTaken",
          "The %s %s exists, and belongs to something else."
              .formatted(object.getKind(), object.getMetadata().getName()));
    }
    int running = object.getKind().equals("Deployment") ? live.<Integer>get("spec", "replicas") : 0;
    if (cluster.getSpec().at("/autoscaling/enabled").asBoolean()
        && running > cluster.getSpec().path("replicaCount").asInt()) {
      throw new RefusedException(
          "InvalidSpec",
          "The release has scaled to %1$d pods. To adopt them all, run: kubectl scale refcache/%2$s --replicas=%1$d"
              .formatted(running, cluster.name()));
    }
  }

  private void apply(
      Resource<GenericKubernetesResource> object, @Nullable GenericKubernetesResource live) {
    if (live != null) {
      if (live.getMetadata()
          .getResourceVersion()
          .equals(appliedVersions.get(live.getMetadata().getUid()))) {
        return;
      }
      FieldOwnership.takeOver(live.getMetadata())
          .ifPresent(patch -> object.patch(PatchContext.of(PatchType.JSON), patch));
    }
    ObjectMeta applied =
        object.fieldManager(MANAGER).forceConflicts().serverSideApply().getMetadata();
    appliedVersions.put(applied.getUid(), applied.getResourceVersion());
  }

  private static ResourceDefinitionContext kind(
      String group, String version, String kind, String plural) {
    return new ResourceDefinitionContext.Builder()
        .withGroup(group)
        .withVersion(version)
        .withKind(kind)
        .withPlural(plural)
        .withNamespaced(true)
        .build();
  }
}
