package io.refcache.settings;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of storage, each with the options that Refcache takes from Nessie's settings. */
public enum StorageKind {
  LOCAL("file", "", List.of()),
  S3(
      "s3|s3a|s3n",
      "service.s3.buckets.",
      List.of(
          "endpoint",
          "external-endpoint",
          "sts-endpoint",
          "region",
          "path-style-access",
          "chunked-encoding-enabled",
          "auth-type",
          "access-key",
          "access-key.name",
          "access-key.secret",
          "access-point",
          "request-signing-enabled",
          "store-checks-enabled",
          "client-iam.enabled",
          "client-iam.assume-role",
          "client-iam.external-id",
          "client-iam.role-session-name",
          "client-iam.session-duration",
          "server-iam.enabled",
          "server-iam.assume-role",
          "server-iam.external-id",
          "server-iam.role-session-name",
          "server-iam.session-duration",
          "server-iam.policy")),
  GCS(
      "gs",
      "service.gcs.buckets.",
      List.of(
          "host",
          "external-host",
          "project-id",
          "auth-type",
          "auth-credentials-json",
          "auth-credentials-json.key",
          "oauth2-token",
          "oauth2-token.token")),
  ADLS(
      "abfss|abfs",
      "service.adls.file-systems.",
      List.of(
          "endpoint",
          "external-endpoint",
          "auth-type",
          "account",
          "account.name",
          "account.secret",
          "sas-token",
          "sas-token.key"));

  private final String schemes;
  private final String buckets;

  @SuppressWarnings("ImmutableEnumChecker") // From List.of.
  private final List<String> options;

  StorageKind(String schemes, String buckets, List<String> options) {
    this.schemes = schemes;
    this.buckets = buckets;
    this.options = options;
  }

  /** Of a URL or an absolute path. */
  public static Optional<StorageKind> of(String location) {
    String scheme =
        location.startsWith("/")
            ? "file"
            : location.substring(0, Math.max(0, location.indexOf(':')));
    return Stream.of(values()).filter(kind -> scheme.matches(kind.schemes)).findAny();
  }

  /** The one that stands for all its spellings. */
  public String scheme() {
    return schemes.replaceFirst("\\|.*", "");
  }

  String bucketPrefix() {
    return buckets;
  }

  String defaultsPrefix() {
    return buckets.replaceFirst("[^.]+\\.$", "default-options.");
  }

  List<String> options() {
    return options;
  }
}
