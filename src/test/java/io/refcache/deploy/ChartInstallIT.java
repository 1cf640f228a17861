package io.refcache.deploy;

import static io.refcache.deploy.Release.CHART;
import static io.refcache.deploy.Release.EVERYTHING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The chart against a real API server, in a namespace that admits only restricted pods. No hook can
 * run there.
 */
class ChartInstallIT {
  private static final String DEPLOYMENT = "/apis/apps/v1/namespaces/data/deployments/cat-refcache";
  private static final String MONITORING = "/apis/monitoring.coreos.com/v1/namespaces/data/";
  private static ApiServer cluster;

  @BeforeAll
  static void start() throws Exception {
    cluster = new ApiServer();
    cluster.awaitReady();
    cluster
        .post(
            "/api/v1/namespaces",
            "metadata: {name: data, labels: {pod-security.kubernetes.io/enforce: restricted}}")
        .succeeds();
    defineMonitoringKind("ServiceMonitor");
    defineMonitoringKind("PrometheusRule");
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void anUpgradeReplacesPodsOnlyWhenSomethingChanged() {
    String notes = cluster.helm(List.of("install", "cat", CHART)).succeeds();
    assertThat(notes).contains("http://cat-refcache.data.svc:19120/api/v2", "sign-in is off");
    JsonNode installed = podTemplate();

    upgrade();
    assertThat(podTemplate()).isEqualTo(installed);

    upgrade("cache: {referenceTtl: 1m}");
    assertThat(podTemplate()).isNotEqualTo(installed);

    assertThat(upgrade(EVERYTHING)).doesNotContain("sign-in is off");
    assertThat(cluster.get("/apis/batch/v1/namespaces/data/cronjobs").get("items")).hasSize(1);
    assertThat(cluster.get(MONITORING + "prometheusrules").get("items")).hasSize(1);

    upgrade();
    assertThat(podTemplate()).isEqualTo(installed);
    assertThat(cluster.get(MONITORING + "prometheusrules").get("items")).isEmpty();
  }

  @Test
  void theFirstKeyOutlivesUpgrades() {
    String values = "authentication: {enabled: true}";
    Supplier<String> key =
        () ->
            new String(
                Base64.getDecoder()
                    .decode(
                        cluster
                            .get("/api/v1/namespaces/data/secrets/safe-refcache-admin")
                            .at("/data/key")
                            .asText()),
                UTF_8);
    assertThat(cluster.helm(List.of("install", "safe", CHART), values).succeeds())
        .contains("get secret safe-refcache-admin");
    String first = key.get();
    assertThat(first).matches("refcache_key_[0-9a-f]{64}");

    cluster
        .helm(List.of("upgrade", "safe", CHART, "--no-hooks"), values, "replicaCount: 2")
        .succeeds();
    assertThat(key.get()).isEqualTo(first);
    assertThat(cluster.get("/apis/apps/v1/namespaces/data/deployments/safe-refcache").toString())
        .contains("REFCACHE_ACCESS_FIRST_KEY", "safe-refcache-admin")
        .doesNotContain(first);
  }

  @Test
  void everyPodMeetsTheRestrictedSecurityStandard() {
    var release = Release.render(EVERYTHING);

    for (JsonNode pod :
        List.of(
            release.serverPod(),
            release.cleanupPod(),
            release.only("Pod"),
            release.only("Job").at("/spec/template"))) {
      admit(pod).succeeds();
    }
    assertThat(admit(Release.render("podSecurityContext: {runAsUser: 0}").serverPod()).fails())
        .contains("violates PodSecurity");
  }

  private static String upgrade(String... values) {
    return cluster.helm(List.of("upgrade", "cat", CHART, "--no-hooks"), values).succeeds();
  }

  private static JsonNode podTemplate() {
    return cluster.get(DEPLOYMENT).requiredAt("/spec/template");
  }

  private static Command admit(JsonNode pod) {
    return cluster.post(
        "/api/v1/namespaces/data/pods?dryRun=All&fieldValidation=Strict",
        "metadata: {name: trial}\nspec: " + pod.get("spec"));
  }

  /** Stands in for the Prometheus operator's definition, and checks no field. */
  private static void defineMonitoringKind(String kind) {
    String plural = kind.toLowerCase(Locale.ROOT) + "s";
    cluster
        .post(
            "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
            """
            metadata: {name: %2$s.monitoring.coreos.com}
            spec:
              group: monitoring.coreos.com
              scope: Namespaced
              names: {kind: %1$s, plural: %2$s}
              versions:
                - name: v1
                  served: true
                  storage: true
                  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
            """
                .formatted(kind, plural))
        .succeeds();
    await().until(() -> cluster.request(MONITORING + plural).awaitExit() == 0);
  }
}
