package io.refcache.deploy;

import static io.refcache.deploy.Release.MINIMAL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The operator for one namespace, and its objects. Their Secrets are missing, so no node starts.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("cluster")
class OperatorIT {
  private static final String DEPLOYMENTS = "/apis/apps/v1/namespaces/data/deployments/";
  private static final String KINDS =
      "configmaps,services,serviceaccounts,deployments,networkpolicies,ingresses,poddisruptionbudgets,horizontalpodautoscalers,cronjobs";

  private OperatedCluster cluster;

  @BeforeAll
  void install() {
    cluster = new OperatedCluster();
    cluster.install("{watchNamespace: data, replicaCount: 1}");
  }

  @AfterAll
  void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      cache: {referenceTtl: 15}                           | spec.cache.referenceTtl.*must be a duration with its unit
      cache: {referenceTtl: -5m}                          | spec.cache.referenceTtl.*must be a duration with its unit
      cache: {referenceNegativeTtl: 15M}                  | spec.cache.referenceNegativeTtl.*could mean months
      cache: {referenceTtl: 0, referenceNegativeTtl: 1m}  | cannot apply while referenceTtl is 0
      cache: {referenceTTL: 1m}                           | unknown field .spec.cache.referenceTTL
      fileGc: {keep: thirty days}                         | spec.fileGc.keep.*must be a duration
      replicaCount: -1                                    | spec.replicaCount
      authorization: {rules: {all: 'true'}}               | everyone could do everything
      backup: {enabled: true}                             | needs claimName
      """)
  void theApiServerRefusesAWrongSpec(String spec, String message) {
    assertThat(cluster.apply("wrong", MINIMAL + "\n" + spec).fails()).containsPattern(message);
  }

  @Test
  void itTakesTheDurationsThatTheChartTakes() {
    for (String ttl :
        List.of("0", "''", "15 m", "1h30m", "PT15M", "P1DT2H", "7d", "250ms", "1.5s")) {
      cluster
          .apply(
              "trial", MINIMAL + "\ncache: {referenceTtl: %s}".formatted(ttl), "--dry-run=server")
          .succeeds();
    }
    assertThat(cluster.apply("wrong", "jdbc: {jdbcUrl: 'postgres://db/x'}").fails())
        .contains("must name a PostgreSQL database");
    assertThat(cluster.apply("wrong", "replicaCount: 1").fails()).contains("spec.jdbc: Required");
  }

  @Test
  void itTakesAndKeepsWhateverValuesTheChartTakes() {
    String odd =
"""
test: {image: own}
global: {team: data}

resources: {limits: null}
podSecurityContext: {runAsUser: null}
networkPolicy: {monitoring: null}
redis: {clientType: null}
autoscaling: {targetMemoryUtilizationPercentage: 0}
backup: {claimName: null, enabled: null}
cleanup: {grace: P 1 D}
""";
    for (String values :
        List.of(
            odd,
            NessieValuesIT.COPIED,
            Command.read(Path.of(Release.CHART, "values-trial.yaml")))) {
      var given = (ObjectNode) Release.parse(MINIMAL);
      given.setAll((ObjectNode) Release.parse(values));
      given.put("fullnameOverride", "first");

      JsonNode stored =
          Release.parse(
                  cluster
                      .apply(
                          "1st",
                          given.toString(),
                          "--server-side",
                          "--dry-run=server",
                          "--output=json")
                      .succeeds())
              .get("spec");

      assertThat(Release.named("1st", stored.toString()).only("Deployment"))
          .isEqualTo(Release.named("1st", given.toString()).only("Deployment"));
    }
  }

  @Test
  void itMakesWhatTheChartMakesAndRemovesWhatTheSpecDrops() {
    String values =
        Release.EVERYTHING
            .replace("jdbc: {", "jdbc: {jdbcUrl: 'jdbc:postgresql://postgres/refcache', ")
            .replaceAll("(?m)^(serviceMonitor|prometheusRule).*\\n", "")
            .replace("autoscaling: {", "autoscaling: {minReplicas: 4, ");
    cluster.apply("all", values).succeeds();
    cluster.awaitCondition("all", "Applied", "Applied");

    List<JsonNode> rendered =
        Release.named("all", values, "image: {repository: %s}".formatted(Cluster.repository()))
            .objects()
            .stream()
            .filter(each -> !each.get("kind").asText().matches("Pod|Job"))
            .toList();
    Map<String, JsonNode> live = objects("all");

    assertThat(live.keySet())
        .containsExactlyInAnyOrderElementsOf(rendered.stream().map(OperatorIT::key).toList());
    for (JsonNode object : rendered) {
      object.withObject("/metadata/labels").remove("app.kubernetes.io/managed-by");
      if (object.path("spec").has("scaleTargetRef")) {
        object.withObject("/spec").remove("scaleTargetRef");
      }
      assertContains(live.get(key(object)), object, key(object));
    }
    assertThat(live.get("NetworkPolicy/all-refcache").at("/spec/ingress/1/from").toString())
        .contains("operators", OperatedCluster.OPERATOR);
    // Kubernetes's own autoscaler raises a resource to its minimum even without metrics.
    cluster.eventually(
        () ->
            assertThat(cluster.get(DEPLOYMENTS + "all-refcache").at("/spec/replicas").asInt())
                .isEqualTo(4));

    // Without pods, a rollout ends at once.
    cluster.apply("all", MINIMAL + "\nreplicaCount: 0").succeeds();
    cluster.eventually(
        () ->
            assertThat(objects("all").values())
                .map(each -> each.get("kind").asText())
                .containsExactlyInAnyOrder(
                    "ConfigMap",
                    "Service",
                    "Service",
                    "ServiceAccount",
                    "Deployment",
                    "CronJob",
                    "NetworkPolicy"));

    cluster.kubectl("delete", "refcache", "all");
    cluster.eventually(() -> assertThat(objects("all")).isEmpty());
  }

  @Test
  void itStoresTheFirstKeyOnce() {
    String secret = "/api/v1/namespaces/data/secrets/safe-refcache-admin";
    String spec = MINIMAL.replace("enabled: false", "enabled: true");
    cluster.apply("safe", spec).succeeds();
    cluster.awaitCondition("safe", "Applied", "Applied");
    JsonNode first = cluster.get(secret);
    assertThat(new String(Base64.getDecoder().decode(first.at("/data/key").asText()), UTF_8))
        .matches("refcache_key_[0-9a-f]{64}");
    assertThat(first.at("/metadata/ownerReferences")).isEmpty();

    cluster.apply("safe", spec + "\nreplicaCount: 0").succeeds();
    cluster.eventually(
        () ->
            assertThat(cluster.get(DEPLOYMENTS + "safe-refcache").at("/spec/replicas").asInt(-1))
                .isZero());
    assertThat(cluster.get(secret)).isEqualTo(first);
    cluster.kubectl("delete", "refcache", "safe");
  }

  @Test
  void itRepairsDriftScalesAndNamesAMissingSecret() {
    cluster.apply("drift", MINIMAL).succeeds();
    assertThat(cluster.awaitCondition("drift", "Ready", "MissingSecret"))
        .isEqualTo("The Secret datasource-creds does not exist.");
    JsonNode template = cluster.get(DEPLOYMENTS + "drift-refcache").at("/spec/template");

    cluster.kubectl("set", "env", "deployment/drift-refcache", "ADDED=by hand");
    cluster.kubectl("set", "image", "deployment/drift-refcache", "refcache=refcache:other");
    cluster.kubectl("delete", "service", "drift-refcache-mgmt");
    cluster.eventually(
        () -> {
          assertThat(cluster.get(DEPLOYMENTS + "drift-refcache").at("/spec/template"))
              .isEqualTo(template);
          assertThat(objects("drift")).containsKey("Service/drift-refcache-mgmt");
        });

    cluster.kubectl("scale", "refcache/drift", "--replicas=2");
    cluster.eventually(
        () ->
            assertThat(cluster.get(DEPLOYMENTS + "drift-refcache").at("/spec/replicas").asInt())
                .isEqualTo(2));
    assertThat(
            cluster.get(OperatedCluster.RESOURCE + "drift/scale").at("/status/selector").asText())
        .contains("instance=drift");
    assertThat(cluster.kubectl("get", "refcache", "drift"))
        .containsPattern(
            "DESIRED +READY +CACHING +VERSION +STATE.*\\ndrift +2 +0 +0 +MissingSecret");
    assertThat(cluster.kubectl("events", "--for=refcache/drift"))
        .containsPattern("Warning +MissingSecret");
    Pod operator = cluster.operators().get(0);
    assertThat(operator.curl("http://" + operator.address() + ":8080/metrics").succeeds())
        .contains("refcache_operator_reconciliations_seconds_count")
        .containsPattern("refcache_operator_condition\\{cluster=.drift.*type=.Ready.*} 0.0");
    assertThat(
            cluster
                .start(
                    "kubectl",
                    "patch",
                    "refcache",
                    "drift",
                    "--type=merge",
                    "--patch=spec: {fullnameOverride: x}")
                .fails())
        .contains("cannot change");

    cluster.patch("drift", "{advancedConfig: {refcache.lease.trem: 1s}}");
    assertThat(cluster.awaitCondition("drift", "Applied", "InvalidSpec"))
        .contains("refcache.lease.trem is not a setting");
    cluster.awaitCondition("drift", "UpToDate", "NotApplied");
    assertThat(objects("drift")).containsKey("Deployment/drift-refcache");
    cluster.patch("drift", "{advancedConfig: null, serviceMonitor: {enabled: true}}");
    assertThat(cluster.awaitCondition("drift", "Applied", "RefusedByKubernetes"))
        .contains("servicemonitors");
    cluster.kubectl("delete", "refcache", "drift");
  }

  @Test
  void itLeavesWhatIsNotItsOwn() {
    cluster.kubectl("create", "configmap", "theirs", "--from-literal=keep=this");
    cluster.kubectl("create", "serviceaccount", "theirs");
    cluster.kubectl(
        "label",
        "configmap,serviceaccount",
        "theirs",
        "app.kubernetes.io/name=refcache",
        "app.kubernetes.io/instance=taken",
        "helm.sh/chart=postgresql-1.0");
    cluster.apply("taken", MINIMAL + "\nfullnameOverride: theirs").succeeds();

    assertThat(cluster.awaitCondition("taken", "Applied", "NameTaken"))
        .contains("ServiceAccount theirs");
    assertThat(objects("taken")).isEmpty();

    cluster.kubectl("delete", "serviceaccount", "theirs");
    cluster.patch("taken", "{replicaCount: 0}");
    cluster.awaitCondition("taken", "UpToDate", "RolledOut");
    assertThat(cluster.get("/api/v1/namespaces/data/configmaps/theirs").get("data"))
        .hasToString("{\"keep\":\"this\"}");
  }

  @Test
  void aRemovedRuleEndsThoughTheSpecIsRefused() {
    String rules =
        "\nreplicaCount: 0\nauthorization: {enabled: true, rules: {%s kept: \"ref == 'a\\\\\\\\b' &&\\n true\"}}";
    cluster.apply("ruled", MINIMAL + rules.formatted("gone: 'true',")).succeeds();
    cluster.awaitCondition("ruled", "Applied", "Applied");

    cluster
        .apply("ruled", MINIMAL.replace("{enabled: false}", "{}") + rules.formatted(""))
        .succeeds();

    assertThat(cluster.awaitCondition("ruled", "Applied", "InvalidSpec"))
        .contains("authentication.enabled is required: write true");
    assertThat(objects("ruled").values())
        .filteredOn(object -> object.has("data"))
        .hasSize(1)
        .allSatisfy(
            settings ->
                assertThat(settings.at("/data/application.properties").asText())
                    .contains("rules.kept=")
                    .doesNotContain("rules.gone="));

    cluster.apply("ruled", MINIMAL + rules.formatted("gone: 'true',")).succeeds();
    cluster.awaitCondition("ruled", "Applied", "Applied");
    assertThat(objects("ruled").values())
        .filteredOn(object -> object.has("data"))
        .allMatch(settings -> settings.get("data").toString().contains("rules.gone="));
  }

  @Test
  void itWritesTokensOnlyToASecretThatIsMeantForIt() {
    cluster.kubectl("create", "secret", "generic", "own", "--from-literal=tokens=old");
    cluster
        .apply("tokens", MINIMAL + "\nreplicaCount: 0\npeerTokens: {secret: {name: own}}")
        .succeeds();
    cluster.kubectl("annotate", "refcache", "tokens", "refcache.io/rotate-peer-tokens=1");
    String read = "--output=go-template={{.data.tokens | base64decode}}";

    String remedy = cluster.awaitCondition("tokens", "PeerTokensRotated", "ForeignSecret");
    assertThat(cluster.kubectl("get", "secret", "own", read)).isEqualTo("old");

    cluster.kubectl(remedy.replaceFirst(".*kubectl ", "").split(" ", -1));
    cluster.awaitCondition("tokens", "PeerTokensRotated", "Rotated");
    assertThat(cluster.kubectl("get", "secret", "own", read)).matches("[0-9a-f]{64}");

    cluster.kubectl("delete", "secret", "own");
    cluster.awaitCondition("tokens", "PeerTokensRotated", "NoSecret");
  }

  @ParameterizedTest
  @CsvSource({
    "data,delete,persistentvolumeclaims",
    "data,delete,secrets",
    "data,list,secrets",
    "data,create,pods",
    "other,get,secrets",
    "other,create,deployments"
  })
  void itHasNoRightThatItDoesNotNeed(String namespace, String verb, String resource) {
    assertThat(
            cluster
                .start(
                    "kubectl",
                    "auth",
                    "can-i",
                    verb,
                    resource,
                    "--namespace=" + namespace,
                    "--as=system:serviceaccount:operators:refcache-operator")
                .fails())
        .startsWith("no");
  }

  private Map<String, JsonNode> objects(String name) {
    return Release.parse(
            cluster.kubectl(
                "get", KINDS, "--selector=refcache.io/cluster=" + name, "--output=json"))
        .get("items")
        .valueStream()
        .collect(toMap(OperatorIT::key, each -> each));
  }

  private static String key(JsonNode object) {
    return object.get("kind").asText() + "/" + object.at("/metadata/name").asText();
  }

  /** The API server adds defaults, and drops what is empty or false. */
  private static void assertContains(JsonNode live, JsonNode wanted, String path) {
    if (wanted.isObject()) {
      wanted.forEachEntry(
          (field, value) -> assertContains(live.path(field), value, path + "/" + field));
    } else if (wanted.isArray()) {
      IntStream.range(0, wanted.size())
          .forEach(i -> assertContains(live.path(i), wanted.get(i), path + "/" + i));
    } else {
      assertThat(live.asText(wanted.isBoolean() ? "false" : ""))
          .as(path)
          .isEqualTo(wanted.asText());
    }
  }
}
