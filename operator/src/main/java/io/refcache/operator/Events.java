package io.refcache.operator;

import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells of each change of a condition's reason, and of each run of a schedule. */
final class Events {
  private static final Logger LOG = LoggerFactory.getLogger(Events.class);

  private Events() {}

  static void announce(
      KubernetesClient client,
      Refcache cluster,
      List<Finding> findings,
      Map<String, RefcacheStatus.JobResult> jobs) {
    RefcacheStatus last = cluster.lastStatus();
    for (Finding finding : findings) {
      if (last.condition(finding.type())
          .filter(old -> old.getReason().equals(finding.reason()))
          .isEmpty()) {
        create(client, cluster, finding);
      }
    }
    jobs.forEach(
        (schedule, run) -> {
          if (!run.equals(last.jobs().get(schedule))) {
            create(
                client,
                cluster,
                run.message() == null
                    ? Finding.good(schedule, "JobSucceeded", run.job())
                    : Finding.problem(schedule, "JobFailed", run.job() + ": " + run.message()));
          }
        });
  }

  private static void create(KubernetesClient client, Refcache cluster, Finding finding) {
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    String message = finding.type() + ": " + finding.message();
    LOG.info("{}/{}: {}. {}", cluster.namespace(), cluster.name(), finding.reason(), message);
    try {
      client
          .resource(
              new EventBuilder()
                  .withNewMetadata()
                  .withGenerateName(cluster.name() + "-")
                  .withNamespace(cluster.namespace())
                  .endMetadata()
                  .withNewInvolvedObject()
                  .withApiVersion(cluster.getApiVersion())
                  .withKind(cluster.getKind())
                  .withNamespace(cluster.namespace())
                  .withName(cluster.name())
                  .withUid(cluster.getMetadata().getUid())
                  .endInvolvedObject()
                  .withNewSource()
                  .withComponent(Applier.MANAGER)
                  .endSource()
                  .withType(finding.level() == Finding.Level.PROBLEM ? "Warning" : "Normal")
                  .withReason(finding.reason())
                  .withMessage(message)
                  .withFirstTimestamp(now)
                  .withLastTimestamp(now)
                  .withCount(1)
                  .build())
          .create();
    } catch (KubernetesClientException e) {
      // The status matters more, and says the same.
      LOG.warn("An event could not be stored: {}", e.getMessage());
    }
  }
}
