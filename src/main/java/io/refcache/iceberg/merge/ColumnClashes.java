package io.refcache.iceberg.merge;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * Finds column ids that mean one thing on one side and another on the other. {@link
 * io.refcache.iceberg.tables.TableIds} prevents those, but not for writers through Nessie's API or
 * for older branches. A column that was added and dropped again counts too: files may still hold
 * its values.
 */
final class ColumnClashes {
  private ColumnClashes() {}

  /** The lowest such id. */
  static Optional<Integer> find(TableMetadata base, TableMetadata source, TableMetadata target) {
    var ofBase = meanings(base);
    var ofSource = meanings(source);
    var ofTarget = meanings(target);
    return Sets.union(ofSource.keySet(), ofTarget.keySet()).stream()
        .filter(
            id ->
                !ofBase.containsKey(id)
                    || source.schema().findField(id) != null
                    || target.schema().findField(id) != null)
        .filter(
            id ->
                differ(ofSource.get(id), ofTarget.get(id))
                    // The same column on both, of which one side has since made something else.
                    || (!ofBase.containsKey(id)
                        && ofSource.containsKey(id)
                        && ofTarget.containsKey(id)
                        && !Objects.equals(
                            source.schema().findField(id), target.schema().findField(id))))
        .min(Comparator.naturalOrder());
  }

  static MergeConflict conflict(int id, TableMetadata source, TableMetadata target) {
    String how =
        differ(meanings(source).get(id), meanings(target).get(id))
            ? ""
            : ", as by a cherry-pick, and one has changed it since";
    return new MergeConflict(
        "both sides added a column with id %d (%s on the source, %s on the target)%s"
            .formatted(id, describe(source, id), describe(target, id), how));
  }

  private static boolean differ(Set<String> one, Set<String> other) {
    return !one.isEmpty() && !other.isEmpty() && Collections.disjoint(one, other);
  }

  /** All that each id has stood for. A renamed or widened column has several. */
  private static SetMultimap<Integer, String> meanings(TableMetadata table) {
    SetMultimap<Integer, String> meanings = HashMultimap.create();
    for (Schema schema : table.schemas()) {
      Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
      for (Types.NestedField column : TypeUtil.indexById(schema.asStruct()).values()) {
        int id = column.fieldId();
        Object type = column.type().isNestedType() ? column.type().typeId() : column.type();
        meanings.put(id, parents.get(id) + " " + column.name() + " " + type);
      }
    }
    return meanings;
  }

  private static String describe(TableMetadata side, int id) {
    Types.NestedField column = side.schema().findField(id);
    return column == null
        ? "since dropped"
        : "'" + side.schema().findColumnName(id) + "' " + column.type();
  }
}
