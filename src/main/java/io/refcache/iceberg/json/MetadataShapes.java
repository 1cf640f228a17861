package io.refcache.iceberg.json;

import static io.refcache.iceberg.json.Shape.FLAG;
import static io.refcache.iceberg.json.Shape.INT;
import static io.refcache.iceberg.json.Shape.LONG;
import static io.refcache.iceberg.json.Shape.TEXT;
import static io.refcache.iceberg.json.Shape.listOf;
import static io.refcache.iceberg.json.Shape.mapOf;
import static io.refcache.iceberg.json.Shape.object;
import static io.refcache.iceberg.json.Shape.oneOf;
import static io.refcache.iceberg.json.Shape.optional;
import static io.refcache.iceberg.json.Shape.parsedBy;
import static io.refcache.iceberg.json.Shape.required;
import static io.refcache.iceberg.json.Shape.union;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.ViewProperties;

/** Metadata files and their parts, as Iceberg's specifications of tables and views have them. */
public final class MetadataShapes {
  public static final Shape TEXTS = mapOf(TEXT);

  private static final Shape NUMBER = parsedBy(Integer::parseInt, "a whole number");
  private static final Shape MILLIS = parsedBy(Long::parseLong, "a whole number of milliseconds");

  /** The library reads these only later, and then does not say which one is wrong. */
  public static final Shape NUMERIC_PROPERTIES =
      object(
          optional(TableProperties.FORMAT_VERSION, NUMBER),
          optional(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, NUMBER),
          optional(TableProperties.MIN_SNAPSHOTS_TO_KEEP, NUMBER),
          optional(TableProperties.MAX_SNAPSHOT_AGE_MS, MILLIS),
          optional(TableProperties.MAX_REF_AGE_MS, MILLIS),
          optional(ViewProperties.VERSION_HISTORY_SIZE, NUMBER));

  private static final Shape TYPE = MetadataShapes::checkType;

  private static final Shape PRIMITIVE =
      parsedBy(Types::fromTypeName, "a type of Iceberg, such as long, string or decimal(9,2)");

  private static final Shape STRUCT =
      object(
          required(
              "fields",
              listOf(
                  object(
                          required("id", INT),
                          required("name", TEXT),
                          required("required", FLAG),
                          required("type", TYPE),
                          optional("doc", TEXT))
                      .then(ColumnDefaults::check))));

  private static final Shape NESTED =
      union(
          "type",
          Map.of(
              "struct",
              STRUCT,
              "list",
              object(
                  required("element-id", INT),
                  required("element", TYPE),
                  required("element-required", FLAG)),
              "map",
              object(
                  required("key-id", INT),
                  required("key", TYPE),
                  required("value-id", INT),
                  required("value", TYPE),
                  required("value-required", FLAG))));

  public static final Shape SCHEMA =
      union("type", Map.of("struct", STRUCT))
          .then(
              object(optional("schema-id", INT), optional("identifier-field-ids", listOf(INT)))
                  ::check);

  private static final Shape PARTITION_FIELDS = partitionFields(Transforms::fromString);
  private static final Shape SORT_FIELDS = sortFields(Transforms::fromString);

  /** Format 1 may list the manifests in place of a manifest list. */
  public static final Shape SNAPSHOT =
      object(
              required("snapshot-id", LONG),
              optional("parent-snapshot-id", LONG),
              optional("sequence-number", LONG),
              required("timestamp-ms", LONG),
              optional("manifests", listOf(TEXT)),
              optional("summary", TEXTS),
              optional("schema-id", INT),
              optional("first-row-id", LONG),
              optional("added-rows", LONG),
              optional("key-id", TEXT))
          .then(
              snapshot ->
                  new Shape.Field("manifest-list", TEXT, !snapshot.has("manifests"))
                      .checkIn(snapshot));

  public static final Shape SNAPSHOT_REF =
      object(
          required("snapshot-id", LONG),
          required("type", oneOf("branch", "tag")),
          optional("min-snapshots-to-keep", INT),
          optional("max-snapshot-age-ms", LONG),
          optional("max-ref-age-ms", LONG));

  public static final Shape STATISTICS =
      object(
          required("snapshot-id", LONG),
          required("statistics-path", TEXT),
          required("file-size-in-bytes", LONG),
          required("file-footer-size-in-bytes", LONG),
          required(
              "blob-metadata",
              listOf(
                  object(
                      required("type", TEXT),
                      required("snapshot-id", LONG),
                      required("sequence-number", LONG),
                      required("fields", listOf(INT)),
                      optional("properties", TEXTS)))));

  public static final Shape PARTITION_STATISTICS =
      object(
          required("snapshot-id", LONG),
          required("statistics-path", TEXT),
          required("file-size-in-bytes", LONG));

  public static final Shape ENCRYPTION_KEY =
      object(
          required("key-id", TEXT),
          required("encrypted-key-metadata", parsedBy(Base64.getDecoder()::decode, "Base64")),
          optional("encrypted-by-id", TEXT),
          optional("properties", TEXTS));

  private static final Shape SQL = object(required("sql", TEXT), required("dialect", TEXT));

  public static final Shape VIEW_VERSION =
      object(
          required("version-id", INT),
          required("schema-id", INT),
          required("timestamp-ms", LONG),
          required("summary", TEXTS),
          required(
              "representations",
              listOf(
                  object(required("type", TEXT))
                      .then(
                          each -> {
                            if (each.get("type").textValue().equalsIgnoreCase("sql")) {
                              SQL.check(each);
                            }
                          }))),
          optional("default-catalog", TEXT),
          required("default-namespace", listOf(TEXT)));

  public static final Shape VIEW =
      object(
          required("view-uuid", TEXT),
          required("format-version", INT),
          required("location", TEXT),
          optional("properties", TEXTS),
          required("schemas", listOf(SCHEMA)),
          required("current-version-id", INT),
          required("versions", listOf(VIEW_VERSION)),
          required(
              "version-log",
              listOf(object(required("version-id", INT), required("timestamp-ms", LONG)))));

  private static final Shape SNAPSHOT_LOG =
      log(object(required("snapshot-id", LONG), required("timestamp-ms", LONG)));

  private static final Shape METADATA_LOG =
      log(object(required("metadata-file", TEXT), required("timestamp-ms", LONG)));

  public static final Shape TABLE =
      object(
              required("format-version", INT),
              optional("table-uuid", TEXT),
              required("location", TEXT),
              optional("last-sequence-number", LONG),
              required("last-updated-ms", LONG),
              required("last-column-id", INT),
              optional("schemas", listOf(SCHEMA)),
              optional("current-schema-id", INT),
              optional(
                  "partition-specs",
                  listOf(object(required("spec-id", INT), required("fields", PARTITION_FIELDS)))),
              optional("default-spec-id", INT),
              optional("last-partition-id", INT),
              optional(
                  "sort-orders",
                  listOf(object(required("order-id", INT), required("fields", SORT_FIELDS)))),
              optional("default-sort-order-id", INT),
              optional("properties", TEXTS),
              optional("current-snapshot-id", LONG),
              optional("next-row-id", LONG),
              optional("encryption-keys", listOf(ENCRYPTION_KEY)),
              optional("refs", mapOf(SNAPSHOT_REF)),
              // TableJson checks the snapshots as it takes them out.
              optional("snapshots", Shape.LIST),
              optional("statistics", listOf(STATISTICS)),
              optional("partition-statistics", listOf(PARTITION_STATISTICS)),
              optional("snapshot-log", SNAPSHOT_LOG),
              optional("metadata-log", METADATA_LOG))
          .then(MetadataShapes::completeFormatOne)
          .then(MetadataShapes::addMain);

  private MetadataShapes() {}

  /** {@code parser} throws at the transforms that are not allowed. */
  public static Shape partitionFields(Consumer<String> parser) {
    return listOf(
        object(
            required("name", TEXT),
            transform(parser),
            required("source-id", INT),
            optional("field-id", INT)));
  }

  public static Shape sortFields(Consumer<String> parser) {
    return listOf(
        object(
            transform(parser),
            required("source-id", INT),
            required("direction", oneOf("asc", "desc")),
            required("null-order", oneOf("nulls-first", "nulls-last"))));
  }

  private static Shape.Field transform(Consumer<String> parser) {
    return required(
        "transform", parsedBy(parser, "a transform, such as identity, day or bucket[16]"));
  }

  /** Some languages write an empty list as { }, which Iceberg's library takes for a log. */
  private static Shape log(Shape entry) {
    return log -> (log.isObject() && log.isEmpty() ? Shape.OBJECT : listOf(entry)).check(log);
  }

  private static void checkType(JsonNode type) {
    (type.isObject() ? NESTED : PRIMITIVE).check(type);
  }

  /** It may have the current schema and spec whole, and their lists without the current ids. */
  private static void completeFormatOne(ObjectNode table) {
    if (table.get("format-version").intValue() != 1) {
      return;
    }
    if (!table.has("schemas")) {
      required("schema", SCHEMA).checkIn(table);
    } else if (!table.has("current-schema-id")) {
      required("schema", SCHEMA).checkIn(table);
      selectEqual(table, "current-schema-id", "schemas", "schema-id", table.at("/schema/fields"));
    }
    if (!table.has("partition-specs")) {
      required("partition-spec", PARTITION_FIELDS).checkIn(table);
    } else if (!table.has("default-spec-id")) {
      required("partition-spec", PARTITION_FIELDS).checkIn(table);
      selectEqual(
          table, "default-spec-id", "partition-specs", "spec-id", table.get("partition-spec"));
    }
    if (table.has("sort-orders") && !table.has("default-sort-order-id")) {
      // Nothing says which one writers are to use, and to sort by none is always right.
      table.put("default-sort-order-id", 0);
      if (table.get("sort-orders").valueStream().allMatch(each -> !each.get("fields").isEmpty())) {
        table.withArrayProperty("sort-orders").addObject().put("order-id", 0).putArray("fields");
      }
    }
  }

  private static void selectEqual(
      ObjectNode table, String current, String list, String id, JsonNode fields) {
    List<JsonNode> equal =
        table.get(list).valueStream().filter(each -> each.get("fields").equals(fields)).toList();
    if (equal.size() == 1) {
      table.put(current, equal.get(0).path(id).asInt());
    }
  }

  /** The specification has main point to the current snapshot, whether or not it is listed. */
  private static void addMain(ObjectNode table) {
    long current = table.path("current-snapshot-id").asLong(-1);
    if (current != -1 && !table.path("refs").has("main")) {
      table
          .withObjectProperty("refs")
          .putObject("main")
          .put("type", "branch")
          .put("snapshot-id", current);
    }
  }
}
