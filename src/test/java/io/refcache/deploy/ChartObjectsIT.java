package io.refcache.deploy;

import static io.refcache.deploy.Release.parse;
import static io.refcache.deploy.Release.render;
import static io.refcache.deploy.Release.strings;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.settings.Settings;
import io.refcache.testing.NodeProcess;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** How the rendered Kubernetes objects fit together. */
class ChartObjectsIT {
  private static Release plain;
  private static Release full;

  @BeforeAll
  static void renderBoth() {
    plain = render();
    full = render(Release.EVERYTHING);
  }

  @Test
  void peersAreNamedByAHeadlessServiceThatListsUnreadyPods() {
    JsonNode service = plain.get("Service", "management");

    assertThat(service.at("/spec/clusterIP").asText()).isEqualTo("None");
    assertThat(service.at("/spec/publishNotReadyAddresses").asBoolean()).isTrue();
    assertThat(plain.settings())
        .containsEntry(NodeProcess.SERVICE_NAMES, name(service) + ".data.svc");
  }

  @Test
  void noPublicServiceOrIngressLeadsToTheManagementPort() {
    JsonNode service = full.get("Service", "server");

    assertThat(service.at("/spec/ports"))
        .isEqualTo(parse("[{name: https, port: 19120, targetPort: https}]"));
    assertThat(full.only("Ingress").findValues("service"))
        .containsExactly(parse("{name: %s, port: {name: https}}".formatted(name(service))));
    assertThat(full.get("Service", "management").at("/spec").has("type")).isFalse();
  }

  @Test
  void onlyPeersCleanupAndMonitoringReachTheManagementPort() {
    JsonNode monitoring =
        parse("namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}");

    assertThat(admitted(plain, 9000)).hasSize(3).contains(monitoring);
    assertThat(admitted(full, 9000)).hasSize(3).contains(monitoring);
    assertThat(admitted(full, 9000).findValues("podSelector"))
        .map(selector -> selected(selector.get("matchLabels")))
        .containsExactly(List.of("server"), List.of("cleanup"));
    assertThat(
            admitted(
                render("{networkPolicy: {monitoring: []}, maintenance: {enabled: false}}"), 9000))
        .hasSize(1);
  }

  @Test
  void thePublicPortAdmitsEveryoneUnlessClientsAreListed() {
    assertThat(admitted(plain, 19120).isMissingNode()).isTrue();
    assertThat(admitted(full, 19120))
        .hasSize(2)
        .contains(parse("podSelector: {matchLabels: {app: spark}}"));
    assertThat(selected(admitted(full, 19120).at("/0/podSelector/matchLabels")))
        .containsExactly("test");
  }

  @Test
  void selectorsTakeServersButNoCleanupOrTestPods() {
    assertThat(
            List.of(
                full.get("Service", "server").at("/spec/selector"),
                full.get("Service", "management").at("/spec/selector"),
                full.only("Deployment").at("/spec/selector/matchLabels"),
                full.only("NetworkPolicy").at("/spec/podSelector/matchLabels"),
                full.only("PodDisruptionBudget").at("/spec/selector/matchLabels")))
        .allSatisfy(labels -> assertThat(selected(labels)).containsExactly("server"));
  }

  @Test
  void severalReplicasAreSpreadAndProtectedButOneIsNot() {
    var single = render("replicaCount: 1");
    var scaled = render("{replicaCount: 1, autoscaling: {enabled: true}}");

    for (Release release : List.of(plain, scaled)) {
      assertThat(release.all("PodDisruptionBudget")).hasSize(1);
      assertThat(release.serverPod().findValuesAsText("topologyKey")).hasSize(2);
    }
    assertThat(single.all("PodDisruptionBudget")).isEmpty();
    assertThat(single.serverPod().findValuesAsText("topologyKey")).isEmpty();
    assertThat(plain.only("Deployment").at("/spec/replicas").asInt()).isEqualTo(3);
    assertThat(scaled.only("Deployment").get("spec").has("replicas")).isFalse();
  }

  @Test
  void noPodGetsAWritableRootAnApiTokenOrServiceVariables() {
    for (JsonNode pod : List.of(full.serverPod(), full.cleanupPod(), full.only("Pod"))) {
      assertThat(pod.at("/spec/enableServiceLinks").asBoolean(true)).isFalse();
      assertThat(pod.at("/spec/automountServiceAccountToken").asBoolean(true)).isFalse();
      assertThat(pod.at("/spec/containers/0/securityContext/readOnlyRootFilesystem").asBoolean())
          .isTrue();
    }
  }

  @Test
  void openShiftAssignsTheIdsThatTheUserHasNotChosen() {
    var template = List.of("template", Release.CHART, "--api-versions=security.openshift.io/v1");
    var release =
        Release.of(
            Release.helm(
                template, Release.EVERYTHING, "podSecurityContext: {fsGroup: 1000680000}"));

    assertThat(List.of(release.serverPod(), release.cleanupPod(), release.only("Pod")))
        .map(pod -> pod.at("/spec/securityContext"))
        .containsOnly(
            parse(
                "{fsGroup: 1000680000, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}"));
    assertThat(full.only("Pod").at("/spec/securityContext/runAsUser").asInt()).isEqualTo(10001);
  }

  @Test
  void theTestImageNamesItsRegistry() {
    assertThat(plain.only("Pod").at("/spec/containers/0/image").asText()).matches("\\w+\\.\\w+/.+");
  }

  @Test
  void ingressNginxPassesWhatANodeTakes() {
    String ingress = "ingress: {enabled: true, hosts: [{host: a.example.com}]}";
    String raised = "advancedConfig: {refcache: {limits.max-body-bytes: 100000000}}";
    String own = "ingress: {annotations: {nginx.ingress.kubernetes.io/proxy-body-size: 5m}}";
    var defaults = Settings.from(new SmallRyeConfigBuilder().build());

    assertThat(nginx(full, "proxy-body-size")).isEqualTo("" + defaults.limits().maxBodyBytes());
    assertThat(nginx(full, "backend-protocol")).isEqualTo("HTTPS");
    assertThat(nginx(render(ingress), "backend-protocol")).isEmpty();
    assertThat(nginx(render(ingress, raised), "proxy-body-size")).isEqualTo("100000000");
    assertThat(nginx(render(ingress, raised, own), "proxy-body-size")).isEqualTo("5m");
  }

  @Test
  void optionsForTheJvmThatTheUserSetsAreLeftAlone() {
    var release = render("extraEnv: [{name: JDK_JAVA_OPTIONS, value: -Xss2m}]");

    assertThat(release.serverContainer().get("env"))
        .contains(
            parse("{name: JDK_JAVA_OPTIONS, value: -Xss2m}"),
            parse("{name: JAVA_TOOL_OPTIONS, value: '-XX:MaxRAM=$(CONTAINER_MEMORY_LIMIT)'}"));
  }

  @Test
  void eachSmallPodLeavesTheJvmRoomBesideItsHeap() {
    var release =
        render(
            "{resources: {limits: {memory: 512Mi}}, maintenance: {resources: {limits: {memory: 768Mi}}}}");

    assertThat(release.serverContainer().toString()).contains("-XX:ErgoHeapSizeLimit=212m");
    assertThat(release.only("CronJob").toString()).contains("-XX:ErgoHeapSizeLimit=468m");
    assertThat(plain.objects().toString()).doesNotContain("ErgoHeapSizeLimit");
  }

  @Test
  void onlyRulesAndScaleChangeWithinOneConfigMap() {
    String ruled = "authorization: {enabled: true, rules: {a: 'true'}}";
    Function<String, String> configMap =
        change -> name(render(ruled, change).get("ConfigMap", "server"));
    String first = configMap.apply("{}");

    assertThat(List.of("authorization: {rules: {b: 'false'}}", "replicaCount: 2"))
        .map(configMap)
        .containsOnly(first);
    assertThat(
            List.of(
                "cache: {referenceTtl: 1m}",
                "image: {tag: other}",
                "extraEnv: [{name: TZ, value: UTC}]",
                "authorization: {restartOnChange: true}"))
        .map(configMap)
        .doesNotContain(first);
  }

  @Test
  void theCheckSeesWhatTheServersWill() {
    JsonNode check = full.only("Job").at("/spec/template");

    for (String field : List.of("/image", "/env", "/volumeMounts", "/resources/limits")) {
      assertThat(check.at("/spec/containers/0" + field))
          .isEqualTo(full.serverContainer().requiredAt(field));
    }
    assertThat(check.at("/metadata/annotations/refcache.io~1settings").asText())
        .isEqualTo(full.get("ConfigMap", "server").at("/data/application.properties").asText());
    assertThat(render("check: {enabled: false}").all("Job")).isEmpty();
    assertThat(render("image: {tag: 0.2.0}").objects().toString())
        .doesNotContain("pre-upgrade", "PEERS_ADDRESS");
  }

  @Test
  void theJobsForTablesGetTheirArgumentsAndMayReachTheNodes() {
    var release =
        render(
            "{fileGc: {enabled: true, delete: true, dropped: true, extraArgs: [--include-registered]}, expireSnapshots: {enabled: true, retainLast: 5}}");
    String container = "/spec/jobTemplate/spec/template/spec/containers/0";

    assertThat(strings(release.get("CronJob", "gc").at(container + "/args")))
        .containsExactly(
            "gc",
            "--keep",
            "30d",
            "--wait",
            "3d",
            "--grace",
            "P7D",
            "--delete",
            "--dropped",
            "--include-registered");
    assertThat(strings(release.get("CronJob", "expire").at(container + "/args")))
        .containsExactly("expire-snapshots", "--retain-last", "5");
    assertThat(release.get("CronJob", "gc").at(container + "/env"))
        .isEqualTo(release.serverContainer().get("env"));
    assertThat(admitted(release, 9000).findValuesAsText("app.kubernetes.io/component"))
        .containsExactly("server", "expire", "gc");
    assertThat(strings(render("fileGc: {enabled: true}").only("CronJob").at(container + "/args")))
        .doesNotContain("--delete");
  }

  @Test
  void maintenanceReportsByDefaultAndDeletesUnderAnIdentityOfItsOwn() {
    String pod = "/spec/jobTemplate/spec/template/spec";
    JsonNode reporting = plain.only("CronJob").at(pod);
    assertThat(strings(reporting.at("/containers/0/args")))
        .containsExactly("maintain", "--keep", "30d", "--wait", "3d");
    assertThat(reporting.get("serviceAccountName").asText()).isEqualTo("cat-refcache");
    assertThat(render("maintenance: {enabled: false}").all("CronJob")).isEmpty();

    String storage =
        "catalog: {storage: {s3: {defaultOptions: {accessKeySecret: {name: servers, awsAccessKeyId: id, awsSecretAccessKey: key}}}}}";
    var release =
        render(
            storage,
            "maintenance: {delete: true, dropped: true, secrets: {servers: deleter}, serviceAccount: {annotations: {role: deleter}}, extraEnv: [{name: TZ, value: UTC}]}");
    JsonNode deleting = release.only("CronJob").at(pod);
    assertThat(strings(deleting.at("/containers/0/args"))).endsWith("--delete", "--dropped");
    assertThat(deleting.get("serviceAccountName").asText()).isEqualTo("cat-refcache-maintain");
    assertThat(release.get("ServiceAccount", "maintain").at("/metadata/annotations/role").asText())
        .isEqualTo("deleter");
    assertThat(deleting.get("volumes").findValuesAsText("name"))
        .contains("deleter")
        .doesNotContain("servers");
    assertThat(deleting.at("/containers/0/env").findValuesAsText("name")).contains("TZ");
    assertThat(release.only("Deployment").toString()).contains("servers").doesNotContain("deleter");
    assertThat(
            strings(
                render(
                        "{maintenance: {enabled: false}, backup: {enabled: true, claimName: c, keep: 14}}")
                    .only("CronJob")
                    .at(pod + "/containers/0/args")))
        .endsWith("--keep-last", "14");
  }

  @Test
  void cleanupRunsTheServersImageWithItsSettingsAndSecrets() {
    JsonNode job = full.cleanupPod().at("/spec/containers/0");

    assertThat(strings(job.get("args"))).containsExactly("cleanup", "--grace", "P14D");
    for (String field : List.of("image", "env", "volumeMounts")) {
      assertThat(job.get(field)).isEqualTo(full.serverContainer().required(field));
    }
    // Only the room for temporary files differs.
    assertThat(full.cleanupPod().at("/spec/volumes").toString())
        .isEqualTo(
            full.serverPod().requiredAt("/spec/volumes").toString().replace("256Mi", "16Gi"));
  }

  @Test
  void aMeshGetsItsPortNamesAndAnnotationsEverywhere() {
    var release =
        render(
            """
            service: {portName: http-api}
            managementService: {portName: tcp-peers}
            serviceMonitor: {enabled: true}
            podAnnotations: {traffic.sidecar.istio.io/excludeInboundPorts: "9000"}
            """);

    assertThat(release.serverContainer().get("ports").findValuesAsText("name"))
        .containsExactly("http-api", "tcp-peers");
    assertThat(release.serverContainer().findValuesAsText("port")).containsOnly("tcp-peers");
    assertThat(release.get("Service", "management").findValuesAsText("targetPort"))
        .containsExactly("tcp-peers");
    assertThat(release.only("ServiceMonitor").findValuesAsText("port")).containsOnly("tcp-peers");
    assertThat(release.serverPod().findValuesAsText("traffic.sidecar.istio.io/excludeInboundPorts"))
        .containsExactly("9000");
  }

  @Test
  void probesAndScrapesFollowTheManagementPortToTls() {
    assertThat(plain.serverContainer().findValuesAsText("scheme")).containsOnly("HTTP");
    assertThat(full.serverContainer().findValuesAsText("scheme")).containsOnly("HTTPS");
    assertThat(full.only("ServiceMonitor").at("/spec/endpoints/0/tlsConfig/serverName").asText())
        .isEqualTo(full.settings().get("refcache.peers.tls.server-name"));
  }

  @Test
  void longReleaseNamesStayValidAndDistinct() {
    String stem = "a.release-name-that-is-as-long-as-helm-will-allow-it";
    String first = name(Release.named(stem + "1", Release.EVERYTHING).only("CronJob"));
    String second = name(Release.named(stem + "2", Release.EVERYTHING).only("CronJob"));

    assertThat(first).matches("[-a-z0-9]{1,52}").isNotEqualTo(second);
  }

  private static String nginx(Release release, String annotation) {
    JsonNode annotations = release.only("Ingress").at("/metadata/annotations");
    return annotations.path("nginx.ingress.kubernetes.io/" + annotation).asText();
  }

  private static String name(JsonNode object) {
    return object.requiredAt("/metadata/name").asText();
  }

  /** The sources of the one rule that opens a port. A rule without ports would open them all. */
  private static JsonNode admitted(Release release, int port) {
    List<JsonNode> rules =
        release
            .only("NetworkPolicy")
            .at("/spec/ingress")
            .valueStream()
            .filter(rule -> rule.required("ports").findValuesAsText("port").contains("" + port))
            .toList();
    assertThat(rules).hasSize(1);
    return rules.get(0).path("from");
  }

  /** The kinds of pod that carry all of {@code labels}. */
  private static List<String> selected(JsonNode labels) {
    return Map.of(
            "server", full.serverPod(), "cleanup", full.cleanupPod(), "test", full.only("Pod"))
        .entrySet()
        .stream()
        .filter(
            pod ->
                pod.getValue().at("/metadata/labels").properties().containsAll(labels.properties()))
        .map(Map.Entry::getKey)
        .toList();
  }

  @Test
  void helmDoesNotPrintACheckWhoseLogMayHoldASecret() {
    Map.of(
            "value: -Xss1m",
            true,
            "value: '-Dpassword=$(MINE)'",
            false,
            "valueFrom: {secretKeyRef: {name: a, key: b}}",
            false)
        .forEach(
            (source, printed) ->
                assertThat(
                        Release.render("extraEnv: [{name: JAVA_TOOL_OPTIONS, " + source + "}]")
                            .only("Job")
                            .at("/metadata/annotations")
                            .has("helm.sh/hook-output-log-policy"))
                    .as(source)
                    .isEqualTo(printed));
  }
}
