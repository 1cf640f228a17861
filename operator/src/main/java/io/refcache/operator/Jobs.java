package io.refcache.operator;

import static java.util.Comparator.comparing;

import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The runs of a cluster's schedules. */
final class Jobs {
  private final KubernetesClient client;
  private final Refcache cluster;
  private final List<Job> all;

  Jobs(KubernetesClient client, Refcache cluster) {
    this.client = client;
    this.cluster = cluster;
    this.all =
        client
            .batch()
            .v1()
            .jobs()
            .inNamespace(cluster.namespace())
            .withLabel(Refcache.LABEL, cluster.name())
            .list()
            .getItems();
  }

  List<String> running() {
    return all.stream()
        .filter(job -> end(job).isEmpty())
        .map(job -> job.getMetadata().getName())
        .toList();
  }

  /** By schedule. A result outlives its Job. */
  Map<String, RefcacheStatus.JobResult> lastResults() {
    var results = new TreeMap<>(cluster.lastStatus().jobs());
    Function<Job, String> endTime = job -> end(job).orElseThrow().getLastTransitionTime();
    for (Job job :
        all.stream()
            .filter(job -> end(job).isPresent())
            .sorted(comparing(endTime).thenComparing(job -> job.getMetadata().getName()))
            .toList()) {
      String schedule =
          job.getMetadata().getLabels().getOrDefault("app.kubernetes.io/component", "other");
      String name = job.getMetadata().getName();
      String time = endTime.apply(job);
      RefcacheStatus.JobResult last = results.get(schedule);
      if (last == null || (time + name).compareTo(last.time() + last.job()) > 0) {
        boolean failed = end(job).orElseThrow().getType().equals("Failed");
        results.put(
            schedule,
            failed
                ? new RefcacheStatus.JobResult(
                    name,
                    "Failed",
                    time,
                    whyFailed(client, job),
                    last == null ? null : last.lastSuccessTime())
                : new RefcacheStatus.JobResult(name, "Succeeded", time, null, time));
      }
    }
    return results;
  }

  static String whyFailed(KubernetesClient client, Job job) {
    return client
        .pods()
        .inNamespace(job.getMetadata().getNamespace())
        .withLabelSelector(job.getSpec().getSelector())
        .list()
        .getItems()
        .stream()
        .max(comparing(pod -> pod.getMetadata().getCreationTimestamp()))
        .flatMap(pod -> pod.getStatus().getContainerStatuses().stream().findFirst())
        .flatMap(Node::lastWords)
        .orElseGet(() -> end(job).orElseThrow().getMessage());
  }

  static Optional<JobCondition> end(Job job) {
    return Stream.ofNullable(job.getStatus())
        .flatMap(status -> status.getConditions().stream())
        .filter(
            each -> each.getType().matches("Complete|Failed") && each.getStatus().equals("True"))
        .findAny();
  }
}
