package io.refcache.api.iceberg;

import static java.util.Objects.requireNonNull;

import io.refcache.api.http.Answer;
import io.refcache.api.http.PublicRoot;
import io.refcache.api.http.Query;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.settings.PublicUrls;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The answer to {@code /v1/config}. It holds the request's own host, so it is never cached. */
final class ConfigAnswer {
  private ConfigAnswer() {}

  static Answer of(
      HttpServerRequest request,
      PublicUrls urls,
      Prefix base,
      Warehouses warehouses,
      String defaultBranch) {
    // Some clients have no other place for a branch than "dev|lake" as the warehouse.
    String asked = new Query(request.query()).get("warehouse");
    Prefix chosen = asked != null && asked.contains("|") ? Prefix.of(asked) : new Prefix("", asked);
    Warehouse warehouse =
        warehouses.select(
            base.warehouse() != null && chosen.warehouse() == null
                ? base.warehouse()
                : chosen.warehouse());
    String ref =
        Stream.of(chosen.ref(), base.ref(), defaultBranch)
            .filter(each -> !each.isEmpty() && !each.equals("-"))
            .findFirst()
            .orElseThrow();
    var prefix = new Prefix(ref, warehouses.isDefault(warehouse) ? null : warehouse.name());
    requireNonNull(prefix.revision(defaultBranch));

    Map<String, String> defaults = new TreeMap<>(warehouse.clientConfig());
    defaults.put("prefix", prefix.escaped());
    defaults.put("warehouse", warehouse.location());
    defaults.put("rest-metrics-reporting-enabled", "false");
    if (warehouse.s3() != null) {
      // The Java client's own default needs Hadoop.
      defaults.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
    }
    defaults.putAll(warehouse.settings().defaults());

    // Nessie's SQL extensions for Spark manage branches through these.
    String root = PublicRoot.of(request, urls);
    Map<String, String> overrides =
        new TreeMap<>(
            Map.of(
                "nessie.is-nessie-catalog",
                "true",
                "nessie.core-base-uri",
                root + "/api/",
                "nessie.iceberg-base-uri",
                root + IcebergPath.ROOT + "/",
                "nessie.prefix-pattern",
                "{ref}|{warehouse}",
                "nessie.default-branch.name",
                defaultBranch));
    overrides.putAll(warehouse.settings().overrides());

    List<String> endpoints =
        IcebergRoute.ALL.stream()
            .filter(route -> route != IcebergRoute.CONFIG)
            .map(IcebergRoute::endpoint)
            .toList();
    return Answer.ofSecret(
        IcebergJson.bytes(
            new TreeMap<>(
                Map.of(
                    "defaults",
                    defaults,
                    "overrides",
                    overrides,
                    "endpoints",
                    endpoints,
                    "idempotency-key-lifetime",
                    "PT24H"))));
  }
}
