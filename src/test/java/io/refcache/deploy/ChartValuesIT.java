package io.refcache.deploy;

import static io.refcache.deploy.Release.CHART;
import static io.refcache.deploy.Release.EVERYTHING;
import static io.refcache.deploy.Release.helm;
import static io.refcache.deploy.Release.render;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.release.LatestRelease;
import io.refcache.settings.Parsers;
import io.refcache.settings.Settings;
import io.refcache.settings.WarehouseSettings;
import io.refcache.testing.Programs;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
        .containsEntry("quarkus.redis.hosts", "redis://a:6379,redis://b:6379")
        .containsEntry("quarkus.redis.client-type", "cluster")
        .containsEntry("nessie.server.authentication.enabled", "true")
        .containsEntry("quarkus.oidc.auth-server-url", "https://login.example.com/realm")
        .containsEntry("quarkus.oidc.client-id", "catalog")
        .containsEntry("quarkus.oidc.token.issuer", "https://issuer.example.com")
        .containsEntry("quarkus.oidc.token.audience", "refcache")
        .containsEntry("nessie.server.authorization.enabled", "true")
        .containsEntry("nessie.server.authorization.rules.all", "role == 'admin'")
        .containsEntry("quarkus.http.insecure-requests", "disabled")
        .containsEntry("quarkus.http.ssl-port", "19120")
        .containsEntry("refcache.peers.tls.server-name", "cat-refcache-mgmt.data.svc")
        .containsEntry("quarkus.log.console.json.enabled", "true")
        .containsEntry("refcache.traces.sample-ratio", "0.01")
        .containsEntry("refcache.traces.endpoint", "http://collector:4318");
  }

  @Test
  void aNodeFindsItsWarehousesAndTheirSecrets() {
    var release =
        render(
            """
    catalog:
      iceberg:
        defaultWarehouse: lake
        configDefaults: {rest-page-size: 100}
        warehouses: [{name: lake, location: "s3://my.bucket/tables"}, {name: azure, location: "abfss://data@account.dfs.core.windows.net"}]
      storage:
        s3:
          defaultOptions: {region: eu-west-1, pathStyleAccess: true, accessKeySecret: {name: lake, awsAccessKeyId: id, awsSecretAccessKey: key}}
          buckets: [{name: my.bucket, pathStyleAccess: false, clientIam: {enabled: true, roleArn: "arn:aws:iam::123456789012:role/lake"}}]
        adls:
          filesystems: [{name: data, sasTokenSecret: {name: azure, sasToken: sas}}]
    """);
    Map<String, String> settings = new HashMap<>();
    // Each Secret's key stands for its value.
    release
        .serverPod()
        .findValues("items")
        .forEach(items -> settings.put(items.at("/0/path").asText(), items.at("/0/key").asText()));
    settings.keySet().removeIf(variable -> !variable.startsWith("STORAGE_SECRET_"));
    release
        .settings()
        .forEach(
            (name, value) -> {
              if (name.toString().startsWith("nessie.catalog.")) {
                settings.put(name.toString(), value.toString());
              }
            });

    var catalog =
        Settings.from(
                new SmallRyeConfigBuilder()
                    .addDefaultInterceptors()
                    .withDefaultValues(settings)
                    .build())
            .catalog();
    assertThat(catalog.defaultWarehouse()).isEqualTo("lake");
    assertThat(catalog.warehouses())
        .allMatch(each -> each.defaults().equals(Map.of("rest-page-size", "100")))
        .extracting(WarehouseSettings::options)
        .containsExactly(
            Map.of("sas-token.key", "sas"),
            Map.of(
                "region",
                "eu-west-1",
                "path-style-access",
                "false",
                "access-key.name",
                "id",
                "access-key.secret",
                "key",
                "client-iam.enabled",
                "true",
                "client-iam.assume-role",
                "arn:aws:iam::123456789012:role/lake"));
  }

  @Test
  void zeroAndFalseAreValues() {
    assertThat(render("cache: {enabled: false, referenceTtl: 0, capacityMb: 0}").settings())
        .containsEntry("refcache.cache.enabled", "false")
        .containsEntry(PERSIST + "reference-cache-ttl", "0")
        .containsEntry(PERSIST + "cache-capacity-mb", "0");
  }

  @Test
  void valuesJustInsideTheChecksAreAccepted() {
    String larger = "resources: {limits: {memory: 2Gi}}";
    String ownHeap = "extraEnv: [{name: JAVA_TOOL_OPTIONS, value: -Xmx1200m}]";

    for (String room : List.of(larger, ownHeap)) {
      var release =
          render(room, "cache: {capacityMb: 1024, referenceTtl: 0, referenceNegativeTtl: PT0S}");
      assertThat(release.settings()).containsEntry(PERSIST + "cache-capacity-mb", "1024");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"1h30m", "1h 30m", "2H", "1.5s", "500ms", "7d", "P1DT12H", "pt90s"})
  void aDurationThatANodeTakesIsPassedOn(String duration) {
    var release = render("cache: {referenceTtl: %s}".formatted(duration));

    assertThat(Parsers.duration(duration)).isPositive();
    assertThat(release.settings()).containsEntry(PERSIST + "reference-cache-ttl", duration);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PT1.5H", "PT30M1H", "PT", "1w"})
  void aDurationThatANodeRefusesIsRefused(String duration) {
    String values = "cache: {referenceTtl: %s}".formatted(duration);

    assertThatIllegalArgumentException().isThrownBy(() -> Parsers.duration(duration));
    assertThat(helm(List.of("template", CHART), values).fails()).contains("must be a duration");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {limits: {memory: 900M}}  | {requests: {memory: 900M}, limits: {memory: 900M}}
          {requests: {memory: 4Gi}} | {requests: {memory: 4Gi}, limits: {memory: 4Gi}}
          {limits: {cpu: 0.2}}      | {requests: {cpu: 0.2}, limits: {cpu: 0.2}}
          {requests: {memory: 1Gi}, limits: {memory: 4e9}} | {requests: {memory: 1Gi}}
          """)
  void aDefaultMakesWayForARequestOrLimitThatIsSet(String given, String expected) {
    var release =
        render("{resources: %1$s, cleanup: {enabled: true, resources: %1$s}}".formatted(given));

    for (JsonNode pod : List.of(release.serverPod(), release.cleanupPod())) {
      JsonNode resources = pod.at("/spec/containers/0/resources");
      Release.parse(expected)
          .forEachEntry(
              (side, amounts) ->
                  assertThat(resources.get(side).properties()).containsAll(amounts.properties()));
    }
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
            authorization:
              enabled: true
              rules:
                sales: |
                  path.matches('^ventes\\\\.été#{{x}}') &&
                  role=='a:b'
            advancedConfig: {"odd key=a:b": c}
            """);

    assertThat(release.settings())
        .containsEntry(
            "nessie.server.authorization.rules.sales",
            "path.matches('^ventes\\\\.été#{{x}}') &&\nrole=='a:b'")
        .containsEntry("odd key=a:b", "c");
  }

  @Test
  void changedRulesReplaceThePodsOnlyOnRequest() {
    String rules = "authorization: {enabled: true, restartOnChange: %s, rules: {all: '%s'}}";

    assertThat(render(rules.formatted(false, "true")).serverPod())
        .isEqualTo(render(rules.formatted(false, "false")).serverPod());
    assertThat(render(rules.formatted(true, "true")).serverPod())
        .isNotEqualTo(render(rules.formatted(true, "false")).serverPod());
  }

  /** Which is what {@code helm upgrade --reuse-values} does. */
  @Test
  void itRendersWithOnlyTheReleasedDefaults(@TempDir Path chart) throws IOException {
    Programs.run("cp", "-r", Release.CHART + "/.", chart.toString());
    Files.copy(
        LatestRelease.file(Release.CHART + "/values.yaml"),
        chart.resolve("values.yaml"),
        StandardCopyOption.REPLACE_EXISTING);

    var release =
        Release.of(
            Release.helm(
                List.of("template", "cat", chart.toString()),
                "backup: {enabled: true, claimName: kept, schedule: '@daily'}"));

    assertThat(release.only("CronJob").at("/spec/jobTemplate/spec/activeDeadlineSeconds").asInt())
        .isPositive();
    assertThat(release.settings()).isEqualTo(render().settings());
  }

  @Test
  void aMountedSecretDoesNotOverrideTheUsersVariable() {
    JsonNode volumes =
        render("extraEnv: [{name: QUARKUS_DATASOURCE_USERNAME, value: ada}]")
            .serverPod()
            .at("/spec/volumes");

    assertThat(volumes.findValuesAsText("path"))
        .contains("QUARKUS_DATASOURCE_PASSWORD")
        .doesNotContain("QUARKUS_DATASOURCE_USERNAME");
  }

  @Test
  void credentialsComeFromExistingSecrets() {
    var release = render(EVERYTHING);

    assertThat(release.all("Secret")).isEmpty();
    assertThat(release.serverContainer().get("env"))
        .filteredOn(variable -> variable.path("valueFrom").has("secretKeyRef"))
        .map(ChartValuesIT::source)
        .containsExactlyInAnyOrder(
            "QUARKUS_REDIS_PASSWORD redis/password",
            "QUARKUS_OIDC_CREDENTIALS_SECRET login/client-secret");
    assertThat(release.serverPod().at("/spec/volumes").findValue("sources").findValues("secret"))
        .map(
            secret ->
                "%s %s/%s"
                    .formatted(
                        secret.at("/items/0/path").asText(),
                        secret.path("name").asText(),
                        secret.at("/items/0/key").asText()))
        .containsExactlyInAnyOrder(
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
          redis: {clientType: sharded}                        | 'standalone'
          jdbc: {jdbcUrl: 'postgres://host/db'}               | must name a PostgreSQL database
          extraEnv: [{name: A, value: 1}]                     | want string
          networkPolicy: {monitoring: [{}]}                   | /networkPolicy/monitoring/0
          cleanup: {schedule: daily}                          | /cleanup/schedule
          jdbc: {jdbcUrl: ''}                                 | jdbc.jdbcUrl is required
          jdbc: {jdbcUrl: 'jdbc:postgresql:db?password=x'}    | jdbc.jdbcUrl holds a password
          redis: {hosts: ['redis://:x@redis']}                | redis.hosts holds a password
          cache: {referenceTtl: 15}                           | cache.referenceTtl is 15, but must be a duration
          cleanup: {grace: 1 week}                            | cleanup.grace is 1 week, but must be a duration
          authentication: {enabled: true, audience: refcache} | need authentication.oidcAuthServerUrl
          authorization: {enabled: true}                      | needs authorization.rules
          authorization: {rules: {all: 'true'}}               | set authorization.enabled
          redis: {hosts: ['redis://my_redis:6379']}           | host name with _
          redis: {hosts: ['redis://a', 'redis://b']}          | several redis.hosts need
          cache: {referenceTtl: 0, referenceNegativeTtl: 1m}  | cannot apply while
          cache: {referenceTtl: 0s, referenceNegativeTtl: 1m} | cannot apply while
          cache: {capacityMb: 1024}                           | at most 967
          {cache: {capacityMb: 1300}, resources: {limits: {memory: 2G}}} | at most 1201
          resources: {limits: {memory: 511Mi}}                | resources.limits.memory is 511Mi, but must be at least 512Mi
          maintenance: {resources: {limits: {memory: 512M}}}  | maintenance.resources.limits.memory is 512M, but must be at least 512Mi
          extraEnv: [{name: JAVA_TOOL_OPTIONS, value: -Xmx2g}] | has room for at most -Xmx1236m
          resources: {limits: {memory: 2GB}}                  | 2GB has no unit that Kubernetes knows
          resources: {requests: {cpu: 2}, limits: {cpu: 1}}   | resources.requests.cpu is 2, which exceeds
          tracing: {enabled: true}                            | needs tracing.endpoint
          tracing: {enabled: true, endpoint: 'http://c:4317'} | OTLP over gRPC
          ingress: {enabled: true}                            | needs ingress.hosts
          prometheusRule: {enabled: true}                     | needs serviceMonitor.enabled
          authentication: {enabled: null}                     | authentication.enabled is required: write true
          authentication: {enabled: true, oidcAuthServerUrl: 'https://login'} | needs authentication.audience
          {authorization: {enabled: true, rules: {a: b}}, advancedConfig: {nessie.server.authorization.rules.a: c}} | keep one
          service: {portNumber: 9000}                         | the management port would be public
          service: {portName: http-mgmt}                      | portName must differ
          shutdown: {delaySeconds: 40}                        | before it gives up its lease
          autoscaling: {enabled: true, maxReplicas: 2}        | minReplicas exceeds
          podLabels: {app.kubernetes.io/name: other}          | the chart sets app.kubernetes.io/name
          advancedConfig: {quarkus: {management.port: 1}}     | the chart sets quarkus.management.port
          """)
  void aMistakeIsRefusedByName(String values, String message) {
    assertThat(helm(List.of("template", CHART), values).fails()).contains(message);
  }

  @Test
  void noSecretReachesTheConfigMap() {
    String values =
        """
        tracing: {enabled: true, endpoint: 'https://me:SECRET@collector'}
        catalog:
          iceberg:
            configDefaults: {s3.secret-access-key: SECRET, s3.session-token: SECRET, credential: SECRET}
            warehouses:
              - name: lake
                location: s3://lake
                configOverrides: {adls.sas-token.account: SECRET, header.X-Api: SECRET, token: SECRET}
          storage: {gcs: {defaultOptions: {encryptionKey: SECRET}}}
        advancedConfig:
          azure.key: SECRET
          google: {token: SECRET}
          lake.secret: SECRET
          MY_PASSWORD: SECRET
          my.clientSecret: SECRET
          quarkus.oidc.credentials.jwt.key: SECRET
          quarkus.datasource.jdbc.url: jdbc:postgresql:db?sslpassword=SECRET
          quarkus.datasource.password: SECRET
          quarkus.datasource.jdbc.additional-jdbc-properties.sslpassword: SECRET
          quarkus.redis.hosts: ['redis://a', 'redis://:SECRET@b']
          nessie.version.store.persist.cache-invalidations.valid-tokens: SECRET
        """;
    int secrets = values.split("SECRET", -1).length - 1;

    for (String secret : List.of("hush", "${UNSET:hush}", "${A}hush")) {
      String message = helm(List.of("template", CHART), filled(values, secret)).fails();
      assertThat(message).doesNotContain("hush");
      assertThat(message.lines().filter(line -> line.contains("readable in a ConfigMap")))
          .hasSize(secrets);
    }
    assertThat(render(filled(values, "${FROM_A_SECRET}")).settings())
        .containsEntry("azure.key", "${FROM_A_SECRET}");
    assertThat(
            render(
                    """
                    authorization: {enabled: true, rules: {by-key: 'true == true'}}
                    advancedConfig:
                      refcache.access.remember-tokens: 5s
                      quarkus.http.cors.headers: authorization
                      nessie.catalog.service.s3.default-options.access-key: urn:nessie-secret:quarkus:lake
                    """)
                .settings())
        .containsEntry("refcache.access.remember-tokens", "5s");
  }

  /** In quotes where it is a whole value, since braces end one in YAML. */
  private static String filled(String values, String secret) {
    return values.replace(": SECRET", ": 'SECRET'").replace("SECRET", secret);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          hosts: [{host: a.example}] ¦ http://a.example
          hosts: [{host: a.example, paths: [/api/v2, /iceberg]}], tls: [{hosts: [a.example]}] ¦ https://a.example
          hosts: [{host: a.example, paths: ['/cat(/|$)(.*)']}], tls: [{hosts: ['*.example']}] ¦ https://a.example/cat
          hosts: [{host: a.example, paths: [{path: /apis/cat/iceberg}]}, {host: b.example, paths: ['/.*']}], tls: [{hosts: [b.example]}] ¦ http://a.example/apis/cat,https://b.example
          """)
  void theNodesAreToldTheUrlsOfTheIngress(String ingress, String urls) {
    var release = render("ingress: {enabled: true, %s}".formatted(ingress));

    assertThat(release.serverContainer().get("env"))
        .filteredOn(variable -> variable.path("name").asText().equals("REFCACHE_PUBLIC_URLS"))
        .map(variable -> variable.path("value").asText())
        .containsExactly(urls + ",http://cat-refcache.data.svc:19120");
    assertThat(release.settings()).containsEntry("quarkus.shutdown.delay", "PT25S");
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
