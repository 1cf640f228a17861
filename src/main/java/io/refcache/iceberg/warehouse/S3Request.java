package io.refcache.iceberg.warehouse;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.refcache.settings.WarehouseSettings;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.ForbiddenException;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** A request that a client wants signed. Only what reading and writing a table takes is allowed. */
record S3Request(
    WarehouseSettings settings,
    String bucket,
    String region,
    String method,
    URI uri,
    Map<String, List<String>> headers) {
  /** With "true", MinIO unpacks the upload over any files, whatever its conditions. */
  static final String UNPACK = "x-amz-meta-snowball-auto-extract";

  /** Each method with the sorted names of its query parameters. */
  private static final Set<String> READS =
      Set.of("GET []", "HEAD []", "GET [partNumber]", "HEAD [partNumber]");

  private static final Set<String> WRITES =
      Set.of(
          "PUT []",
          "POST [uploads]",
          "PUT [partNumber, uploadId]",
          "POST [uploadId]",
          "DELETE [uploadId]");

  /** The writes at whose end the file is there. */
  private static final Set<String> STORES = Set.of("PUT []", "POST [uploadId]");

  private static final Set<String> LISTING =
      Set.of(
          "list-type",
          "prefix",
          "delimiter",
          "continuation-token",
          "start-after",
          "marker",
          "max-keys",
          "encoding-type",
          "fetch-owner");

  /**
   * Not among them: copying from another object, ACLs, object locks, and MinIO's unpacking of an
   * archive.
   */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "x-amz-(checksum-.*|sdk-checksum-algorithm|te|trailer|decoded-content-length|meta-(?!snowball|minio).*|storage-class|tagging|user-agent|server-side-encryption.*|mp-object-size|request-payer|date|content-sha256)");

  private static final Pattern LEAVES = Pattern.compile("//|\\\\|(^|/)\\.\\.?(/|$)");

  void requireAllowedBy(Grant grant) {
    String key = key();
    Map<String, List<String>> query = query();
    // Without an upload's id, the request to abort it would delete the object.
    if (query.getOrDefault("uploadId", List.of()).stream()
        .anyMatch(id -> id == null || id.isBlank())) {
      throw refusal("The upload has no id");
    }
    // A store could take it for the upload of a whole file.
    if (query.getOrDefault("partNumber", List.of()).stream()
        .anyMatch(number -> number == null || !number.matches("\\d{1,5}"))) {
      throw refusal("The part has no number");
    }
    String operation = operation();
    String target;
    List<Location> allowed;
    if (key.isEmpty()
        && method.equals("GET")
        && LISTING.containsAll(query.keySet())
        && query.getOrDefault("prefix", List.of()).size() == 1) {
      // A prefix matches more than its own name, so only its whole segments count.
      String prefix = String.valueOf(requireNonNull(query.get("prefix")).get(0));
      target = prefix.substring(0, prefix.lastIndexOf('/') + 1);
      allowed = grant.lists();
      if (prefix.endsWith("..")) {
        throw refusal("The prefix leads out of its directory");
      }
      if (allowed.isEmpty()) {
        throw refusal("A listing would show the files of other branches");
      }
    } else if (READS.contains(operation) || WRITES.contains(operation)) {
      target = key;
      allowed = isRead() ? grant.reads() : grant.writes();
      if (allowed.isEmpty()) {
        throw refusal(grant.whyReadOnly());
      }
    } else {
      throw refusal(
          "Only reads, listings and uploads are signed, and no deletion, since other branches share the files");
    }
    // A key may hold anything, such as the %2F of a partition's value, but nothing that a store
    // could tidy up.
    if (LEAVES.matcher(target).find()
        || allowed.stream()
            .noneMatch(
                directory ->
                    ("s3://" + bucket + "/" + target).startsWith(directory.asDirectory()))) {
      throw refusal("It is not in the table's directories");
    }
    for (String name : headers.keySet()) {
      String lower = name.toLowerCase(Locale.ROOT);
      if (lower.startsWith("x-amz-") && !HARMLESS.matcher(lower).matches()) {
        throw refusal("The header " + name + " is not allowed");
      }
    }
  }

  boolean isRead() {
    return method.equals("GET") || method.equals("HEAD");
  }

  /** S3 wants all of its own headers signed. The host comes from the URI. */
  Map<String, List<String>> headersToSign(Grant grant) {
    Map<String, List<String>> signed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    signed.putAll(
        Maps.filterKeys(
            headers,
            name ->
                name.matches("(?i)x-amz-.*|content-md5")
                    && !name.matches("(?i)x-amz-(date|content-sha256)")));
    // Over TLS, Python's client sends its checksum after the body.
    if (signed.containsKey("x-amz-trailer")) {
      signed.put("x-amz-content-sha256", List.of("STREAMING-UNSIGNED-PAYLOAD-TRAILER"));
    }
    if (grant.createOnly() && STORES.contains(operation())) {
      signed.put("If-None-Match", List.of("*"));
    }
    if (grant.createOnly() && operation().equals("PUT []") && !settings.isOnAmazon()) {
      // Once it is signed, the client cannot set it.
      signed.put(UNPACK, List.of("false"));
    }
    return signed;
  }

  private Map<String, List<String>> query() {
    Map<String, List<String>> query =
        new TreeMap<>(uri.getRawQuery() == null ? Map.of() : SdkHttpUtils.uriParams(uri));
    query.remove("x-id");
    return query;
  }

  private String operation() {
    return method + " " + query().keySet();
  }

  /** The object's key, from a URL in either style on one of the store's own hosts. */
  private String key() {
    String authority = String.valueOf(uri.getRawAuthority()).toLowerCase(Locale.ROOT);
    String path = requireNonNullElse(uri.getPath(), "");
    for (URI endpoint : endpoints()) {
      String base = Location.withoutLastSlash(endpoint.getPath());
      String host =
          endpoint.getRawAuthority().toLowerCase(Locale.ROOT).replaceFirst(":(80|443)$", "");
      String asked = authority.replaceFirst(":(80|443)$", "");
      String root =
          asked.equals(host)
              ? base + "/" + bucket
              : asked.equals(bucket + "." + host) ? base : null;
      if (root != null
          && endpoint.getScheme().equals(uri.getScheme())
          && (path + "/").startsWith(root + "/")) {
        return path.substring(Math.min(path.length(), root.length() + 1));
      }
    }
    throw refusal("It is not in the table's bucket");
  }

  private List<URI> endpoints() {
    List<String> own =
        Stream.of("endpoint", "external-endpoint")
            .map(settings::option)
            .filter(Objects::nonNull)
            .toList();
    String domain = region.startsWith("cn-") ? "amazonaws.com.cn" : "amazonaws.com";
    List<String> amazon =
        Stream.of(
                "s3.",
                "s3." + region + ".",
                "s3.dualstack." + region + ".",
                "s3-fips." + region + ".",
                "s3-fips.dualstack." + region + ".")
            .map(host -> "https://" + host + domain)
            .toList();
    return (own.isEmpty() ? amazon : own).stream().map(URI::create).toList();
  }

  private ForbiddenException refusal(String reason) {
    return new ForbiddenException("Cannot sign %s %s. %s.", method, uri, reason);
  }
}
