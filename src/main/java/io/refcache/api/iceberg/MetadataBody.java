package io.refcache.api.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.refcache.iceberg.tables.Stored;
import io.refcache.iceberg.tables.WritePaths;
import io.refcache.iceberg.warehouse.Grant;
import io.refcache.iceberg.warehouse.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The body that carries a table's or view's metadata. It ends with {@code config}, so that one
 * caller's credentials can take the place of that in a copy of the cached bytes.
 */
final class MetadataBody {
  private MetadataBody() {}

  /**
   * All that comes before the configuration.
   *
   * @param subdirectory where the client is to put new files; null for where the table says
   */
  static ByteString beginning(Stored<?> stored, @Nullable String subdirectory) {
    Map<String, String> paths =
        subdirectory != null && stored.metadata() instanceof TableMetadata table
            ? WritePaths.served(table, subdirectory)
            : Map.of();
    String file =
        stored.file() == null
            ? ""
            : "\"metadata-location\":" + IcebergJson.text(stored.file()) + ",";
    return ByteString.copyFromUtf8("{" + file + "\"metadata\":").concat(stored.json(paths));
  }

  /** The ending that is the same for all callers. {@code path} is the table's, for signing. */
  static byte[] ending(
      Warehouse warehouse, Delegation delegation, String path, boolean clientPlans) {
    Map<String, String> config =
        delegation == Delegation.UNMET
            ? Map.of()
            : config(warehouse, delegation == Delegation.REMOTE_SIGNING ? path : null);
    return (config(config, clientPlans) + "}").getBytes(UTF_8);
  }

  /**
   * The ending with one caller's credentials, also in {@code config}, where older clients look. May
   * block.
   */
  static byte[] secretEnding(
      Warehouse warehouse, Grant grant, String path, boolean signs, boolean clientPlans) {
    Map<String, String> credentials = credentials(warehouse, grant, path);
    Map<String, String> config = config(warehouse, signs ? path : null);
    config.putAll(credentials);
    return (config(config, clientPlans) + "," + storageCredentials(warehouse, credentials) + "}")
        .getBytes(UTF_8);
  }

  /** The whole body of the route that renews credentials. May block. */
  static byte[] renewed(Warehouse warehouse, Grant grant, String path) {
    return ("{" + storageCredentials(warehouse, credentials(warehouse, grant, path)) + "}")
        .getBytes(UTF_8);
  }

  /** It never says {@code server}: each client chooses that for itself. */
  private static String config(Map<String, String> settings, boolean clientPlans) {
    Map<String, String> config = new TreeMap<>(settings);
    if (clientPlans) {
      config.put("scan-planning-mode", "client");
    }
    return ",\"config\":" + IcebergJson.text(config);
  }

  private static Map<String, String> config(Warehouse warehouse, @Nullable String signedAt) {
    Map<String, String> config = warehouse.clientConfig();
    if (signedAt != null) {
      config.put("s3.remote-signing-enabled", "true");
      // For Java from 1.11 on; for earlier ones and PyIceberg.
      config.put("signer.endpoint", signedAt + "/sign");
      config.put("s3.signer.endpoint", signedAt + "/sign");
      config.put("s3.signer", "S3V4RestSigner");
      config.put("py-io-impl", "pyiceberg.io.fsspec.FsspecFileIO");
    }
    return config;
  }

  private static Map<String, String> credentials(Warehouse warehouse, Grant grant, String path) {
    Map<String, String> credentials = requireNonNull(warehouse.s3()).credentials(grant);
    credentials.put("client.refresh-credentials-endpoint", path + "/credentials");
    return credentials;
  }

  /** One entry, because Java's client renews only one. The session policy is what confines it. */
  private static String storageCredentials(Warehouse warehouse, Map<String, String> credentials) {
    return "\"storage-credentials\":"
        + IcebergJson.text(
            List.of(new TreeMap<>(Map.of("prefix", warehouse.location(), "config", credentials))));
  }
}
