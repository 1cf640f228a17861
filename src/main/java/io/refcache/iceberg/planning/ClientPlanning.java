package io.refcache.iceberg.planning;

import static java.util.stream.Collectors.toSet;

import io.refcache.iceberg.tables.Stored;
import io.refcache.iceberg.warehouse.Location;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Which tables a load tells its client to plan for itself. */
public final class ClientPlanning {
  private ClientPlanning() {}

  public static boolean isNeeded(Stored<?> stored) {
    return stored.metadata() instanceof TableMetadata table
        && (isNeeded(table) || hasMoved(table, stored.directories()));
  }

  /**
   * The server reads only in a table's own directories. Its oldest snapshot is likeliest to lie
   * elsewhere.
   */
  private static boolean hasMoved(TableMetadata table, List<Location> owned) {
    return table.snapshots().stream()
        .limit(1)
        .map(Snapshot::manifestListLocation)
        .anyMatch(
            list ->
                list == null
                    || !(list.startsWith(Location.withoutLastSlash(table.location()) + "/")
                        || Location.parse(list).filter(file -> file.isInAny(owned)).isPresent()));
  }

  private static boolean isNeeded(TableMetadata table) {
    if (whyNotForJava(table) != null) {
      return true;
    }
    // Java takes a task's filter by the names of today, also in a scan of an old snapshot.
    Set<Integer> outdated =
        table.schemas().stream()
            .filter(
                schema ->
                    schema.schemaId() != table.currentSchemaId()
                        && !survives(schema.asStruct(), table.schema().asStruct()))
            .map(Schema::schemaId)
            .collect(toSet());
    return !outdated.isEmpty()
        && table.snapshots().stream().anyMatch(snapshot -> outdated.contains(snapshot.schemaId()));
  }

  static @Nullable String whyNotForJava(TableMetadata table) {
    if (table.formatVersion() >= 3) {
      return "a plan has no sequence numbers, which the row lineage of format 3 needs";
    }
    boolean byFraction =
        table.specs().stream()
            .flatMap(spec -> spec.fields().stream())
            .filter(field -> field.transform().isIdentity())
            .map(field -> table.schema().findType(field.sourceId()))
            .anyMatch(type -> type instanceof Types.FloatType || type instanceof Types.DoubleType);
    return byFraction
        ? "a partition's value may be NaN, which Java cannot read in a plan"
        : whyNotForAnyone(table);
  }

  static @Nullable String whyNotForAnyone(TableMetadata table) {
    return table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)
        ? "the table is encrypted"
        : null;
  }

  /** Whether a filter on the earlier column means the same on the later. */
  static boolean survives(NestedField earlier, @Nullable NestedField later) {
    return later != null
        && earlier.fieldId() == later.fieldId()
        && earlier.name().equals(later.name())
        && survives(earlier.type(), later.type());
  }

  private static boolean survives(Type earlier, Type later) {
    if (earlier.isNestedType()) {
      return earlier.typeId() == later.typeId()
          && earlier.asNestedType().fields().stream()
              .allMatch(field -> survives(field, later.asNestedType().field(field.fieldId())));
    }
    // As a float, 0.1 is another number than as a double.
    return earlier.equals(later)
        || (!(earlier instanceof Types.FloatType) && isWidened(earlier, later));
  }

  static boolean isWidened(Type earlier, Type later) {
    return earlier.isPrimitiveType()
        && later.isPrimitiveType()
        && TypeUtil.isPromotionAllowed(earlier, later.asPrimitiveType());
  }
}
