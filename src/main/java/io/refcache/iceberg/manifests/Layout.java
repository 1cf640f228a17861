package io.refcache.iceberg.manifests;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** How manifests of one partition spec are read: the types that they do not hold themselves. */
public final class Layout {
  final Types.StructType partition;

  /** The columns whose statistics are wanted of data files. Null for a type that is not known. */
  final Map<Integer, @Nullable Type> columns = new HashMap<>();

  /** As parts of keys in the cache. */
  final String partitionName;

  final Map<Integer, String> columnNames = new HashMap<>();

  public Layout(Types.StructType partition, Schema schema, Set<Integer> wanted) {
    this.partition = partition;
    partitionName =
        partition.fields().stream()
            .map(field -> field.fieldId() + "=" + field.type())
            .collect(joining(",", " p", ""));
    for (int id : wanted) {
      Type type = schema.findType(id);
      columns.put(id, type != null && type.isPrimitiveType() ? type : null);
      columnNames.put(id, " c" + id + "=" + columns.get(id));
    }
  }
}
