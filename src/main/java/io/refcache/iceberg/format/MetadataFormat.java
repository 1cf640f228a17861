package io.refcache.iceberg.format;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;

/**
 * What differs between a table and a view. A method throws what Iceberg's library does.
 *
 * @param <M> the library's class for the metadata
 */
public interface MetadataFormat<M> {
  static MetadataFormat<?> of(IcebergContent content) {
    return content instanceof IcebergTable ? TableFormat.INSTANCE : ViewFormat.INSTANCE;
  }

  Content.Type type();

  /** "Table" or "View", as messages begin. */
  String noun();

  /** Such as "table sales.orders". */
  default String describe(ContentKey key) {
    return noun().toLowerCase(Locale.ROOT) + " " + Names.of(key);
  }

  RuntimeException notFound(ContentKey key);

  /**
   * Reads a file. The ids of {@code pointer} win over its own, as they do for {@code
   * NessieCatalog}.
   */
  M parse(String file, ObjectNode json, @Nullable Content pointer);

  String toJson(M metadata);

  /** The content that points to a file, without an id. Throws if its ids would name nothing. */
  IcebergContent pointer(M metadata, String file);

  String uuid(M metadata);

  String location(M metadata);

  Map<String, String> properties(M metadata);

  /** The files that the metadata itself names, but for earlier metadata. */
  Set<String> files(M metadata);

  /** Checks the requirements and applies the updates. Returns {@code base} if nothing changes. */
  M apply(@Nullable M base, UpdateTableRequest request);

  /** Whether this is a request sent again after it has landed. */
  boolean hasApplied(M metadata, UpdateTableRequest request);
}
