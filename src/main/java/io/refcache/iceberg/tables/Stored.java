package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.iceberg.warehouse.Location;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.IcebergContent;

/**
 * One state of a table or view.
 *
 * @param file its metadata file; null for a staged table, which has none yet
 * @param directories those that it owns
 * @param id its content id; null for a staged table
 */
public record Stored<M>(
    MetadataFormat<M> format,
    @Nullable String file,
    M metadata,
    List<Location> directories,
    @Nullable UUID id) {
  /**
   * PyIceberg sets up its storage client from these too, so one writer could redirect every reader.
   */
  private static final Pattern CLIENT_SETTING =
      Pattern.compile(
          "(s3|gcs|adls|adlfs|oss|hdfs|hf|client|header|signer)\\..*|(py-)?io-impl|uri|token",
          Pattern.DOTALL);

  static boolean isClientSetting(String property) {
    return CLIENT_SETTING.matcher(property).matches();
  }

  /** The content that points to it, without an id. */
  public IcebergContent pointer() {
    return format.pointer(metadata, requireNonNull(file));
  }

  public Stored<M> owning(Collection<Location> others) {
    return new Stored<>(format, file, metadata, List.copyOf(others), id);
  }

  public Stored<M> with(M other) {
    return new Stored<>(format, file, other, directories, id);
  }

  /** The metadata as clients get it, with some properties that are not stored. */
  public ByteString json(Map<String, String> added) {
    List<String> hidden =
        format.properties(metadata).keySet().stream().filter(Stored::isClientSetting).toList();
    return format.toJson(
        metadata,
        hidden.isEmpty() && added.isEmpty()
            ? null
            : tree -> {
              tree.withObjectProperty("properties").remove(hidden);
              new TreeMap<>(added).forEach(tree.withObjectProperty("properties")::put);
            });
  }
}
