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
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the live objects of a cluster equal to the rendered ones. */
final class Applier {
  static final String MANAGER = "refcache-operator";
  static final String CONDITION = "Applied";

  /**
   * All that the chart makes but for its Secrets and its check. None holds data but a trial's, so
   * any may be deleted. Pods come after their settings.
   */
  private static final List<ResourceDefinitionContext> KINDS =
      List.of(
          kind("", "v1", "ServiceAccount", "serviceaccounts"),
          kind("", "v1", "ConfigMap", "configmaps"),
          kind("networking.k8s.io", "v1", "NetworkPolicy", "networkpolicies"),
          kind("", "v1", "Service", "services"),
          kind("apps", "v1", "StatefulSet", "statefulsets"),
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

  private final GenericKubernetesResource deployment;
  private final Optional<SettingsCheck> check;
  private boolean secretsAreSettled;

  /** For one generation of one cluster, and one thread at a time. */
  Applier(KubernetesClient client, Refcache cluster, List<GenericKubernetesResource> wanted) {
    this.client = client;
    this.cluster = cluster;
    this.wanted = wanted;
    this.deployment = wanted("Deployment").findAny().orElseThrow();
    this.check = wanted("Job").findAny().map(hook -> new SettingsCheck(client, hook, deployment));
  }

  /**
   * Changes nothing if any of the names is taken by something else, or before the check has passed.
   */
  Finding apply() {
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
          .filter(live -> live.hasOwnerReferenceFor(cluster) || isLeftByTheRelease(live))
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
    if (!secretsAreSettled) {
      wanted("Secret").forEach(this::createIfMissing);
      secretsAreSettled = true;
    }
    Optional<Finding> objection = check.flatMap(SettingsCheck::objection);
    if (objection.isPresent()) {
      return objection.get();
    }
    changes.forEach(Runnable::run);
    deletions.forEach(Runnable::run);
    return Finding.good(CONDITION, CONDITION, "The objects are as the spec says.");
  }

  private Stream<GenericKubernetesResource> wanted(String kind) {
    return wanted.stream().filter(object -> object.getKind().equals(kind));
  }

  /**
   * Each render draws a new first key. The database takes only one, and outlives the cluster, so
   * its Secret has no owner.
   */
  private void createIfMissing(GenericKubernetesResource secret) {
    var api =
        client
            .genericKubernetesResources(kind("", "v1", "Secret", "secrets"))
            .inNamespace(cluster.namespace());
    if (api.withName(secret.getMetadata().getName()).get() == null) {
      secret.getMetadata().setOwnerReferences(List.of());
      api.resource(secret).create();
    }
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
      api.withLabel("app.kubernetes.io/instance", cluster.name())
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
    if (!isOfTheRelease(live)) {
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

  private boolean isOfTheRelease(GenericKubernetesResource live) {
    Map<String, String> labels = live.getMetadata().getLabels();
    return live.getMetadata().getOwnerReferences().isEmpty()
        && labels.getOrDefault("helm.sh/chart", "").matches("refcache-[0-9].*")
        && Stream.of("app.kubernetes.io/name", "app.kubernetes.io/instance")
            .allMatch(
                label ->
                    Objects.equals(
                        labels.get(label), deployment.getMetadata().getLabels().get(label)));
  }

  /** The settings of an adopted release's earlier pods. */
  private boolean isLeftByTheRelease(GenericKubernetesResource live) {
    return live.getKind().equals("ConfigMap")
        && isOfTheRelease(live)
        && live.getMetadata()
            .getName()
            .matches(deployment.getMetadata().getName() + "(-[0-9a-f]{10})?");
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
