package io.refcache.settings;

import static io.refcache.settings.Settings.PERSIST;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Settings that an operator may bring along from Nessie, and that mean nothing here. */
public final class NessieSettings {
  /** Ignored with a warning. So is anything else under {@code nessie.} that is no misspelling. */
  public static final List<String> IGNORED =
      Stream.of(
              "assumed-wall-clock-drift-micros",
              "cache-capacity-overshoot",
              "cache-enable-soft-references",
              "cache-invalidations.batch-size",
              "cache-invalidations.request-timeout",
              "cache-invalidations.uri",
              "commit-retries",
              "commit-timeout-millis",
              "jdbc.catalog",
              "jdbc.fetch-size",
              "jdbc.query-timeout",
              "max-incremental-index-size",
              "max-reference-stripes-per-commit",
              "max-serialized-index-size",
              "parents-per-commit",
              "ref-previous-head-count",
              "ref-previous-head-time-span-seconds",
              "retry-initial-sleep-millis-lower",
              "retry-initial-sleep-millis-upper",
              "retry-max-sleep-millis")
          .map(name -> PERSIST + name)
          .toList();

  /** The settings of Nessie's other stores, which are ignored with a warning too. */
  public static final List<String> IGNORED_PREFIXES =
      Stream.of("bigtable.", "dynamodb.", "rocks.").map(name -> PERSIST + name).toList();

  /** Refused, because ignoring them would mislead, each with the setting to use instead. */
  public static final Map<String, String> REPLACED =
      Map.of(
          PERSIST + "jdbc.schema",
          "refcache.database.schema",
          PERSIST + "repository-id",
          "refcache.database.schema");

  /** Below {@code nessie.catalog.}: tuning of Nessie's own tasks and clients. */
  private static final Pattern IGNORED_IN_CATALOG =
      Pattern.compile(
          """
          validate_secrets | object_stores_health_check_enabled | error_handling_throttled_retry_after
          | service_(imports|tasks|race)_.+
          | service_s3_((http|sts|trust_store|key_store)_.+ | trust_all_certificates | throttled_retry_after)
          | service_gcs_((read|connect|logical|total|initial_rpc|max_rpc)_timeout | max_attempts
              | (initial|max)_retry_delay | (retry_delay|rpc_timeout)_multiplier)
          | service_adls_((connect|connection_idle|read|write)_timeout | max_http_connections
              | (read|write)_block_size | configuration_.+)
          | service_(s3|gcs|adls)_(default_options|(buckets|file_systems)_.+)_(
              allow_cross_region_access_point | chunked_encoding_enabled | url_signing_expire
              | user_project | quota_project_id | client_lib_token | (read|write)_chunk_size
              | delete_batch_size | (downscoped_credentials|user_delegation|configuration)_.+
              | retry_policy | max_retries | try_timeout | (max_)?retry_delay)
          """,
          Pattern.COMMENTS);

  private NessieSettings() {}

  static boolean isIgnored(Assignment one) {
    return IGNORED.stream().anyMatch(one::isFor)
        || IGNORED_PREFIXES.stream().anyMatch(one::isUnder)
        || (one.isUnder(CatalogValues.ROOT)
            && IGNORED_IN_CATALOG
                .matcher(
                    Assignment.flatten(
                        one.name().substring(CatalogValues.ROOT.length()).replace("\"", "")))
                .matches());
  }

  static void check(SettingsReader reader) {
    REPLACED.forEach(
        (name, replacement) -> {
          if (reader.parse(name, Function.identity()) != null) {
            reader.problem(name, "is Nessie's; use " + replacement + " instead");
          }
        });
    reader.optional(
        "nessie.version.store.type",
        type ->
            Parsers.matching("JDBC2?", "JDBC or JDBC2 (PostgreSQL at " + DatabaseSettings.URL + ")")
                .apply(type.toUpperCase(Locale.ROOT)),
        "`JDBC` and `JDBC2` are accepted. There is no other store.");
    reader.optional(
        PERSIST + "namespace-validation",
        Parsers.matching(
            "(?i)true",
            "true, since every new key needs its namespace here; remove the setting, and have clients create namespaces"),
        "`true` is accepted. A new key always needs its namespace.");
    reader.optional(
        "nessie.server.authorization.type",
        Parsers.matching("(?i)CEL", "CEL; write the rules as " + AccessSettings.RULES + "<id>"),
        "`CEL` is accepted. There is no other kind of rule.");
  }
}
