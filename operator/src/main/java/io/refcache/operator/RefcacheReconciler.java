package io.refcache.operator;

import static java.util.stream.Collectors.joining;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * One round for one cluster: apply the chart, ask the nodes, move an upgrade or a rotation on, and
 * report. All state is in Kubernetes, so a round may be cut off anywhere.
 */
// Annotations ask for things too, and do not change the generation.
@ControllerConfiguration(generationAwareEventProcessing = false)
final class RefcacheReconciler implements Reconciler<Refcache> {
  /** No event tells of a node that stops caching, or of drift. */
  private static final Duration WHILE_SETTLED = Duration.ofSeconds(10);

  private static final Duration WHILE_CHANGING = Duration.ofSeconds(2);

  private final KubernetesClient client;
  private final Chart chart;
  private final NodeClient nodeClient;
  private final Metrics metrics;
  private final String ownNamespace;

  /** By a cluster's id and generation, so that Helm runs only for a new spec. */
  private final Cache<String, Applier> appliers =
      CacheBuilder.newBuilder().maximumSize(500).expireAfterAccess(Duration.ofMinutes(1)).build();

  RefcacheReconciler(
      KubernetesClient client,
      Chart chart,
      NodeClient nodeClient,
      Metrics metrics,
      String ownNamespace) {
    this.client = client;
    this.chart = chart;
    this.nodeClient = nodeClient;
    this.metrics = metrics;
    this.ownNamespace = ownNamespace;
  }

  @Override
  public List<EventSource<?, Refcache>> prepareEventSources(EventSourceContext<Refcache> context) {
    metrics.watch(() -> context.getPrimaryCache().list());
    var pods =
        InformerEventSourceConfiguration.from(Pod.class, Refcache.class)
            .withNamespacesInheritedFromController()
            .withLabelSelector(Refcache.LABEL)
            .withSecondaryToPrimaryMapper(
                (Pod pod) ->
                    Set.of(
                        new ResourceID(
                            pod.getMetadata().getLabels().get(Refcache.LABEL),
                            pod.getMetadata().getNamespace())));
    return List.of(new InformerEventSource<>(pods.build(), context));
  }

  @Override
  public UpdateControl<Refcache> reconcile(Refcache cluster, Context<Refcache> context)
      throws Exception {
    // Kubernetes is removing or releasing its objects, which an apply would undo.
    return cluster.isMarkedForDeletion()
        ? UpdateControl.noUpdate()
        : metrics.time(() -> round(cluster));
  }

  private UpdateControl<Refcache> round(Refcache cluster) throws InterruptedException {
    var findings = new ArrayList<>(List.of(apply(cluster)));
    var jobs = new Jobs(client, cluster);
    // From the live Deployment, so that pods are looked after while a new spec is refused.
    Optional<Diagnosis> diagnosis =
        client
            .apps()
            .deployments()
            .inNamespace(cluster.namespace())
            .withLabel(Refcache.LABEL, cluster.name())
            .list()
            .getItems()
            .stream()
            .filter(each -> each.hasOwnerReferenceFor(cluster))
            .findAny()
            .map(deployment -> tend(cluster, deployment, jobs, findings));
    boolean rotated =
        findings.stream()
            .anyMatch(
                each ->
                    each.type().equals(TokenRotation.CONDITION)
                        && each.level() == Finding.Level.GOOD);
    var status =
        new RefcacheStatus(
            cluster.getMetadata().getGeneration(),
            diagnosis.map(found -> found.nodes().size()).orElse(0),
            diagnosis.map(Diagnosis::readyNodes).orElse(0),
            diagnosis.map(Diagnosis::cachingNodes).orElse(0),
            diagnosis.map(found -> selector(found.deployment())).orElse(null),
            diagnosis.map(Diagnosis::version).orElse(null),
            rotated
                ? cluster.annotation(TokenRotation.REQUEST)
                : cluster.lastStatus().rotatedTokens(),
            jobs.lastResults(),
            findings.stream().map(each -> each.toCondition(cluster)).toList());
    Events.announce(client, cluster, findings, status.jobs());
    boolean settled =
        findings.stream()
            .allMatch(
                each ->
                    each.level() == Finding.Level.GOOD
                        || each.reason().matches("CacheOff|InvalidSpec|NameTaken"));
    return report(cluster, status).rescheduleAfter(settled ? WHILE_SETTLED : WHILE_CHANGING);
  }

  private Finding apply(Refcache cluster) throws InterruptedException {
    try {
      String key = cluster.getMetadata().getUid() + "/" + cluster.getMetadata().getGeneration();
      Applier applier = appliers.getIfPresent(key);
      if (applier == null) {
        applier =
            new Applier(
                client, cluster, Manifests.of(chart.render(cluster), cluster, ownNamespace));
        appliers.put(key, applier);
      }
      return applier.apply();
    } catch (RefusedException e) {
      return Finding.problem(Applier.CONDITION, e.reason, String.valueOf(e.getMessage()));
    } catch (KubernetesClientException e) {
      return failure(Applier.CONDITION, e);
    } catch (IOException e) {
      return Finding.problem(Applier.CONDITION, "RenderFailed", e.toString());
    }
  }

  /** Adds to {@code findings}, whose first is that of the apply. */
  private Diagnosis tend(
      Refcache cluster, Deployment deployment, Jobs jobs, List<Finding> findings) {
    var secrets = new Secrets(client, cluster.namespace());
    // Not from the informer: a step of a rotation must not overlook a pod.
    List<Pod> pods =
        client
            .pods()
            .inNamespace(cluster.namespace())
            .withLabelSelector(deployment.getSpec().getSelector())
            .list()
            .getItems()
            .stream()
            .filter(pod -> !pod.getStatus().getPhase().matches("Succeeded|Failed"))
            .toList();
    List<Node> nodes = nodeClient.ask(pods, serverName(cluster, deployment), secrets);
    ReadinessGate.openWhereDue(client, cluster, nodes);
    PodSpec template = deployment.getSpec().getTemplate().getSpec();
    var diagnosis =
        new Diagnosis(
            deployment,
            nodes.stream().filter(node -> !node.isLeaving()).toList(),
            secrets.missing(template),
            findings.get(0).level() == Finding.Level.GOOD);
    findings.addAll(diagnosis.findings());
    // Not in a healthy upgrade, where an edited rule would be missing until the old pods have gone.
    if (findings.stream().anyMatch(each -> each.level() == Finding.Level.PROBLEM)
        || nodes.stream().anyMatch(node -> !node.isReady() && node.hasFailed())) {
      RemovedRules.withdraw(client, cluster);
    }
    try {
      new TokenRotation(client, cluster, secrets)
          .advance(template, nodes, jobs.running())
          .ifPresent(findings::add);
    } catch (KubernetesClientException e) {
      findings.add(failure(TokenRotation.CONDITION, e));
    }
    return diagnosis;
  }

  /** A conflict only means that somebody else was writing, and the next round gets past it. */
  private static Finding failure(String type, KubernetesClientException e) {
    String message =
        e.getStatus() != null && e.getCode() != 404 ? e.getStatus().getMessage() : e.getMessage();
    return e.getCode() == 409
        ? Finding.waiting(type, "Retrying", String.valueOf(message))
        : Finding.problem(type, "RefusedByKubernetes", String.valueOf(message));
  }

  private static UpdateControl<Refcache> report(Refcache cluster, RefcacheStatus status) {
    if (status.equals(cluster.getStatus())) {
      return UpdateControl.noUpdate();
    }
    var patch = new Refcache();
    patch.setMetadata(
        new ObjectMetaBuilder()
            .withName(cluster.name())
            .withNamespace(cluster.namespace())
            .build());
    patch.setStatus(status);
    return UpdateControl.patchStatus(patch);
  }

  private static String serverName(Refcache cluster, Deployment deployment) {
    String given = cluster.getSpec().at("/tls/management/serverName").asText("");
    return given.isEmpty()
        ? "%s-mgmt.%s.svc".formatted(deployment.getMetadata().getName(), cluster.namespace())
        : given;
  }

  private static String selector(Deployment deployment) {
    return new TreeMap<>(deployment.getSpec().getSelector().getMatchLabels())
        .entrySet().stream()
            .map(label -> label.getKey() + "=" + label.getValue())
            .collect(joining(","));
  }
}
