package io.refcache.api.iceberg;

import static com.google.common.base.Preconditions.checkArgument;
import static io.refcache.iceberg.json.MetadataShapes.ENCRYPTION_KEY;
import static io.refcache.iceberg.json.MetadataShapes.PARTITION_STATISTICS;
import static io.refcache.iceberg.json.MetadataShapes.SCHEMA;
import static io.refcache.iceberg.json.MetadataShapes.SNAPSHOT;
import static io.refcache.iceberg.json.MetadataShapes.SNAPSHOT_REF;
import static io.refcache.iceberg.json.MetadataShapes.STATISTICS;
import static io.refcache.iceberg.json.MetadataShapes.TEXTS;
import static io.refcache.iceberg.json.MetadataShapes.VIEW_VERSION;
import static io.refcache.iceberg.json.Shape.FLAG;
import static io.refcache.iceberg.json.Shape.INT;
import static io.refcache.iceberg.json.Shape.LONG;
import static io.refcache.iceberg.json.Shape.OBJECT;
import static io.refcache.iceberg.json.Shape.TEXT;
import static io.refcache.iceberg.json.Shape.listOf;
import static io.refcache.iceberg.json.Shape.mapOf;
import static io.refcache.iceberg.json.Shape.object;
import static io.refcache.iceberg.json.Shape.optional;
import static io.refcache.iceberg.json.Shape.parsedBy;
import static io.refcache.iceberg.json.Shape.required;
import static io.refcache.iceberg.json.Shape.that;
import static io.refcache.iceberg.json.Shape.union;
import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.refcache.iceberg.format.PartitionIds;
import io.refcache.iceberg.json.MetadataShapes;
import io.refcache.iceberg.json.Shape;
import java.net.URI;
import java.util.Map;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.RegisterViewRequest;
import org.apache.iceberg.rest.requests.RemoteSignRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.transforms.UnknownTransform;

/** The bodies of requests, as the specification of the REST protocol has them. */
final class RequestShapes {
  /** Only its type is used, so the rest may be of any release. */
  static final Shape REPORT = object(required("report-type", TEXT));

  /** People leave the quotes off a number or a truth value. */
  private static final Shape PROPERTIES =
      mapOf(that(value -> value.isValueNode() && !value.isNull(), "text in double quotes"))
          .then(all -> all.properties().forEach(RequestShapes::quote));

  private static final Shape TABLE_PROPERTIES =
      PROPERTIES.then(MetadataShapes.NUMERIC_PROPERTIES::check);

  private static final Shape SPEC =
      object(
              optional("spec-id", INT),
              required("fields", MetadataShapes.partitionFields(RequestShapes::requireKnown)))
          .then(PartitionIds::markUnassigned);

  /** The server gives out the id, but the library wants one, and 0 only without fields. */
  private static final Shape SORT_ORDER =
      object(
              optional("order-id", INT),
              required("fields", MetadataShapes.sortFields(RequestShapes::requireKnown)))
          .then(order -> order.put("order-id", order.get("fields").isEmpty() ? 0 : 1));

  private static final Shape IDENTIFIER =
      object(optional("namespace", listOf(TEXT)), required("name", TEXT));

  private static final Shape REQUIREMENT =
      union(
          "type",
          Map.of(
              "assert-create", OBJECT,
              "assert-table-uuid", with("uuid", TEXT),
              "assert-view-uuid", with("uuid", TEXT),
              "assert-ref-snapshot-id",
                  object(required("ref", TEXT), optional("snapshot-id", LONG)),
              "assert-last-assigned-field-id", with("last-assigned-field-id", INT),
              "assert-current-schema-id", with("current-schema-id", INT),
              "assert-last-assigned-partition-id", with("last-assigned-partition-id", INT),
              "assert-default-spec-id", with("default-spec-id", INT),
              "assert-default-sort-order-id", with("default-sort-order-id", INT)));

  private static final Shape UPDATE =
      union(
          "action",
          Map.ofEntries(
              entry("assign-uuid", with("uuid", TEXT)),
              entry("upgrade-format-version", with("format-version", INT)),
              entry("add-schema", with("schema", SCHEMA)),
              entry("set-current-schema", with("schema-id", INT)),
              entry("remove-schemas", with("schema-ids", listOf(INT))),
              entry("add-spec", with("spec", SPEC)),
              entry("set-default-spec", with("spec-id", INT)),
              entry("remove-partition-specs", with("spec-ids", listOf(INT))),
              entry("add-sort-order", with("sort-order", SORT_ORDER)),
              entry("set-default-sort-order", with("sort-order-id", INT)),
              entry("add-snapshot", with("snapshot", SNAPSHOT)),
              entry("remove-snapshots", with("snapshot-ids", listOf(LONG))),
              entry("set-snapshot-ref", with("ref-name", TEXT).then(SNAPSHOT_REF::check)),
              entry("remove-snapshot-ref", with("ref-name", TEXT)),
              entry("set-location", with("location", TEXT)),
              entry("set-properties", formerly("updated", "updates", TABLE_PROPERTIES)),
              entry("remove-properties", formerly("removed", "removals", listOf(TEXT))),
              entry("set-statistics", with("statistics", STATISTICS)),
              entry("remove-statistics", with("snapshot-id", LONG)),
              entry("set-partition-statistics", with("partition-statistics", PARTITION_STATISTICS)),
              entry("remove-partition-statistics", with("snapshot-id", LONG)),
              entry("add-encryption-key", with("encryption-key", ENCRYPTION_KEY)),
              entry("remove-encryption-key", with("key-id", TEXT)),
              entry("add-view-version", with("view-version", VIEW_VERSION)),
              entry("set-current-view-version", with("view-version-id", INT))));

  private static final Shape COMMIT =
      object(
          optional("identifier", IDENTIFIER),
          optional("requirements", listOf(REQUIREMENT)),
          optional("updates", listOf(UPDATE)));

  private static final Shape REGISTER =
      object(
          required("name", TEXT), required("metadata-location", TEXT), optional("overwrite", FLAG));

  private static final Map<Class<? extends RESTRequest>, Shape> BY_TYPE =
      Map.of(
          CreateNamespaceRequest.class,
          object(required("namespace", listOf(TEXT)), optional("properties", PROPERTIES)),
          UpdateNamespacePropertiesRequest.class,
          object(optional("removals", listOf(TEXT)), optional("updates", PROPERTIES)),
          CreateTableRequest.class,
          object(
              required("name", TEXT),
              optional("location", TEXT),
              required("schema", SCHEMA),
              optional("partition-spec", SPEC),
              optional("write-order", SORT_ORDER),
              optional("stage-create", FLAG),
              optional("properties", TABLE_PROPERTIES)),
          CreateViewRequest.class,
          object(
              required("name", TEXT),
              optional("location", TEXT),
              required("schema", SCHEMA),
              required("view-version", VIEW_VERSION),
              optional("properties", TABLE_PROPERTIES)),
          RegisterTableRequest.class,
          REGISTER,
          RegisterViewRequest.class,
          REGISTER,
          UpdateTableRequest.class,
          COMMIT,
          CommitTransactionRequest.class,
          with("table-changes", listOf(with("identifier", IDENTIFIER).then(COMMIT::check))),
          RenameTableRequest.class,
          object(required("source", IDENTIFIER), required("destination", IDENTIFIER)),
          RemoteSignRequest.class,
          object(
              required("region", TEXT),
              required("method", TEXT),
              required("uri", parsedBy(URI::create, "a URI")),
              required("headers", mapOf(listOf(TEXT))),
              optional("properties", TEXTS),
              optional("body", TEXT),
              optional("provider", TEXT)));

  private RequestShapes() {}

  static Shape of(Class<? extends RESTRequest> type) {
    return requireNonNull(BY_TYPE.get(type));
  }

  /**
   * A file may hold a transform of a later format. In a request, it would make a table that nobody
   * can write.
   */
  private static void requireKnown(String transform) {
    checkArgument(!(Transforms.fromString(transform) instanceof UnknownTransform));
  }

  private static Shape with(String field, Shape shape) {
    return object(required(field, shape));
  }

  /** Early releases of Java's client have another name for the field. */
  private static Shape formerly(String oldName, String name, Shape shape) {
    return OBJECT.then(update -> rename(update, oldName, name)).then(with(name, shape)::check);
  }

  private static void rename(ObjectNode update, String oldName, String name) {
    JsonNode old = update.remove(oldName);
    if (old != null && !update.hasNonNull(name)) {
      update.set(name, old);
    }
  }

  private static void quote(Map.Entry<String, JsonNode> property) {
    if (!property.getValue().isTextual()) {
      property.setValue(TextNode.valueOf(property.getValue().asText()));
    }
  }
}
