package io.refcache.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.warehouse.Warehouses;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogSettingsTest {
  private static final String LAKE = "nessie.catalog.warehouses.lake.location";
  private static final String S3 = "nessie.catalog.service.s3.";

  @Test
  void theEmbeddedDatabaseHasAWarehouseBesideItAndAnOutsideOneSaysWhatToSet() {
    assertThat(read(Map.of()).warehouses())
        .singleElement()
        .satisfies(local -> assertThat(local.location()).endsWith("/data/warehouse"));

    var none =
        new Warehouses(
            read(Map.of("quarkus.datasource.jdbc.url", "jdbc:postgresql://db/catalog")),
            new SimpleMeterRegistry());
    assertThatThrownBy(() -> none.select(null))
        .hasMessageContaining("Set nessie.catalog.warehouses.<name>.location");
  }

  @Test
  void variablesMeanWhatPropertiesDoAndABucketsOptionsWin() {
    var variables =
        Map.of(
            "NESSIE_CATALOG_DEFAULT_WAREHOUSE",
            "my-lake",
            "NESSIE_CATALOG_WAREHOUSES_MY_LAKE_LOCATION",
            "s3://my-bucket/a/b",
            "NESSIE_CATALOG_SERVICE_S3_DEFAULT_OPTIONS_REGION",
            "eu-west-1",
            "NESSIE_CATALOG_SERVICE_S3_DEFAULT_OPTIONS_ENDPOINT",
            "http://one",
            "NESSIE_CATALOG_SERVICE_S3_BUCKETS_MY_BUCKET_ENDPOINT",
            "http://two",
            "NESSIE_CATALOG_SERVICE_S3_BUCKETS_MY_BUCKET_EXTERNAL_ENDPOINT",
            "http://three",
            "NESSIE_CATALOG_SERVICE_S3_BUCKETS_OTHER_REGION",
            "us-west-2",
            "NESSIE_CATALOG_SERVICE_S3_DEFAULT_OPTIONS_ACCESS_KEY",
            "urn:nessie-secret:quarkus:lake-key",
            "LAKE_KEY_NAME",
            "id",
            "LAKE_KEY_SECRET",
            "a$$b");
    CatalogSettings settings =
        Settings.from(
                new SmallRyeConfigBuilder()
                    .addDefaultInterceptors()
                    .withSources(new EnvConfigSource(variables, 300))
                    .build())
            .catalog();

    assertThat(
            new Warehouses(settings, new SimpleMeterRegistry()).select(null).settings().options())
        .isEqualTo(
            Map.of(
                "region",
                "eu-west-1",
                "endpoint",
                "http://two",
                "external-endpoint",
                "http://three",
                "access-key.name",
                "id",
                "access-key.secret",
                "a$$b"));
    assertThat(settings.toString()).doesNotContain("a$$b");
  }

  @ParameterizedTest
  @CsvSource({
    LAKE + ", hdfs://cluster/lake, a location that starts with",
        LAKE + ", s3://lake/../x, cannot be used",
    S3 + "default-options.access-key, urn:nessie-secret:vault:key, no other source of secrets",
        S3 + "default-options.access-key, urn:nessie-secret:quarkus:key, key.name is not set",
    S3 + "buckets.lake.path-style-access, maybe, true or false",
        S3 + "default-options.endpoint, minio:9000, a URL such as"
  })
  void whatCannotBeHonouredStopsNoStartAndIsToldToTheClient(
      String name, String value, String cause) {
    var values =
        new HashMap<>(
            Map.of(
                LAKE,
                "s3://lake/x",
                "nessie.catalog.default-warehous",
                "typo",
                "nessie.catalog.service.s3.http.read-timeout",
                "${unset}"));
    values.put(name, value);
    var warehouses = new Warehouses(read(values), new SimpleMeterRegistry());

    assertThatThrownBy(() -> warehouses.select(null)).hasMessageContaining(cause);
  }

  @Test
  void statementsThatCannotBeAppliedTurnVendingOff() {
    var values =
        Map.of(
            LAKE,
            "s3://lake",
            S3 + "default-options.client-iam.enabled",
            "true",
            S3 + "buckets.lake.client-iam.statements[0]",
            "{}");

    assertThat(read(values).warehouses().get(0).flag("client-iam.enabled", false)).isFalse();
  }

  private static CatalogSettings read(Map<String, String> values) {
    return Settings.from(
            new SmallRyeConfigBuilder()
                .addDefaultInterceptors()
                .withSources(new PropertiesConfigSource(values, "test", 100))
                .build())
        .catalog();
  }
}
