package io.refcache.iceberg.merge;

import static io.refcache.iceberg.merge.MergeConflict.threeWay;
import static java.util.Objects.requireNonNullElse;

import io.refcache.catalog.merge.ContentMerger.Purpose;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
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
  private final Side theirs;
  private final Side ours;
  private final TableMetadata base;
  private final Set<Integer> retired = new TreeSet<>();
  private final Set<Integer> pinned;
  private final boolean reassignsIds;
  private final Schema schema;

  SchemaMerge(Side theirs, Side ours, Purpose purpose) {
    this.theirs = theirs;
    this.ours = ours;
    this.base = ours.files().base();
    TableMetadata source = theirs.metadata();
    TableMetadata target = ours.metadata();
    Optional<Integer> clash = ColumnClashes.find(base, source, target);
    if (clash.isPresent() && !base.equals(target)) {
      throw ColumnClashes.conflict(clash.get(), source, target);
    }
    this.reassignsIds = clash.isPresent();
    this.pinned =
        purpose.undoes() || purpose == Purpose.TAKE ? pinned(base, source, target) : Set.of();
    this.schema =
        reassignsIds
            ? source.schema()
            : new Schema(
                merge(
                        base.schema().asStruct(),
                        source.schema().asStruct(),
                        target.schema().asStruct())
                    .fields(),
                threeWay(
                    base.schema().identifierFieldIds(),
                    source.schema().identifierFieldIds(),
                    target.schema().identifierFieldIds(),
                    "the identifier columns"));
  }

  Schema schema() {
    return schema;
  }

  /** Whether an id gets another meaning than it had on the target. */
  boolean reassignsIds() {
    return reassignsIds;
  }

  /** The ids that were given up for the other side's id of the same column. */
  Set<Integer> retired() {
    return retired;
  }

  /** Refuses a schema under which a side's new files would be misread, or their values hidden. */
  void requireReadable() {
    for (Side side : List.of(theirs, ours)) {
      for (ContentFile<?> deletes : side.files().added(FileContent.EQUALITY_DELETES)) {
        deletes.equalityFieldIds().forEach(this::requireKept);
      }
      side.files().added().values().stream()
          .map(ContentFile::specId)
          .distinct()
          .map(side.metadata()::spec)
          .forEach(this::requireKept);
      Schema written = side.metadata().schema();
      if (written.sameSchema(schema) || side.newRows().isEmpty()) {
        continue;
      }
      requireValues(schema, written);
      for (NestedField column : TypeUtil.indexById(written.asStruct()).values()) {
        Type type = schema.findType(column.fieldId());
        String name = written.findColumnName(column.fieldId());
        if (type == null && Statistics.mayHaveValues(side, column)) {
          throw new MergeConflict(
              "one side wrote values to the column '"
                  + name
                  + "', which the other has dropped or never had");
        } else if (type != null && !isReadableAs(column.type(), type)) {
          throw new MergeConflict(
              "one side changed the column '%s' from %s to %s, which the other's files cannot be read as"
                  .formatted(name, column.type(), type));
        }
      }
    }
  }

  void requireKept(PartitionSpec spec) {
    spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .forEach(field -> requireKept(field.sourceId()));
  }

  void requireKept(int column) {
    for (Side side : List.of(theirs, ours)) {
      String name = side.metadata().schema().findColumnName(column);
      if (name != null && schema.findField(column) == null) {
        throw new MergeConflict(
            "one side dropped the column '"
                + name
                + "', and the other partitions, sorts or deletes by it");
      }
    }
  }

  /**
   * The columns of the target's that only its former specs need. Those specs stay for time travel,
   * and without their columns older engines cannot read the table, and none can use the names
   * again.
   */
  private static Set<Integer> pinned(
      TableMetadata base, TableMetadata source, TableMetadata target) {
    Set<Integer> ids = new HashSet<>(sourcesOf(target.specs()));
    ids.removeAll(sourcesOf(source.specs()));
    if (source.spec().compatibleWith(base.spec())) {
      // The target's stays in force, so to drop its columns is a conflict.
      ids.removeAll(sourcesOf(List.of(target.spec())));
    }
    ids.removeIf(
        id -> {
          String name = target.schema().findColumnName(id);
          return name == null || source.schema().caseInsensitiveFindField(name) != null;
        });
    return ids;
  }

  private static List<Integer> sourcesOf(List<PartitionSpec> specs) {
    return specs.stream()
        .flatMap(spec -> spec.fields().stream())
        .map(PartitionField::sourceId)
        .toList();
  }

  private static boolean isReadableAs(Type written, Type type) {
    return type.isPrimitiveType()
        ? TypeUtil.isPromotionAllowed(written, type.asPrimitiveType())
        : written.typeId() == type.typeId();
  }

  /**
   * Refuses a column that must have values which the files of a side, written under {@code
   * written}, may lack.
   */
  private static void requireValues(Schema merged, Schema written) {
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

  private StructType merge(StructType before, StructType ofSource, StructType ofTarget) {
    List<NestedField> columns = new ArrayList<>();
    Map<String, NestedField> byName = new HashMap<>();
    for (int id : order(before, ofSource, ofTarget)) {
      NestedField column = merge(before.field(id), ofSource.field(id), ofTarget.field(id));
      if (column == null) {
        continue;
      }
      // Most engines ignore case, but a side may have two such columns by itself.
      NestedField twin = byName.put(column.name().toLowerCase(Locale.ROOT), column);
      if (twin != null
          && Stream.of(ofSource, ofTarget)
              .noneMatch(side -> hasNamed(side, twin) && hasNamed(side, column))) {
        boolean twinIsTargets = ofTarget.field(twin.fieldId()) != null;
        NestedField kept =
            unite(before, twinIsTargets ? column : twin, twinIsTargets ? twin : column);
        columns.set(columns.indexOf(twin), kept);
        byName.put(column.name().toLowerCase(Locale.ROOT), kept);
        continue;
      }
      columns.add(column);
    }
    return StructType.of(columns);
  }

  private static boolean hasNamed(StructType side, NestedField column) {
    NestedField same = side.field(column.fieldId());
    return same != null && same.name().equals(column.name());
  }

  /**
   * Where both sides added the same column, it keeps the id under which its values were written.
   */
  private NestedField unite(StructType before, NestedField ofSource, NestedField ofTarget) {
    if (before.field(ofSource.fieldId()) != null
        || before.field(ofTarget.fieldId()) != null
        || !TypeUtil.assignIncreasingFreshIds(new Schema(ofSource))
            .sameSchema(TypeUtil.assignIncreasingFreshIds(new Schema(ofTarget)))) {
      throw new MergeConflict(
          "the two sides gave the name '" + ofTarget.name() + "' to different columns");
    }
    boolean sourceWrote = Statistics.mayHaveValues(theirs, ofSource);
    if (sourceWrote && Statistics.mayHaveValues(ours, ofTarget)) {
      throw new MergeConflict(
          "both sides added the column '"
              + ofTarget.name()
              + "' and wrote values to it, each under an id of its own");
    }
    retired.addAll(TypeUtil.indexById(StructType.of(sourceWrote ? ofTarget : ofSource)).keySet());
    return sourceWrote ? ofSource : ofTarget;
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
    } else if (ofSource == null
        && ofTarget != null
        && !Collections.disjoint(pinned, TypeUtil.indexById(StructType.of(ofTarget)).keySet())) {
      return ofTarget.asOptional();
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
      // An undo narrows no column, since a running job may write the wider values.
      return ofTarget.isPrimitiveType() && isReadableAs(type, ofTarget) ? ofTarget : type;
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
