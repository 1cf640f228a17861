package io.refcache.iceberg.format;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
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
  /** Metadata, and the heap that it takes beside the text of its file. */
  record Parsed<M>(M metadata, long heapBytes) {}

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
  Parsed<M> parse(String file, byte[] json, @Nullable Content pointer);

  /** The result may share bytes with the file that the metadata came from. */
  ByteString toJson(M metadata, @Nullable Consumer<ObjectNode> change);

  /** The content that points to a file, without an id. Throws if its ids would name nothing. */
  IcebergContent pointer(M metadata, String file);

  String uuid(M metadata);

  String location(M metadata);

  Map<String, String> properties(M metadata);

  /** The files that {@code after} itself names and {@code before} does not, but for metadata. */
  Set<String> addedFiles(@Nullable M before, M after);

  /** Checks the requirements and applies the updates. Returns {@code base} if nothing changes. */
  M apply(@Nullable M base, UpdateTableRequest request);

  /** Whether this is a request sent again after it has landed. */
  boolean hasApplied(M metadata, UpdateTableRequest request);
}
