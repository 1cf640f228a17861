package io.refcache.iceberg.merge;

import static io.refcache.iceberg.merge.MergeConflict.threeWay;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.refcache.catalog.merge.ContentMerger.Purpose;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.RetiredColumns;
import io.refcache.iceberg.tables.TableIds;
import io.refcache.settings.TableMerges;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotIdGeneratorUtil;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * Builds the target's next metadata, with the source's changes of everything but rows. Both sides
 * number their partition specs and sort orders from the same counters, so those are matched by
 * structure.
 */
final class LayoutMerge {
  private final TableMetadata base;
  private final TableMetadata source;
  private final TableMetadata target;
  private final SchemaMerge columns;
  private final boolean replaces;
  private final Set<Integer> displaced;
  private TableMetadata merged;

  LayoutMerge(
      TableMetadata base,
      TableMetadata source,
      TableMetadata target,
      SchemaMerge columns,
      Purpose purpose) {
    this.base = base;
    this.source = source;
    this.target = target;
    this.columns = columns;
    this.replaces = purpose == Purpose.RESTORE || purpose == Purpose.TAKE;
    Schema schema = columns.schema();
    boolean takesSpec =
        !threeWay(
                shape(base.spec()), shape(source.spec()), shape(target.spec()), "the partitioning")
            .equals(shape(target.spec()));
    boolean takesOrder =
        !threeWay(
                base.sortOrder().fields(),
                source.sortOrder().fields(),
                target.sortOrder().fields(),
                "the sort order")
            .equals(target.sortOrder().fields());
    columns.requireKept((takesSpec ? source : target).spec());

    (takesOrder ? source : target)
        .sortOrder()
        .fields()
        .forEach(field -> columns.requireKept(field.sourceId()));

    // In one step, since the old defaults may use a column that goes.
    var next =
        TableMetadata.buildFrom(target)
            .upgradeFormatVersion(Math.max(source.formatVersion(), target.formatVersion()));
    if (!schema.sameSchema(target.schema())) {
      next.setCurrentSchema(schema, Math.max(source.lastColumnId(), target.lastColumnId()));
    }
    if (takesSpec) {
      next.setDefaultPartitionSpec(renumber(source.spec(), target, schema));
    }
    if (takesOrder) {
      next.setDefaultSortOrder(
          SortOrderParser.fromJson(schema, SortOrderParser.toJson(source.sortOrder())));
    }
    next.setLocation(
        threeWay(base.location(), source.location(), target.location(), "the table's location"));
    mergeProperties(next, purpose.undoes());
    merged = next.build();
    displaced = NameMappings.displaced(source, merged);
  }

  TableMetadata metadata() {
    return merged;
  }

  /** Makes a new snapshot the current one. */
  void publish(Snapshot snapshot) {
    merged = builder().setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH).build();
  }

  /**
   * The table's own branches and tags. {@code copier} gives the target a snapshot that it lacks,
   * under an id.
   */
  void mergeRefs(BiFunction<Snapshot, Long, Snapshot> copier) {
    for (String name :
        Sets.difference(
            Sets.union(base.refs().keySet(), source.refs().keySet()),
            Set.of(SnapshotRef.MAIN_BRANCH))) {
      SnapshotRef ref =
          threeWay(
              base.ref(name),
              source.ref(name),
              target.ref(name),
              "the table's own branch or tag '" + name + "'");
      if (ref == null && !replaces) {
        merged = TableMetadata.buildFrom(merged).removeRef(name).build();
      } else if (ref != null && !ref.equals(target.ref(name))) {
        long id = ref.snapshotId();
        Snapshot copy = null;
        if (merged.snapshot(id) == null) {
          // If the target has expired it, a copy under its id would be its own descendant.
          id = isAParent(id) ? SnapshotIdGeneratorUtil.generateSnapshotID() : id;
          copy = copier.apply(source.snapshot(ref.snapshotId()), id);
        }
        merged =
            builder()
                .addSnapshot(copy)
                .setRef(name, SnapshotRef.builderFrom(ref, id).build())
                .build();
      }
    }
  }

  private boolean isAParent(long id) {
    return merged.snapshots().stream().anyMatch(each -> Objects.equals(each.parentId(), id));
  }

  /**
   * The target itself if nothing has changed. No counter is then raised, so that merges back and
   * forth settle.
   */
  TableMetadata finish() {
    if (merged.equals(target)
        && !columns.reassignsIds()
        && Objects.equals(source.uuid(), target.uuid())) {
      return target;
    }
    TableMetadata changed =
        merged.equals(target)
            ? TableMetadata.buildFrom(target).assignUUID(UUID.randomUUID().toString()).build()
            : merged;
    // A job that began before an id got another meaning must fail, and clients fail on another
    // UUID.
    String uuid =
        columns.reassignsIds() && Objects.equals(source.uuid(), target.uuid())
            ? UUID.randomUUID().toString()
            : source.uuid();
    return TableFormat.edit(
        changed,
        json -> {
          json.put("table-uuid", uuid);
          TableIds.raise(json, source.lastColumnId(), source.lastAssignedPartitionId());
          if (changed.formatVersion() >= 2) {
            json.put(
                "last-sequence-number",
                Math.max(source.lastSequenceNumber(), changed.lastSequenceNumber()));
          }
          if (changed.formatVersion() >= 3) {
            json.put("next-row-id", nextRowId());
          }
        });
  }

  /** The first row id that neither side has given out. */
  long nextRowId() {
    return Math.max(source.nextRowId(), merged.nextRowId());
  }

  private TableMetadata.Builder builder() {
    if (nextRowId() == merged.nextRowId()) {
      return TableMetadata.buildFrom(merged);
    }
    return TableMetadata.buildFrom(
        TableFormat.edit(merged, json -> json.put("next-row-id", nextRowId())));
  }

  /** A file of one of the source's states, under the target's ids. */
  ContentFile<?> copy(ContentFile<?> file, TableMetadata side, @Nullable Long firstRowId) {
    SortOrder order =
        file.sortOrderId() == null ? null : side.sortOrdersById().get(file.sortOrderId());
    // A file may always be called unsorted.
    Integer orderId =
        merged.sortOrders().stream()
            .filter(each -> order != null && each.sameOrder(order))
            .map(SortOrder::orderId)
            .findFirst()
            .orElse(null);
    return FileCopies.of(file, specFor(side.spec(file.specId())), orderId, firstRowId, displaced);
  }

  /** The target's id for one of the source's schemas, or else that of its current one. */
  int schemaIdFor(@Nullable Integer id) {
    Schema wanted = id == null ? null : source.schemasById().get(id);
    if (wanted == null) {
      return merged.currentSchemaId();
    }
    merged = TableMetadata.buildFrom(merged).addSchema(wanted).build();
    return merged.schemas().stream()
        .filter(wanted::sameSchema)
        .findFirst()
        .orElseThrow()
        .schemaId();
  }

  /** It is added if need be. */
  private PartitionSpec specFor(PartitionSpec wanted) {
    return merged.specs().stream()
        .filter(wanted::compatibleWith)
        .findFirst()
        .orElseGet(
            () -> {
              columns.requireKept(wanted);
              merged = merged.addPartitionSpec(renumber(wanted, merged, merged.schema()));
              return Iterables.getLast(merged.specs());
            });
  }

  private static List<String> shape(PartitionSpec spec) {
    return spec.fields().stream()
        .map(field -> field.name() + "=" + Partition.meaning(field))
        .toList();
  }

  /** Format 1 numbers partition fields by their position, so there they cannot get other ids. */
  private PartitionSpec renumber(PartitionSpec spec, TableMetadata into, Schema schema) {
    List<PartitionField> known =
        into.specs().stream().flatMap(each -> each.fields().stream()).toList();
    ObjectNode json = JsonUtil.parse(PartitionSpecParser.toJson(spec), ObjectNode.class::cast);
    int last = Math.max(into.lastAssignedPartitionId(), source.lastAssignedPartitionId());
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      int id = field.fieldId();
      if (into.formatVersion() > 1) {
        Optional<PartitionField> same =
            known.stream()
                .filter(other -> Partition.meaning(other).equals(Partition.meaning(field)))
                .findFirst();
        if (same.isPresent()) {
          id = same.get().fieldId();
        } else if (known.stream().anyMatch(other -> other.fieldId() == field.fieldId())) {
          id = ++last;
        }
      }
      for (PartitionField other : known) {
        boolean alike =
            other.sourceId() == field.sourceId()
                && (other.transform().isVoid()
                    || field.transform().isVoid()
                    || Partition.meaning(other).equals(Partition.meaning(field)));
        if (!alike && (other.fieldId() == id || other.name().equals(field.name()))) {
          throw new MergeConflict(
              "the partition field '%s' of one side clashes with '%s' of the other"
                  .formatted(field.name(), other.name()));
        }
      }
      ((ObjectNode) json.withArrayProperty("fields").get(i)).put("field-id", id);
    }
    return PartitionSpecParser.fromJson(schema, json);
  }

  private void mergeProperties(TableMetadata.Builder next, boolean undoes) {
    Map<String, @Nullable String> derived = new HashMap<>();
    derived.put(
        TableProperties.DEFAULT_NAME_MAPPING,
        NameMappings.merge(base, source, target, columns.schema()));
    derived.put(RetiredColumns.NAME, RetiredColumns.merge(source, target, columns.retired()));
    derived.forEach((name, value) -> set(next, name, value));
    for (String name : Sets.union(base.properties().keySet(), source.properties().keySet())) {
      // Nessie's clients keep notes of their own under the prefix.
      if (!derived.containsKey(name)
          && !name.startsWith("nessie.")
          && (undoes || !name.equals(TableMerges.NAME))) {
        set(
            next,
            name,
            threeWay(
                    Optional.ofNullable(base.properties().get(name)),
                    Optional.ofNullable(source.properties().get(name)),
                    Optional.ofNullable(target.properties().get(name)),
                    "the property '" + name + "'")
                .orElse(null));
      }
    }
  }

  private void set(TableMetadata.Builder next, String name, @Nullable String value) {
    if (value == null && target.properties().containsKey(name)) {
      next.removeProperties(Set.of(name));
    } else if (value != null && !value.equals(target.properties().get(name))) {
      next.setProperties(Map.of(name, value));
    }
  }
}
