package io.refcache.settings;

import static io.refcache.settings.Settings.PERSIST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final String TTL = PERSIST + "reference-cache-ttl";

  @Test
  void refsAreCachedForAQuarterOfAnHourByDefault() {
    CacheSettings cache = properties(Map.of()).cache();

    assertThat(cache.refTtl()).hasMinutes(15);
    assertThat(cache.negativeTtl()).hasMinutes(15);
    assertThat(cache.staleIfError()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"PT5M", "pt5m", "5m", "5 M", " 300s ", "300", "300000ms"})
  void aDurationMayBeSpeltInAnyUsualWay(String text) {
    assertThat(properties(Map.of(TTL, text)).cache().negativeTtl()).hasMinutes(5);
  }

  @Test
  void theEnvironmentWorksAndServiceLinksInItAreNoMistake() {
    Settings settings =
        environment(
            Map.of(
                "NESSIE_VERSION_STORE_PERSIST_REFERENCE_CACHE_TTL", "PT1M",
                "NESSIE_VERSION_STORE_PERSIST_CACHE_ENABLE_SOFT_REFERENCES", "false",
                "REFCACHE_SERVICE_HOST", "192.0.2.1",
                "REFCACHE_MANAGEMENT_PORT_9000_TCP_ADDR", "192.0.2.1"));

    assertThat(settings.cache().refTtl()).hasMinutes(1);
  }

  /** Each group of Nessie 0.99.0's settings, with values that a deployment on PostgreSQL has. */
  @Test
  void aNessieDeploymentsOwnSettingsAreTaken() {
    String url = "jdbc:postgresql://postgres/nessie";
    var values = new HashMap<String, String>();
    """
    nessie.version.store.type=JDBC2
    nessie.version.store.events.enable=false
    nessie.version.store.events.retry.max-attempts=3
    nessie.version.store.cassandra.dml-timeout=PT3S
    nessie.version.store.persist.jdbc.datasource=postgresql
    nessie.version.store.persist.jdbc.fetch-size=100
    nessie.version.store.persist.namespace-validation=true
    nessie.version.store.persist.repository-id=
    nessie.version.store.persist.commit-retries=10
    nessie.version.store.persist.rocks.database-path=/tmp/rocks
    nessie.version.store.persist.bigtable.instance-id=nessie
    nessie.version.store.persist.dynamodb.table-prefix=a
    nessie.server.default-branch=trunk
    nessie.server.send-stacktrace-to-client=false
    nessie.server.access-checks-batch-size=100
    nessie.server.authentication.anonymous-path-prefixes=/tree
    nessie.server.authorization.type=CEL
    nessie.secrets.cache.enabled=true
    nessie.metrics.tags.team=data
    nessie.catalog.validate-secrets=true
    nessie.catalog.service.imports.max-concurrent=32
    quarkus.datasource.postgresql.username=nessie
    quarkus.datasource.postgresql.jdbc.max-size=20
    quarkus.otel.exporter.otlp.traces.endpoint=http://collector:4317
    quarkus.otel.traces.sampler.arg=1.0d
    """
        .lines()
        .forEach(line -> values.put(line.split("=", 2)[0], line.split("=", 2)[1]));
    values.put("quarkus.datasource.postgresql.jdbc.url", url);
    var variables = new HashMap<String, String>();
    values.forEach(
        (name, value) -> variables.put(Assignment.flatten(name).toUpperCase(Locale.ROOT), value));

    for (Settings settings : List.of(properties(values), environment(variables))) {
      assertThat(settings.database().dataSource().values()).containsEntry("jdbc.url", url);
      assertThat(settings.database().defaultBranch()).isEqualTo("trunk");
    }
  }

  @Test
  void aRuleMayComeFromTheEnvironment() {
    String rule = "ref.matches('^dev-[a-z]+$')";
    var values =
        Map.of(
            "NESSIE_SERVER_AUTHORIZATION_ENABLED",
            "true",
            "NESSIE_SERVER_AUTHORIZATION_RULES_OWN_BRANCH",
            rule);

    assertThat(environment(values).access().rules().values()).containsExactly(rule);
  }

  @Test
  void aMisspeltVariableIsNamedOnceWithTheRightSpelling() {
    assertThatThrownBy(() -> environment(Map.of("REFCACHE_CACHE_ENABLE", "false")))
        .hasMessage(
            "Wrong settings:\n  REFCACHE_CACHE_ENABLE: is not a setting of Refcache;"
                + " did you mean REFCACHE_CACHE_ENABLED?");
  }

  @ParameterizedTest
  @CsvSource({
    "nessie.version.store.persist.reference-cache-ttl, soon, a duration",
    "nessie.version.store.persist.reference-cache-ttl, PT-1S, from zero",
    "nessie.version.store.persist.reference.cache.ttl, PT1S, did you mean",
    "nesie.version.store.persist.reference-cache-ttl, PT1S, did you mean",
    "nessie.version.store.persist.cache-capacity-mb, 9999999, does not fit",
    "nessie.version.store.persist.cache-capacity-mb, 64MB, whole number",
    "nessie.version.store.persist.cache-capacity-fraction-of-heap, 60, fraction",
    "nessie.version.store.persist.cache-invalidations.service-names, http://peers, name or address",
    "nessie.version.store.persist.cache-invalidations.service-names, peers:99999, 65535",
    "%prod.refcache.cache.enable, false, did you mean refcache.cache.enabled",
    "nessie.version.store.type, IN_MEMORY, JDBC",
    "nessie.version.store.persist.namespace-validation, false, have clients create namespaces",
    "nessie.server.authorization.type, POLARIS, write the rules as",
    "nessie.server.default-branch, a..b, branch name",
    "quarkus.datasource.postgresql.username, me, a datasource that is not in use",
    "quarkus.datasource.jdbc.ulr, jdbc:postgresql:x, did you mean quarkus.datasource.jdbc.url",
    "quarkus.datasource.jdbc.url, postgres://host/db, jdbc:postgresql://host",
    "refcache.cache.enabled, maybe, true or false",
    "quarkus.redis.hosts, localhost:6379, redis://host:6379",
    "quarkus.redis.hosts, 'redis://a, redis://b', several hosts need",
    "quarkus.redis.hosts, redis://user:secret@my_redis:6379, host name with _",
    "quarkus.redis.hosts, redis://:p@ss@redis, percent-encoded",
    "quarkus.redis.hosts, redis://redis:port, redis://host:6379",
    "quarkus.redis.hosts, redis://redis/first, redis://host:6379",
    "refcache.access.keys.max-age, 1m, twice refcache.access.keys.refresh-interval",
    "quarkus.redis.host, redis://a, did you mean quarkus.redis.hosts",
    "quarkus.redis.replicas, share, primaries only",
    "nessie.server.authorization.rule.readers, true, not a setting",
    "nessie.server.authentication.anonymous-paths, /api/*, exact paths",
    "quarkus.http.auth.permission.all.policy, authenticated, is not applied",
    "refcache.anything, 1, not a setting",
  })
  void aWrongSettingIsNamed(String name, String value, String hint) {
    assertThatThrownBy(() -> properties(Map.of(name, value)))
        .hasMessageContainingAll(name + ": ", hint);
  }

  @Test
  void allProblemsAreInOneMessageThatHoldsNoToken() {
    var wrong =
        Map.of(
            TTL,
            "0",
            PERSIST + "reference-cache-negative-ttl",
            "1m",
            "refcache.refs.stale-if-error",
            "1m",
            PERSIST + "cache-invalidations.valid-tokens",
            "top secret",
            "refcache.embedded.enabled",
            "false");

    assertThatThrownBy(() -> properties(wrong))
        .hasMessageContainingAll("negative-ttl:", "stale-if-error:", "valid-tokens:", "jdbc.url:")
        .hasMessageNotContaining("secret");
  }

  @ParameterizedTest
  @CsvSource({
    "peers, peers:9000",
    "=10.0.0.1, 10.0.0.1:9000",
    "peers.data.svc.cluster.local.:9001, peers.data.svc.cluster.local.:9001",
    "::1, [::1]:9000",
    "=[fd00::1]:81, [fd00::1]:81",
  })
  void serviceNamesTakeEveryForm(String text, String meaning) {
    assertThat(ServiceName.parse(text, 9000)).hasToString(meaning);
  }

  @ParameterizedTest
  @CsvSource({"4000, 2400", "512, 256", "256, 64", "100, 25"})
  void theCacheLeavesRoomInTheHeap(long heapMebibytes, long cacheMebibytes) {
    var reader = new SettingsReader(new SmallRyeConfigBuilder().build());

    assertThat(CacheSettings.read(reader, heapMebibytes << 20).capacityBytes())
        .isEqualTo(cacheMebibytes << 20);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"pa$$ w\\o,rd | pa$$ w\\o,rd", "a${b | a${b", "${other} | referred"})
  void aPasswordIsTakenAsWrittenUnlessItIsAReference(String written, String password) {
    var values = Map.of("quarkus.datasource.password", written, "other", "referred");

    assertThat(properties(values).database().dataSource().values().get("password"))
        .isEqualTo(password);
  }

  @Test
  void aNameIsCheckedWithoutItsProfile() {
    assertThat(properties(Map.of("%dev,test." + TTL, "PT1M")).cache().refTtl()).hasMinutes(15);
    assertThat(environment(Map.of("_DEV_REFCACHE_CACHE_ENABLED", "false")).cache().enabled())
        .isTrue();
    assertThatThrownBy(() -> environment(Map.of("_PROD_REFCACHE_CACHE_ENABLE", "false")))
        .hasMessageContaining("_PROD_REFCACHE_CACHE_ENABLE: is not a setting")
        .hasMessageNotContaining("%prod");
  }

  @Test
  void theSwitchTurnsEveryCacheOff() {
    CacheSettings cache = properties(Map.of("refcache.cache.enabled", "FALSE", TTL, "1h")).cache();

    assertThat(cache.enabled()).isFalse();
    assertThat(cache.refTtl()).isEqualTo(Duration.ZERO);
  }

  static Settings properties(Map<String, String> values) {
    return Settings.from(
        new SmallRyeConfigBuilder()
            .addDefaultInterceptors()
            .withSources(new PropertiesConfigSource(values, "test", 100))
            .build());
  }

  private static Settings environment(Map<String, String> values) {
    return Settings.from(
        new SmallRyeConfigBuilder().withSources(new EnvConfigSource(values, 300)).build());
  }
}
