package io.refcache.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;

/**
 * Runs the chart's check of new settings and rules, as Helm does before an upgrade. The Deployment
 * records what it was applied with, so that scaling or a restart of the operator needs no check.
 */
final class SettingsCheck {
  private static final String CHECKED = "refcache.io/checked-settings";

  /** A check that has failed runs again once it is gone, since a Secret may have been mended. */
  private static final int SECONDS_KEPT = 120;

  private final KubernetesClient client;
  private final String deployment;
  private final Job job;
  private final String digest;
  private boolean passed;

  /** Adds the record to {@code wanted}, which is a Deployment. */
  SettingsCheck(
      KubernetesClient client, GenericKubernetesResource hook, GenericKubernetesResource wanted) {
    var json = client.getKubernetesSerialization();
    this.client = client;
    this.deployment = wanted.getMetadata().getName();
    this.job = json.convertValue(hook, Job.class);
    this.digest =
        Hashing.sha256().hashString(json.asJson(job.getSpec()), UTF_8).toString().substring(0, 10);
    job.getMetadata().setName(job.getMetadata().getName() + "-" + digest);
    job.getMetadata().getAnnotations().clear();
    job.getSpec().setTtlSecondsAfterFinished(SECONDS_KEPT);
    wanted.getMetadata().getAnnotations().put(CHECKED, digest);
  }

  /** Why the spec may not be applied, or not yet. */
  Optional<Finding> objection() {
    if (passed || !isNeeded()) {
      return Optional.empty();
    }
    var resource = client.resource(job);
    Job live = Optional.ofNullable(resource.get()).orElseGet(resource::create);
    Optional<String> end = Jobs.end(live).map(JobCondition::getType);
    if (end.equals(Optional.of("Complete"))) {
      passed = true;
      return Optional.empty();
    }
    String name = job.getMetadata().getName();
    List<String> missing =
        new Secrets(client, job.getMetadata().getNamespace())
            .missing(job.getSpec().getTemplate().getSpec());
    if (!missing.isEmpty()) {
      return Optional.of(
          Finding.problem(Applier.CONDITION, "MissingSecret", String.join(" ", missing)));
    }
    return Optional.of(
        end.isEmpty()
            ? Finding.waiting(
                Applier.CONDITION,
                "Checking",
                "The Job " + name + " checks the settings and rules.")
            : Finding.problem(
                Applier.CONDITION,
                "InvalidSpec",
                "The Job " + name + " failed: " + Jobs.whyFailed(client, live)));
  }

  /** Without a ready pod there is nothing to protect, and a mended spec should not wait. */
  private boolean isNeeded() {
    Deployment live =
        client
            .apps()
            .deployments()
            .inNamespace(job.getMetadata().getNamespace())
            .withName(deployment)
            .get();
    return live != null
        && live.getStatus() != null
        && requireNonNullElse(live.getStatus().getReadyReplicas(), 0) > 0
        && !digest.equals(live.getMetadata().getAnnotations().get(CHECKED));
  }
}
