package io.refcache.iceberg.planning;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A request's filter. It takes both of the protocol's forms of a predicate.
 *
 * @param rows on the columns of {@link ScanColumns#schema}
 * @param json in the older form, which all clients read, with their own names and literals
 */
record ScanFilter(Expression rows, JsonNode json) {
  private static final int DEEPEST = 200;
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  static ScanFilter parse(JsonNode json, ScanColumns columns) {
    ScanFilter filter = parse(json, columns, 0);
    return new ScanFilter(Expressions.rewriteNot(filter.rows), filter.json);
  }

  private static ScanFilter parse(JsonNode json, ScanColumns columns, int depth) {
    checkArgument(depth <= DEEPEST, "The filter has more than %s levels.", DEEPEST);
    JsonNode value = valueOf(json);
    String type =
        value.isBoolean() ? value.asText() : json.path("type").asText().toLowerCase(Locale.ROOT);
    ObjectNode plain = JSON.objectNode().put("type", type);
    switch (type) {
      case "true" -> {
        return new ScanFilter(Expressions.alwaysTrue(), BooleanNode.TRUE);
      }
      case "false" -> {
        return new ScanFilter(Expressions.alwaysFalse(), BooleanNode.FALSE);
      }
      case "not" -> {
        ScanFilter child = parse(part(json, "child"), columns, depth + 1);
        return new ScanFilter(Expressions.not(child.rows), plain.set("child", child.json));
      }
      case "and", "or" -> {
        ScanFilter left = parse(part(json, "left"), columns, depth + 1);
        ScanFilter right = parse(part(json, "right"), columns, depth + 1);
        plain.set("left", left.json);
        return new ScanFilter(
            type.equals("and")
                ? Expressions.and(left.rows, right.rows)
                : Expressions.or(left.rows, right.rows),
            plain.set("right", right.json));
      }
      case "is-null", "not-null", "is-nan", "not-nan" -> {
        return predicate(operation(type), part(json, "term", "child"), List.of(), columns);
      }
      case "in", "not-in" -> {
        JsonNode values = part(json, "values");
        values = values.isObject() ? part(values, "values") : values;
        checkArgument(
            values.isArray(), "The 'values' of the filter's '%s' must be a list, in [ ].", type);
        return predicate(
            operation(type), part(json, "term", "child"), values.valueStream().toList(), columns);
      }
      case "lt", "lt-eq", "gt", "gt-eq", "eq", "not-eq", "starts-with", "not-starts-with" -> {
        JsonNode left = part(json, "term", "left");
        JsonNode right = part(json, "value", "right");
        return isReference(right) && !isReference(left) && !type.endsWith("with")
            ? predicate(operation(type).flipLR(), right, List.of(left), columns)
            : predicate(operation(type), left, List.of(right), columns);
      }
      default ->
          throw new IllegalArgumentException(
              "Each part of the filter must be true, false, or an object whose 'type' is one such as and, eq, in or is-null.");
    }
  }

  private static ScanFilter predicate(
      Operation operation, JsonNode term, List<JsonNode> literals, ScanColumns columns) {
    Transform<?, ?> transform =
        term.path("type").asText().equals("transform")
            ? Transforms.fromString(part(term, "transform").asText())
            : null;
    String name = nameOf(transform == null ? term : part(term, "term"), columns);
    NestedField column = columns.ofFilter(name);
    checkArgument(
        transform == null
            || (!(transform instanceof UnknownTransform) && transform.canTransform(column.type())),
        "The filter's transform does not fit the column '%s'.",
        name);
    Type type = transform == null ? column.type() : transform.getResultType(column.type());
    if ((operation == Operation.IS_NAN || operation == Operation.NOT_NAN)
        && !(type instanceof Types.FloatType || type instanceof Types.DoubleType)) {
      // PyIceberg asks that of any column.
      return parse(BooleanNode.valueOf(operation == Operation.NOT_NAN), columns, 0);
    }
    List<Object> values =
        literals.stream().map(each -> Literals.of(valueOf(each), type, name)).toList();

    ObjectNode plain =
        JSON.objectNode().put("type", operation.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    plain.set(
        "term",
        transform == null ? TextNode.valueOf(name) : transformed(transform.toString(), name));
    ArrayNode sent = JSON.arrayNode();
    literals.forEach(each -> sent.add(exact(valueOf(each), type)));
    if (operation == Operation.IN || operation == Operation.NOT_IN) {
      plain.set("values", sent);
    } else if (!sent.isEmpty()) {
      plain.set("value", sent.get(0));
    }
    String flat = ScanColumns.nameOf(column.fieldId());
    @SuppressWarnings("unchecked") // Binding checks the types.
    UnboundTerm<Object> unbound =
        transform == null || transform.isIdentity()
            ? Expressions.ref(flat)
            : Expressions.transform(flat, (Transform<?, Object>) transform);
    return new ScanFilter(
        plain.size() == 2
            ? Expressions.predicate(operation, unbound)
            : Expressions.predicate(operation, unbound, values),
        plain);
  }

  /** In a form that keeps its value when it is read again. */
  private static JsonNode exact(JsonNode literal, Type type) {
    if (type instanceof Types.DoubleType && Double.isInfinite(literal.asDouble())) {
      // Java writes infinity as text, and reads it only as a number.
      return JSON.rawValueNode(new RawValue(literal.asDouble() > 0 ? "1e999" : "-1e999"));
    }
    boolean isExact = type instanceof Types.DecimalType || type instanceof Types.LongType;
    return literal.isFloatingPointNumber() && isExact
        ? TextNode.valueOf(literal.asText())
        : literal;
  }

  private static String nameOf(JsonNode reference, ScanColumns columns) {
    checkArgument(
        reference.isTextual() || isReference(reference),
        "A filter can compare only a column, or a transform of one, with a value.");
    JsonNode name = reference.isTextual() ? reference : part(reference, "name", "term", "id");
    return name.isInt() ? columns.nameInTable(name.intValue()) : name.asText();
  }

  private static boolean isReference(JsonNode json) {
    return json.path("type").asText().equals("reference");
  }

  private static JsonNode valueOf(JsonNode literal) {
    return literal.path("type").asText().equals("literal") ? part(literal, "value") : literal;
  }

  private static Operation operation(String type) {
    return Operation.fromString(type.replace('-', '_'));
  }

  /** The first of the names that the object has. */
  private static JsonNode part(JsonNode json, String... names) {
    return Stream.of(names)
        .filter(json::has)
        .map(json::get)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException("A part of the filter lacks its '" + names[0] + "'."));
  }

  private static ObjectNode transformed(String transform, String column) {
    return JSON.objectNode()
        .put("type", "transform")
        .put("transform", transform)
        .put("term", column);
  }

  /**
   * The filter, or something that is never true but that no statistics can rule out.
   *
   * <p>Java does not say when it rewrites whole files. Spark would skip row groups by the plain
   * filter, and then lose their rows. With no filter, Iceberg's generic reader would return too
   * many.
   */
  JsonNode withoutSkipping(PartitionSpec spec, ScanColumns columns) {
    // Java would take a transform of a partition field for the field.
    String column = columns.anyNamedBut(spec.identitySourceIds());
    if (column == null) {
      // The partition has decided.
      return BooleanNode.TRUE;
    }
    ObjectNode never =
        JSON.objectNode().put("type", "not-null").set("term", transformed("void", column));
    return JSON.objectNode().put("type", "or").<ObjectNode>set("left", json).set("right", never);
  }
}
