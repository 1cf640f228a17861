package io.refcache.iceberg.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.support.MemoryAccount;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;

/**
 * The default values of columns. Iceberg's library has no place for that of a struct, list or map.
 * To drop it would turn old rows' values to null, so inside the server it travels in the column's
 * comment, which every change of a schema keeps.
 */
public final class ColumnDefaults {
  private static final String INITIAL = "initial-default";
  private static final List<String> KINDS = List.of(INITIAL, "write-default");
  private static final String DOC = "doc";

  /** A noncharacter, and after it the true comment and the defaults as JSON. */
  private static final String MARK = "\uFDD0";

  private static final int MOST_DIGITS = 38;

  /** A decimal in it takes the square of its length to parse. */
  private static final int LONGEST_NESTED = 64 * 1024;

  private ColumnDefaults() {}

  /** The JSON that the library has made of metadata, with each default back in its place. */
  public static String restore(String json) {
    if (!json.contains(MARK)) {
      return json;
    }
    try (var memory = MemoryAccount.current().scope()) {
      ObjectNode metadata = JsonTrees.read(json.getBytes(StandardCharsets.UTF_8));
      restore(metadata.path("schema"));
      restore(metadata.path("schemas"));
      return metadata.toString();
    }
  }

  /** The library checks this for the defaults that it knows. */
  public static void requireFormat(Schema schema, int formatVersion) {
    if (formatVersion >= 3) {
      return;
    }
    for (Types.NestedField column : TypeUtil.indexById(schema.asStruct()).values()) {
      if (column.doc() != null
          && column.doc().startsWith(MARK)
          && carried(column.doc()).has(INITIAL)) {
        throw new IllegalArgumentException(
            "The initial-default of the column " + column.name() + " needs format-version 3");
      }
    }
  }

  static void check(ObjectNode column) {
    boolean isNested = column.get("type").isObject();
    boolean carries = column.path(DOC).asText().startsWith(MARK);
    for (String kind : KINDS) {
      if (column.hasNonNull(kind)) {
        checkValue(column, kind);
        carries |= isNested;
      } else {
        column.remove(kind);
      }
    }
    if (carries) {
      ObjectNode carried = column.objectNode();
      for (String name : isNested ? List.of(DOC, INITIAL, "write-default") : List.of(DOC)) {
        if (column.has(name)) {
          carried.set(name, column.remove(name));
        }
      }
      column.put(DOC, MARK + carried);
    }
  }

  private static void checkValue(ObjectNode column, String kind) {
    JsonNode type = column.get("type");
    JsonNode value = column.get(kind);
    String name = (type.isObject() ? type.get("type") : type).textValue();
    if (value.isIntegralNumber()
        && (name.equalsIgnoreCase("double") || name.equalsIgnoreCase("float"))) {
      // JSON has one kind of number.
      column.put(kind, value.doubleValue());
    } else if (!isValue(type, value)) {
      throw new Mismatch("is no value of its column's type" + example(name)).under(kind);
    }
  }

  private static boolean isValue(JsonNode json, JsonNode value) {
    if (json.path("type").asText().equals("struct") && value.isObject() && value.isEmpty()) {
      return true;
    }
    if (json.isObject() && value.toString().length() > LONGEST_NESTED) {
      return false;
    }
    try {
      Type type = json.isObject() ? nestedType(json) : Types.fromTypeName(json.textValue());
      // Its text is written out in full, so 1E-999999999 would take a gigabyte.
      if (type instanceof Types.DecimalType decimal
          && (decimal.scale() > MOST_DIGITS || value.asText().length() > 3 * MOST_DIGITS)) {
        return false;
      }
      Object parsed = SingleValueParser.fromJson(type, value);
      return !(parsed instanceof Number number) || Double.isFinite(number.doubleValue());
    } catch (RuntimeException e) {
      return false;
    }
  }

  private static Type nestedType(JsonNode type) {
    ObjectNode schema = JsonUtil.mapper().createObjectNode().put("type", "struct");
    schema
        .putArray("fields")
        .addObject()
        .put("id", -1)
        .put("name", "")
        .put("required", false)
        .set("type", type);
    return SchemaParser.fromJson(schema).columns().get(0).type();
  }

  private static String example(String type) {
    return switch (type) {
      case "date" -> "; write it as \"2026-01-31\"";
      case "time" -> "; write it as \"12:00:00\"";
      case "timestamp", "timestamp_ns" -> "; write it as \"2026-01-31T12:00:00\"";
      case "timestamptz", "timestamptz_ns" -> "; write it as \"2026-01-31T12:00:00+00:00\"";
      default -> type.startsWith("decimal") ? "; write it in quotes, with all its decimals" : "";
    };
  }

  private static void restore(JsonNode part) {
    part.forEach(ColumnDefaults::restore);
    if (part instanceof ObjectNode column && column.path(DOC).asText().startsWith(MARK)) {
      column.setAll(carried(column.remove(DOC).textValue()));
    }
  }

  private static ObjectNode carried(String doc) {
    return JsonUtil.parse(doc.substring(MARK.length()), ObjectNode.class::cast);
  }
}
