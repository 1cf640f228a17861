package io.refcache.deploy;

import static io.refcache.deploy.Release.CHART;
import static io.refcache.deploy.Release.EVERYTHING;
import static io.refcache.deploy.Release.helm;
import static io.refcache.deploy.Release.render;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the chart's values become the service's settings, and which values it refuses. */
class ChartValuesIT {
  private static final String PERSIST = "nessie.version.store.persist.";

  @Test
  void theChartPassesStrictLint() {
    helm(List.of("lint", "--strict", CHART)).succeeds();
    helm(List.of("lint", "--strict", CHART), EVERYTHING).succeeds();
  }

  @Test
  void twoRendersAreIdentical() {
    assertThat(render()).isEqualTo(render());
    assertThat(render(EVERYTHING)).isEqualTo(render(EVERYTHING));
  }

  @Test
  void byDefaultBothPortsAreOpenAndNoDatabaseIsEmbedded() {
    assertThat(render().settings())
        .containsEntry("refcache.embedded.enabled", "false")
        .containsEntry("quarkus.http.host", "0.0.0.0")
        .containsEntry("quarkus.management.host", "0.0.0.0")
        .doesNotContainKeys(PERSIST + "reference-cache-ttl", PERSIST + "cache-capacity-mb");
  }

  @Test
  void everyValueReachesItsSetting() {
    assertThat(render(EVERYTHING).settings())
        .containsEntry(PERSIST + "reference-cache-ttl", "5m")
        .containsEntry(PERSIST + "reference-cache-negative-ttl", "PT30S")
        .containsEntry(PERSIST + "cache-capacity-mb", "128")
        .containsEntry("quarkus.http.insecure-requests", "disabled")
        .containsEntry("quarkus.http.ssl-port", "19120")
        .containsEntry("refcache.peers.tls.server-name", "cat-refcache-mgmt.data.svc");
  }

  @Test
  void zeroAndFalseAreValues() {
    assertThat(render("cache: {enabled: false, referenceTtl: 0, capacityMb: 0}").settings())
        .containsEntry("refcache.cache.enabled", "false")
        .containsEntry(PERSIST + "reference-cache-ttl", "0")
        .containsEntry(PERSIST + "cache-capacity-mb", "0");
  }

  @Test
  void advancedSettingsAreFlatOrNestedAndWin() {
    var release =
        render(
            """
            advancedConfig:
              refcache: {limits.max-body-bytes: 33554432, cache: {enabled: false}}
              quarkus.log.category."io.refcache".level: DEBUG
              quarkus.http.cors.origins: [https://a, https://b]
              quarkus.datasource.password: ${MY_PASSWORD}
              fraction: 0.25
            """);

    assertThat(release.settings())
        .containsEntry("refcache.limits.max-body-bytes", "33554432")
        .containsEntry("refcache.cache.enabled", "false")
        .containsEntry("quarkus.log.category.\"io.refcache\".level", "DEBUG")
        .containsEntry("quarkus.http.cors.origins", "https://a,https://b")
        .containsEntry("quarkus.datasource.password", "${MY_PASSWORD}")
        .containsEntry("fraction", "0.25");
  }

  @Test
  void textStaysOneSetting() {
    var release =
        render(
            """
            advancedConfig:
              "odd key=a:b": c
              lines: |
                path.matches('^ventes\\\\.été#{{x}}') &&
                role=='a:b'
            """);

    assertThat(release.settings())
        .containsEntry("lines", "path.matches('^ventes\\\\.été#{{x}}') &&\nrole=='a:b'")
        .containsEntry("odd key=a:b", "c");
  }

  @Test
  void credentialsComeFromExistingSecrets() {
    var release = render(EVERYTHING);

    assertThat(release.all("Secret")).isEmpty();
    assertThat(release.serverContainer().get("env"))
        .filteredOn(variable -> variable.has("valueFrom"))
        .map(ChartValuesIT::source)
        .containsExactly(
            "QUARKUS_DATASOURCE_USERNAME database/user",
            "QUARKUS_DATASOURCE_PASSWORD database/pass",
            "NESSIE_VERSION_STORE_PERSIST_CACHE_INVALIDATIONS_VALID_TOKENS peers/tokens");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          replicas: 3                                         | 'replicas' not allowed
          cache: {referenceTTL: 5m}                           | 'referenceTTL' not allowed
          replicaCount: -1                                    | /replicaCount
          cache: {capacityMb: 1Gi}                            | /cache/capacityMb
          jdbc: {jdbcUrl: 'postgres://host/db'}               | ^(jdbc:postgresql:
          extraEnv: [{name: A, value: 1}]                     | want string
          networkPolicy: {monitoring: [{}]}                   | /networkPolicy/monitoring/0
          jdbc: {jdbcUrl: ''}                                 | jdbc.jdbcUrl is required
          jdbc: {jdbcUrl: 'jdbc:postgresql:db?password=x'}    | jdbc.jdbcUrl holds a password
          cache: {referenceTtl: 15}                           | cache.referenceTtl is 15, but must be a duration
          ingress: {enabled: true}                            | needs ingress.hosts
          prometheusRule: {enabled: true}                     | needs serviceMonitor.enabled
          service: {portNumber: 9000}                         | the management port would be public
          service: {portName: http-mgmt}                      | portName must differ
          shutdown: {delaySeconds: 40}                        | before it gives up its lease
          autoscaling: {enabled: true, maxReplicas: 2}        | minReplicas exceeds
          podLabels: {app.kubernetes.io/name: other}          | the chart sets app.kubernetes.io/name
          advancedConfig: {quarkus: {management.port: 1}}     | the chart sets quarkus.management.port
          advancedConfig: {quarkus.datasource.password: x}    | readable in a ConfigMap
          """)
  void aMistakeIsRefusedByName(String values, String message) {
    assertThat(helm(List.of("template", CHART), values).fails()).contains(message);
  }

  private static String source(JsonNode variable) {
    JsonNode secret = variable.at("/valueFrom/secretKeyRef");
    return "%s %s/%s"
        .formatted(
            variable.path("name").asText(),
            secret.path("name").asText(),
            secret.path("key").asText());
  }
}
