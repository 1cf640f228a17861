package io.refcache.tables.merge;

import static io.refcache.tables.merge.MergeConflict.threeWay;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * Brings one side's changes of everything but rows into the metadata of the other, the
 * <em>receiver</em>. Both sides number their partition specs and sort orders from the same
 * counters, so those are matched by structure.
 */
final class LayoutMerge {
  private final TableMetadata base;
  private final TableMetadata giver;
  private TableMetadata merged;

  LayoutMerge(TableMetadata base, TableMetadata giver, TableMetadata receiver, Schema schema) {
    this.base = base;
    this.giver = giver;
    requireColumnsInUse(giver, schema);
    requireColumnsInUse(receiver, schema);
    boolean takesSpec =
        !threeWay(
                shape(base.spec()), shape(giver.spec()), shape(receiver.spec()), "the partitioning")
            .equals(shape(receiver.spec()));
    boolean takesOrder =
        !threeWay(
                base.sortOrder().fields(),
                giver.sortOrder().fields(),
                receiver.sortOrder().fields(),
                "the sort order")
            .equals(receiver.sortOrder().fields());

    // In one step, since the old defaults may use a column that goes.
    var next =
        TableMetadata.buildFrom(receiver)
            .setCurrentSchema(schema, Math.max(giver.lastColumnId(), receiver.lastColumnId()));
    if (takesSpec) {
      next.setDefaultPartitionSpec(renumber(giver.spec(), receiver, schema));
    }
    if (takesOrder) {
      next.setDefaultSortOrder(
          SortOrderParser.fromJson(schema, SortOrderParser.toJson(giver.sortOrder())));
    }
    mergeProperties(receiver, next);
    mergeRefs(receiver, next);
    merged = next.build();
  }

  TableMetadata metadata() {
    return merged;
  }

  /**
   * The receiver's spec for files that were written under {@code wanted}. It is added if need be.
   */
  PartitionSpec specFor(PartitionSpec wanted) {
    return merged.specs().stream()
        .filter(wanted::compatibleWith)
        .findFirst()
        .orElseGet(
            () -> {
              merged = merged.addPartitionSpec(renumber(wanted, merged, merged.schema()));
              return Iterables.getLast(merged.specs());
            });
  }

  /** A file may always be called unsorted. */
  int sortOrderFor(@Nullable Integer id) {
    SortOrder wanted = id == null ? null : giver.sortOrdersById().get(id);
    return merged.sortOrders().stream()
        .filter(order -> wanted != null && order.sameOrder(wanted))
        .findFirst()
        .orElse(SortOrder.unsorted())
        .orderId();
  }

  static List<String> shape(PartitionSpec spec) {
    return spec.fields().stream().map(field -> field.name() + "=" + meaning(field)).toList();
  }

  static String meaning(PartitionField field) {
    return field.transform() + "(" + field.sourceId() + ")";
  }

  /** The other side may have written files under its default spec, and under any that it added. */
  private void requireColumnsInUse(TableMetadata side, Schema schema) {
    Stream.concat(
            side.specs().stream()
                .filter(
                    spec ->
                        spec.equals(side.spec())
                            || base.specs().stream().noneMatch(spec::compatibleWith))
                .flatMap(spec -> spec.fields().stream())
                .filter(field -> !field.transform().isVoid())
                .map(PartitionField::sourceId),
            side.sortOrder().fields().stream().map(SortField::sourceId))
        .filter(id -> schema.findField(id) == null && side.schema().findField(id) != null)
        .findAny()
        .ifPresent(
            id -> {
              throw new MergeConflict(
                  "one side dropped the column '"
                      + side.schema().findColumnName(id)
                      + "', and the other partitions or sorts by it");
            });
  }

  /** Format 1 numbers partition fields by their position, so there they cannot get other ids. */
  private static PartitionSpec renumber(PartitionSpec spec, TableMetadata into, Schema schema) {
    List<PartitionField> known =
        into.specs().stream().flatMap(each -> each.fields().stream()).toList();
    ObjectNode json = JsonUtil.parse(PartitionSpecParser.toJson(spec), ObjectNode.class::cast);
    int last = into.lastAssignedPartitionId();
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      Optional<PartitionField> same =
          known.stream().filter(other -> meaning(other).equals(meaning(field))).findFirst();
      int id =
          into.formatVersion() == 1
              ? field.fieldId()
              : same.isPresent() ? same.get().fieldId() : ++last;
      for (PartitionField other : known) {
        boolean alike =
            other.sourceId() == field.sourceId()
                && (other.transform().isVoid()
                    || field.transform().isVoid()
                    || meaning(other).equals(meaning(field)));
        if (other.fieldId() == id ? !alike : other.name().equals(field.name()) && !alike) {
          throw new MergeConflict(
              "the partition field '"
                  + field.name()
                  + "' of one side clashes with '"
                  + other.name()
                  + "' of the other");
        }
      }
      ((ObjectNode) json.withArrayProperty("fields").get(i)).put("field-id", id);
    }
    return PartitionSpecParser.fromJson(schema, json);
  }

  private void mergeProperties(TableMetadata receiver, TableMetadata.Builder next) {
    for (String name : Sets.union(base.properties().keySet(), giver.properties().keySet())) {
      String present = receiver.properties().get(name);
      // Nessie's clients keep notes of their own there.
      String value =
          name.startsWith("nessie.")
              ? present
              : threeWay(
                      Optional.ofNullable(base.properties().get(name)),
                      Optional.ofNullable(giver.properties().get(name)),
                      Optional.ofNullable(present),
                      "the property '" + name + "'")
                  .orElse(null);
      if (value == null && present != null) {
        next.removeProperties(Set.of(name));
      } else if (value != null && !value.equals(present)) {
        next.setProperties(Map.of(name, value));
      }
    }
  }

  private void mergeRefs(TableMetadata receiver, TableMetadata.Builder next) {
    for (String name :
        Sets.difference(
            Sets.union(base.refs().keySet(), giver.refs().keySet()),
            Set.of(SnapshotRef.MAIN_BRANCH))) {
      String what = "the table's own branch or tag '" + name + "'";
      SnapshotRef ref = threeWay(base.ref(name), giver.ref(name), receiver.ref(name), what);
      if (ref == null) {
        next.removeRef(name);
      } else if (receiver.snapshot(ref.snapshotId()) == null) {
        throw new MergeConflict(what + " points to a snapshot that only one side has");
      } else {
        next.setRef(name, ref);
      }
    }
  }
}
