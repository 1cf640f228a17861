package io.refcache.tables.merge;

import static io.refcache.tables.merge.MergeConflict.threeWay;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Merges schemas by column id. No id is ever changed, because data files hold them. */
final class SchemaMerge {
  private final TableMetadata base;
  private final TableMetadata source;
  private final TableMetadata target;
  private final Set<Rule> rules;

  SchemaMerge(TableMetadata base, TableMetadata source, TableMetadata target, Set<Rule> rules) {
    this.base = base;
    this.source = source;
    this.target = target;
    this.rules = rules;
  }

  Schema run() {
    requireHistory(source, "source");
    requireHistory(target, "target");
    if (rules.contains(Rule.COLUMN_IDS)) {
      requireOwnIds(source, target);
      requireOwnIds(target, source);
    }
    return new Schema(
        merge(base.schema().asStruct(), source.schema().asStruct(), target.schema().asStruct())
            .fields(),
        threeWay(
            base.schema().identifierFieldIds(),
            source.schema().identifierFieldIds(),
            target.schema().identifierFieldIds(),
            "the identifier columns"));
  }

  /**
   * Refuses a column that must have values which the files of a side, written under {@code
   * written}, may lack.
   */
  static void requireValues(Schema merged, Schema written) {
    Map<Integer, Integer> parents = TypeUtil.indexParents(merged.asStruct());
    for (NestedField column : TypeUtil.indexById(merged.asStruct()).values()) {
      NestedField known = written.findField(column.fieldId());
      Integer parent = parents.get(column.fieldId());
      boolean mayLack =
          known == null
              ? column.initialDefault() == null
                  && (parent == null || written.findField(parent) != null)
              : known.isOptional();
      if (column.isRequired() && mayLack) {
        throw new MergeConflict(
            "one side made the column '"
                + merged.findColumnName(column.fieldId())
                + "' required, and the other wrote rows that may lack it");
      }
    }
  }

  /**
   * Else a column that a side never got, as after a merge with the mode DROP, would pass for one
   * that it dropped or renamed.
   */
  private void requireHistory(TableMetadata side, String name) {
    for (NestedField column : TypeUtil.indexById(base.schema().asStruct()).values()) {
      if (Lists.reverse(side.schemas()).stream()
          .map(schema -> schema.findField(column.fieldId()))
          .noneMatch(known -> known != null && known.name().equals(column.name()))) {
        throw new MergeConflict(
            "the "
                + name
                + " never had the column '"
                + base.schema().findColumnName(column.fieldId())
                + "' with id "
                + column.fieldId()
                + ", which an earlier commit of the other side has");
      }
    }
  }

  /** A column that was added and dropped again counts too: files may still hold its values. */
  private void requireOwnIds(TableMetadata side, TableMetadata other) {
    Map<Integer, Integer> parents = TypeUtil.indexParents(side.schema().asStruct());
    Map<Integer, Integer> otherParents = TypeUtil.indexParents(other.schema().asStruct());
    new TreeMap<>(TypeUtil.indexById(side.schema().asStruct()))
        .forEach(
            (id, column) -> {
              boolean same =
                  column.equals(other.schema().findField(id))
                      && Objects.equals(parents.get(id), otherParents.get(id));
              if (base.schema().findField(id) == null && id <= other.lastColumnId() && !same) {
                throw new MergeConflict(
                    "both sides added a column with id %d (%s on the source, %s on the target)"
                        .formatted(id, describe(source, id), describe(target, id)));
              }
            });
  }

  private static String describe(TableMetadata side, int id) {
    NestedField column = side.schema().findField(id);
    return column == null
        ? "since dropped"
        : "'" + side.schema().findColumnName(id) + "' " + column.type();
  }

  private StructType merge(StructType before, StructType ofSource, StructType ofTarget) {
    List<NestedField> columns = new ArrayList<>();
    Map<String, NestedField> byName = new HashMap<>();
    for (int id : order(before, ofSource, ofTarget)) {
      NestedField column = merge(before.field(id), ofSource.field(id), ofTarget.field(id));
      if (column == null) {
        continue;
      }
      // Most engines ignore case, but a table may have had two such columns all along.
      NestedField twin = byName.put(column.name().toLowerCase(Locale.ROOT), column);
      if (twin != null
          && !(twin.equals(before.field(twin.fieldId())) && column.equals(before.field(id)))) {
        throw new MergeConflict(
            "the two sides gave the name '" + column.name() + "' to different columns");
      }
      columns.add(column);
    }
    return StructType.of(columns);
  }

  /**
   * That of the side that moved columns. The other's own columns follow the one that they follow
   * there.
   */
  private static List<Integer> order(StructType before, StructType ofSource, StructType ofTarget) {
    Predicate<Integer> inAll =
        id -> Stream.of(before, ofSource, ofTarget).allMatch(each -> each.field(id) != null);
    Function<StructType, List<Integer>> shared =
        struct -> ids(struct).stream().filter(inAll).toList();
    boolean targetLeads =
        threeWay(
                shared.apply(before),
                shared.apply(ofSource),
                shared.apply(ofTarget),
                "the order of the columns")
            .equals(shared.apply(ofTarget));
    List<Integer> order = new ArrayList<>(ids(targetLeads ? ofTarget : ofSource));
    Set<Integer> placed = new HashSet<>(order);
    List<Integer> others = ids(targetLeads ? ofSource : ofTarget);
    for (int i = 0; i < others.size(); i++) {
      if (placed.add(others.get(i))) {
        order.add(
            i == others.size() - 1
                ? order.size()
                : i == 0 ? 0 : order.indexOf(others.get(i - 1)) + 1,
            others.get(i));
      }
    }
    return order;
  }

  private static List<Integer> ids(StructType struct) {
    return struct.fields().stream().map(NestedField::fieldId).toList();
  }

  private @Nullable NestedField merge(
      @Nullable NestedField before,
      @Nullable NestedField ofSource,
      @Nullable NestedField ofTarget) {
    if (before == null) {
      return ofTarget != null ? ofTarget : ofSource;
    }
    String what = "the column '" + base.schema().findColumnName(before.fieldId()) + "'";
    if (ofSource == null || ofTarget == null) {
      if (!before.equals(ofSource != null ? ofSource : requireNonNullElse(ofTarget, before))) {
        throw new MergeConflict("one side dropped " + what + ", and the other changed it");
      }
      return null;
    }
    return NestedField.builder()
        .withId(before.fieldId())
        .withName(threeWay(before.name(), ofSource.name(), ofTarget.name(), "the name of " + what))
        .isOptional(
            threeWay(before.isOptional(), ofSource.isOptional(), ofTarget.isOptional(), what))
        .ofType(merge(before.type(), ofSource.type(), ofTarget.type(), "the type of " + what))
        .withDoc(threeWay(before.doc(), ofSource.doc(), ofTarget.doc(), "the comment of " + what))
        .withInitialDefault(
            threeWay(
                before.initialDefaultLiteral(),
                ofSource.initialDefaultLiteral(),
                ofTarget.initialDefaultLiteral(),
                "the default of " + what))
        .withWriteDefault(
            threeWay(
                before.writeDefaultLiteral(),
                ofSource.writeDefaultLiteral(),
                ofTarget.writeDefaultLiteral(),
                "the default of " + what))
        .build();
  }

  private Type merge(Type before, Type ofSource, Type ofTarget, String what) {
    if (!before.isNestedType()
        || before.typeId() != ofSource.typeId()
        || before.typeId() != ofTarget.typeId()) {
      Type type = threeWay(before, ofSource, ofTarget, what);
      if (!type.equals(before)
          && !(type.isPrimitiveType()
              && TypeUtil.isPromotionAllowed(before, type.asPrimitiveType()))) {
        throw new MergeConflict(
            "one side changed %s from %s to %s, which the other's files cannot be read as"
                .formatted(what, before, type));
      }
      return type;
    }
    List<NestedField> parts =
        merge(fieldsOf(before), fieldsOf(ofSource), fieldsOf(ofTarget)).fields();
    if (before.isStructType()) {
      return StructType.of(parts);
    }
    NestedField value = parts.get(parts.size() - 1);
    if (before.isListType()) {
      return value.isOptional()
          ? ListType.ofOptional(value.fieldId(), value.type())
          : ListType.ofRequired(value.fieldId(), value.type());
    }
    NestedField key = parts.get(0);
    return value.isOptional()
        ? MapType.ofOptional(key.fieldId(), value.fieldId(), key.type(), value.type())
        : MapType.ofRequired(key.fieldId(), value.fieldId(), key.type(), value.type());
  }

  private static StructType fieldsOf(Type nested) {
    return StructType.of(nested.asNestedType().fields());
  }
}
