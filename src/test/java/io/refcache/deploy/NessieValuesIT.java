package io.refcache.deploy;

import static io.refcache.deploy.Release.CHART;
import static io.refcache.deploy.Release.helm;
import static io.refcache.deploy.Release.render;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.settings.Settings;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values that were written for Nessie's chart work, or are refused with what to do instead. */
class NessieValuesIT {
  /**
   * Every group of Nessie's values, with its defaults and blanks, as in a file that began as a
   * copy.
   */
  static final String COPIED =
      """
      image: {configDir: /deployments/config}
      log:
        level: TRACE
        console: {enabled: true, threshold: ALL, json: false, format: "%d %s%n"}
        file: {enabled: false, logsDir: /deployments/logs, rotation: {fileSuffix: ~}}
        sentry: {enabled: false, dsn: ~}
        categories: {org.projectnessie: INFO}
      versionStoreType: JDBC2
      cassandra: {keyspace: nessie}
      rocksdb: {storageSize: 1Gi}
      dynamodb: {region: us-west-2}
      mongodb: {name: nessie}
      bigtable: {secret: {}}
      catalog:
        enabled: true
        iceberg:
          defaultWarehouse: ~
          warehouses: [{name: ~, location: ~, configDefaults: {}}, {name: lake, location: "s3://lake/"}]
          objectStoresHealthCheckEnabled: true
        storage:
          retryAfter: ~
          s3:
            defaultOptions:
              region: eu-west-1
              endpoint: ~
              authType: ~
              accessPoint: ~
              clientIam: {enabled: ~, policy: ~, statements: ~}
              accessKeySecret: {name: ~, awsAccessKeyId: ~, awsSecretAccessKey: ~}
            transport: {readTimeout: ~}
            sessionCredentials: {stsClientsCacheMaxEntries: ~}
          gcs:
            defaultOptions: {userProject: ~, oauth2TokenSecret: {name: ~, token: ~, expiresAt: ~}}
          adls:
            defaultOptions: {retryPolicy: ~, sasTokenSecret: {name: ~, sasToken: ~}}
            advancedConfig: {}
      advancedConfig: {nessie.version.store.persist: {jdbc.fetch-size: 100, namespace-validation: true}}
      authentication: {enabled: false, oidcAuthServerUrl: ~, oidcClientId: nessie, oidcClientSecret: {}}
      tracing: {enabled: false, endpoint: "http://otlp-collector:4317", sample: "1.0d", attributes: {}}
      metrics: {enabled: true, tags: {}}
      serviceMonitor: {enabled: true, interval: ""}
      configMapLabels: {team: data}
      service: {port: 19120, ports: [{name: nessie-http, number: 19120}], sessionAffinity: ClientIP, externalTrafficPolicy: Cluster}
      managementService: {portName: nessie-mgmt}
      extraServices: []
      ingress:
        enabled: true
        hosts: [{host: a.example.com, paths: [{path: /api, pathType: Exact}, /iceberg], service: {portName: nessie-http, nameSuffix: ""}}]
      deploymentStrategy: {}
      autoscaling: {enabled: false, targetMemoryUtilizationPercentage: ~}
      podDisruptionBudget: {enabled: true, minAvailable: ~, maxUnavailable: ~, annotations: {}}
      livenessProbe: {terminationGracePeriodSeconds: 30}
      extraInitContainers: [{name: wait, image: busybox}]
      """;

  @Test
  void aCopyOfNessiesValuesGivesSettingsThatANodeTakes() {
    Release release = render(COPIED);

    assertThat(settingsOf(release.settings()).catalog().warehouses())
        .singleElement()
        .satisfies(lake -> assertThat(lake.options()).isEqualTo(Map.of("region", "eu-west-1")));
    assertThat(release.settings())
        .containsEntry("quarkus.log.category.\"org.projectnessie\".level", "INFO");
    assertThat(release.only("Ingress").findValuesAsText("pathType"))
        .containsExactly("Exact", "Prefix");
    assertThat(release.get("Service", "server").at("/spec/sessionAffinity").asText())
        .isEqualTo("ClientIP");
    assertThat(release.get("ConfigMap", "server").at("/metadata/labels/team").asText())
        .isEqualTo("data");
    assertThat(release.serverPod().at("/spec/initContainers/0/name").asText()).isEqualTo("wait");
    assertThat(release.only("PodDisruptionBudget").at("/spec/maxUnavailable").asInt()).isOne();
    assertThat(render(COPIED, "catalog: {enabled: false}").settings().stringPropertyNames())
        .noneMatch(name -> name.startsWith("nessie.catalog."));
  }

  @Test
  void oneMessageSaysWhatToDoAboutEachValue() throws IOException {
    JsonNode rules = Release.parse(Files.readString(Path.of(CHART, "files/nessie-values.yaml")));
    var arguments = new ArrayList<>(List.of("template", CHART));
    rules.fieldNames().forEachRemaining(path -> arguments.add("--set=" + path + "=other"));
    String more =
        """
        image: {repository: projectnessie/nessie}
        service: {port: 8080}
        jdbc: {jdbcUrl: "jdbc:mariadb://db/nessie"}
        advancedConfig: {nessie.version.store.persist.repository-id: mine, quarkus.http.port: 1}
        """;

    String message = helm(arguments, more).fails();

    assertThat(rules.properties())
        .isNotEmpty()
        .allSatisfy(
            rule ->
                assertThat(message)
                    .contains(
                        rule.getKey()
                            + " is Nessie's: "
                            + rule.getValue().get("instead").asText()));
    assertThat(message)
        .contains(
            "Nessie's image",
            "must name a PostgreSQL database",
            "for 8080, use service.portNumber",
            "use refcache.database.schema",
            "sets quarkus.http.port");
  }

  @ParameterizedTest
  @CsvSource({
    "nessie.version.store.type, JDBC2, true",
    "nessie.version.store.type, ROCKSDB, false",
    "nessie.version.store.persist.jdbc.schema, nessie, false",
    "nessie.version.store.persist.namespace-validation, false, false",
    "nessie.version.store.persist.commit-retries, 3, true",
    "nessie.version.store.persist.rocks.database-path, /tmp, true",
    "nessie.version.store.persist.no-such-thing, 1, false",
    "nessie.server.authorization.type, CEL, true",
    "nessie.server.authorization.type, OTHER, false",
    "nessie.server.send-stacktrace-to-client, false, true",
    "nessie.version.store.persist.jdbc.datasource, mariadb, false",
    "nessie.server.authentication.enable, true, false",
    "nessie.server.authentication.anonymous-path-prefixes, /tree, true",
    "quarkus.datasource.db-kind, mariadb, false",
    "refcache.lease.term, 3s, true",
    "refcache.lease.terms, 3s, false"
  })
  void theChartAndANodeAgreeOnASetting(String name, String value, boolean accepted) {
    String variable = name.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT);

    assertThat(catchThrowable(() -> settingsOf(Map.of(name, value))) == null).isEqualTo(accepted);
    Map.of(
            name, "advancedConfig: {%s: '%s'}".formatted(name, value),
            variable, "extraEnv: [{name: %s, value: '%s'}]".formatted(variable, value))
        .forEach(
            (spelt, values) -> {
              Command template = helm(List.of("template", CHART), values);
              assertThat(accepted ? template.succeeds() : template.fails()).contains(spelt);
            });
  }

  private static Settings settingsOf(Map<?, ?> values) {
    var text = new HashMap<String, String>();
    values.forEach((name, value) -> text.put(name.toString(), value.toString()));
    return Settings.from(
        new SmallRyeConfigBuilder()
            .addDefaultInterceptors()
            .withSources(new PropertiesConfigSource(text, "chart", 100))
            .build());
  }
}
