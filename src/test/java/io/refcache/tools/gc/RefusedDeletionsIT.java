package io.refcache.tools.gc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.api.iceberg.FakeClouds;
import io.refcache.cluster.node.TestNode;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.Engine;
import io.refcache.iceberg.tables.Tables;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.testing.ConcurrentTest;
import io.refcache.testing.Minio;
import io.refcache.tools.Site;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.projectnessie.model.ContentKey;

/** A file is on record as deleted only once its store has confirmed that. */
class RefusedDeletionsIT extends GcCases {
  private static final String SERVICE = "nessie.catalog.service.";

  @ConcurrentTest
  void onGoogleCloudStorage() throws IOException {
    try (var clouds = new FakeClouds()) {
      String options = SERVICE + "gcs.default-options.";
      onFake(
          clouds,
          lake(
              "gs://lake/tables",
              Map.of(
                  options + "host", clouds.url(),
                  options + "auth-type", "ACCESS_TOKEN",
                  options + "oauth2-token.token", "token")));
    }
  }

  @ConcurrentTest
  void onAzure() throws IOException {
    try (var clouds = new FakeClouds()) {
      String options = SERVICE + "adls.default-options.";
      onFake(
          clouds,
          lake(
              "abfss://lake@account.dfs.core.windows.net/tables",
              Map.of(
                  options + "endpoint", clouds.url() + "/account",
                  options + "account.name", "account",
                  options + "account.secret", "a2V5")));
    }
  }

  @ConcurrentTest
  void onS3() {
    try (var minio = new Minio()) {
      var limited = new HashMap<>(minio.options());
      limited.put(Minio.OPTIONS + "server-iam.enabled", "true");
      limited.put(Minio.OPTIONS + "server-iam.assume-role", "arn:aws:iam::123456789012:role/lake");
      limited.put(
          Minio.OPTIONS + "server-iam.policy",
          """
          {"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Action": ["s3:*"], "Resource": ["arn:aws:s3:::*"]},
            {"Effect": "Deny", "Action": ["s3:DeleteObject"], "Resource": ["arn:aws:s3:::lake/*/locked"]}]}
          """
              .replace("\n", ""));
      check(lake("s3://lake/tables", limited), () -> lake("s3://lake/tables", minio.options()));
    }
  }

  private void onFake(FakeClouds clouds, IcebergCatalog lake) {
    clouds.undeletable = "/locked";
    check(
        lake,
        () -> {
          clouds.undeletable = null;
          return lake;
        });
  }

  private void check(IcebergCatalog lake, Supplier<IcebergCatalog> allowed) {
    Warehouse warehouse = lake.warehouses().select(null);
    var request = CreateTableRequest.builder().withName("t").withSchema(Engine.SCHEMA).build();
    var creation =
        new Tables.Creation<>(
            TableFormat.INSTANCE,
            ContentKey.of("t"),
            warehouse,
            null,
            Map.of(),
            at -> TableFormat.create(request, at));
    String table = lake.tables().create(write(lake), creation, it -> it.metadata().location());
    String free = table + "/data/a=x y/free";
    String locked = table + "/data/locked";
    List.of(free, locked).forEach(file -> warehouse.write(new Location(file), new byte[] {1}));
    assertThat(Collector.run(lake, atOnce(), Site.QUIET).unneeded().files()).isEqualTo(2);

    for (int run = 0; run < 2; run++) {
      assertThatThrownBy(() -> Collector.run(lake, atOnce(), Site.QUIET))
          .hasMessageContaining("did not confirm a deletion")
          .hasMessageFindingMatch("403|Denied");
      assertThat(recorded()).doesNotContain(locked).noneMatch(lake.warehouses()::exists);
    }
    assertThat(lake.warehouses().exists(locked)).isTrue();

    Collector.run(allowed.get(), atOnce(), Site.QUIET);
    assertThat(recorded())
        .containsExactlyInAnyOrder(free, locked)
        .noneMatch(lake.warehouses()::exists);
  }

  private List<String> recorded() {
    return house.site.database.query(
        "select location from condemned_files where deleted_at is not null");
  }

  private IcebergCatalog lake(String root, Map<String, String> options) {
    Map<String, String> settings = house.site.settings();
    settings.putAll(options);
    settings.put("nessie.catalog.warehouses.lake.location", root);
    return IcebergCatalog.offline(house.site.tool, TestNode.settings(settings));
  }
}
