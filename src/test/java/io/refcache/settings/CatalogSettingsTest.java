package io.refcache.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.iceberg.warehouse.Warehouses;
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
            "NESSIE_CATALOG_SERVICE_GCS_DEFAULT_OPTIONS_PROJECT_ID",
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
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          warehouses.lake.location ¦ hdfs://cluster/lake ¦ a location that starts with
          warehouses.lake.location ¦ s3://lake/../x ¦ has no ..
          warehouses.other.locaton ¦ s3://other ¦ did you mean nessie.catalog.warehouses.other.location?
          warehouse.other.location ¦ s3://other ¦ did you mean nessie.catalog.warehouses.other.location?
          warehouses.other.iceberg-config-defaults.a ¦ b ¦ a warehouse that has a location
          default-warehouse ¦ pond ¦ write one of [lake]
          default-warehous ¦ lake ¦ did you mean nessie.catalog.default-warehouse?
          iceberg-config-default.a ¦ b ¦ did you mean nessie.catalog.iceberg-config-defaults.
          iceberg-config-overrides.a ¦ 'b' ¦ quotes
          service.s3.default-options.region ¦ "eu-west-1" ¦ quotes
          service.s3.default-options.region ¦ eu-west-1 # Ireland ¦ comment
          service.s3.default-options.region ¦ eu-west-1; ¦ a region such as
          service.s3.default-options.region ¦ ${unset} ¦ not set
          service.s3.default-options.regoin ¦ eu-west-1 ¦ default-options.region?
          service.s3.region ¦ eu-west-1 ¦ not a setting
          service.s3.default-options.access-key ¦ urn:nessie-secret:vault:key ¦ no other source of secrets
          service.s3.default-options.access-key ¦ urn:nessie-secret:quarkus:key ¦ key.name is not set
          service.s3.default-options.endpoint ¦ minio:9000 ¦ a URL such as
          service.s3.buckets.lake.path-style-access ¦ maybe ¦ true or false
          service.s3.buckets.laek.endpoint ¦ http://minio ¦ buckets.lake.endpoint?
          service.s3.buckets.lake.externl-endpoint ¦ http://minio ¦ buckets.lake.external-endpoint?
          service.s3.buckets.elsewhere.endpoint ¦ http://minio ¦ nor of its bucket
          service.s3.default-options.client-iam.session-duration ¦ PT5M ¦ from PT15M to PT12H
          service.s3.buckets.lake.server-iam.session-duration ¦ PT13H ¦ from PT15M to PT12H
          service.s3.default-options.client-iam.assume-role ¦ lake ¦ a role such as
          service.s3.default-options.client-iam.role-session-name ¦ my session ¦ 2 to 64
          service.s3.buckets.lake.client-iam.statements[0] ¦ {} ¦ move it into the role
          """)
  void aWrongOrMisspeltSettingStopsTheStart(String name, String value, String cause) {
    var values =
        new HashMap<>(
            Map.of(
                LAKE,
                "s3://lake/x",
                S3 + "default-options.client-iam.enabled",
                "true",
                S3 + "default-options.client-iam.assume-role",
                "arn:aws:iam::123456789012:role/lake",
                S3 + "http.read-timeout",
                "${unset}",
                S3 + "buckets.lake.allow-cross-region-access-point",
                "true"));
    assertThat(read(values).warehouses()).hasSize(1);

    values.put("nessie.catalog." + name, value);
    assertThatThrownBy(() -> read(values))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll("nessie.catalog." + name + ": ", cause);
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
