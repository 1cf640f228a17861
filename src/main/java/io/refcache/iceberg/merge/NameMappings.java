package io.refcache.iceberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import io.refcache.iceberg.json.JsonTrees;
import io.refcache.iceberg.json.Shape;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * The mapping by which files without column ids are read. It follows from the schema, so it is
 * derived again, and keeps the former names that no present column has.
 */
final class NameMappings {
  private static final int INDEX_ENTRY_BYTES = 256;

  private NameMappings() {}

  /** Null if neither side has one. */
  static @Nullable String merge(
      TableMetadata base, TableMetadata source, TableMetadata target, Schema schema) {
    List<TableMetadata> sides =
        Stream.of(target, source).filter(side -> textOf(side) != null).toList();
    for (TableMetadata side : sides) {
      // As its author made it, if it is still for this schema and the other has nothing to add.
      if (side.schema().sameSchema(schema)
          && sides.stream()
              .map(NameMappings::textOf)
              .allMatch(
                  text -> Objects.equals(text, textOf(side)) || Objects.equals(text, textOf(base)))
          && !(sides.size() == 2
              && Objects.equals(textOf(side), textOf(base))
              && !Objects.equals(textOf(source), textOf(target)))) {
        return textOf(side);
      }
    }
    return sides.isEmpty()
        ? null
        : NameMappingParser.toJson(
            indexed(
                merge(
                    MappingUtil.create(schema).asMappedFields(),
                    sides.stream().map(side -> parse(side)).toList())));
  }

  /**
   * The columns whose name now leads to another, so that the statistics of imported files are not
   * theirs.
   */
  static Set<Integer> displaced(TableMetadata side, TableMetadata merged) {
    if (textOf(side) == null
        || textOf(merged) == null
        || Objects.equals(textOf(side), textOf(merged))) {
      return Set.of();
    }
    NameMapping mapping = indexed(parse(merged));
    Set<Integer> ids = new HashSet<>();
    side.schema()
        .idToName()
        .forEach(
            (id, name) -> {
              MappedField now = mapping.find(name);
              if (now != null && !id.equals(now.id())) {
                ids.add(id);
              }
            });
    return ids;
  }

  private static MappedFields merge(@Nullable MappedFields present, List<MappedFields> former) {
    List<MappedField> columns = present == null ? List.of() : present.fields();
    Map<String, Integer> ids = new LinkedHashMap<>();
    columns.forEach(column -> column.names().forEach(name -> ids.put(name, column.id())));
    Set<String> taken = Set.copyOf(ids.keySet());
    for (MappedField field :
        former.stream()
            .flatMap(each -> each.fields().stream())
            .filter(field -> field.id() != null)
            .toList()) {
      for (String name : Sets.difference(field.names(), taken)) {
        if (!field.id().equals(ids.computeIfAbsent(name, unused -> field.id()))) {
          throw new MergeConflict(
              "the two sides' name mappings lead from '" + name + "' to different columns");
        }
      }
    }
    Map<Integer, List<String>> names = new LinkedHashMap<>();
    ids.forEach((name, id) -> names.computeIfAbsent(id, unused -> new ArrayList<>()).add(name));
    List<MappedField> fields = new ArrayList<>();
    names.forEach(
        (id, all) -> {
          MappedFields nested = nested(present, id);
          List<MappedFields> formerNested =
              former.stream().map(each -> nested(each, id)).filter(Objects::nonNull).toList();
          fields.add(
              MappedField.of(
                  id,
                  all,
                  nested == null && formerNested.isEmpty() ? null : merge(nested, formerNested)));
        });
    return MappedFields.of(fields);
  }

  /** The library's parser would index it at once, whatever that takes. */
  private static MappedFields parse(TableMetadata table) {
    try {
      return fields(JsonTrees.readAny(requireNonNull(textOf(table)).getBytes(UTF_8)));
    } catch (IllegalArgumentException e) {
      throw new MergeConflict(
          "the table property " + TableProperties.DEFAULT_NAME_MAPPING + " is no name mapping");
    }
  }

  private static MappedFields fields(JsonNode list) {
    Shape.LIST.check(list);
    List<MappedField> fields = new ArrayList<>();
    for (JsonNode field : list) {
      Shape.OBJECT.check(field);
      fields.add(
          MappedField.of(
              JsonUtil.getIntOrNull("field-id", field),
              field.has("names") ? JsonUtil.getStringSet("names", field) : Set.of(),
              field.has("fields") ? fields(field.get("fields")) : null));
    }
    return MappedFields.of(fields);
  }

  /** Has an entry for each way to spell a column, so each level with two names doubles it. */
  private static NameMapping indexed(MappedFields fields) {
    MemoryAccount.current().charge((long) Math.min(indexBytes(fields, 1, 0), 1L << 50));
    return NameMapping.of(fields);
  }

  /** For fields whose parent has that many spellings, each of at most that length. */
  private static double indexBytes(@Nullable MappedFields fields, double spellings, long length) {
    double bytes = 0;
    for (MappedField field : fields == null ? List.<MappedField>of() : fields.fields()) {
      double own = spellings * Math.max(1, field.names().size());
      long full = length + 1 + field.names().stream().mapToInt(String::length).max().orElse(0);
      bytes += own * (INDEX_ENTRY_BYTES + 4 * full) + indexBytes(field.nestedMapping(), own, full);
    }
    return bytes;
  }

  private static @Nullable MappedFields nested(@Nullable MappedFields fields, int id) {
    MappedField field = fields == null ? null : fields.field(id);
    return field == null ? null : field.nestedMapping();
  }

  private static @Nullable String textOf(TableMetadata table) {
    return table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
  }
}
