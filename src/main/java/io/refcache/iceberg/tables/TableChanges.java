package io.refcache.iceberg.tables;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** How two states of a table differ, for people. */
public final class TableChanges {
  private TableChanges() {}

  /** Such as "adds the column price double". Says nothing of rows. */
  public static List<String> ofLayout(TableMetadata from, TableMetadata to) {
    List<String> changes = new ArrayList<>();
    ofColumns(from.schema(), to.schema()).forEach(column -> changes.add(column.describe()));
    if (movesColumns(from.schema(), to.schema())) {
      changes.add("changes the order of columns");
    }
    if (!from.spec().compatibleWith(to.spec())) {
      changes.add("changes the partitioning");
    }
    if (!from.sortOrder().sameOrder(to.sortOrder())) {
      changes.add("changes the sort order");
    }
    ofProperties(from.properties(), to.properties())
        .forEach(name -> changes.add("changes the property '" + name + "'"));
    return changes;
  }

  /**
   * One column before and after, each as its full name and its type; null where it does not exist.
   */
  public record Column(int id, @Nullable String from, @Nullable String to) {
    String describe() {
      return from == null
          ? "adds the column " + to
          : to == null ? "drops the column " + from : "changes the column " + from + " to " + to;
    }
  }

  public static List<Column> ofColumns(Schema from, Schema to) {
    var ids = new TreeSet<>(from.idToName().keySet());
    ids.addAll(to.idToName().keySet());
    return ids.stream()
        .map(id -> new Column(id, describe(from, id), describe(to, id)))
        .filter(column -> !Objects.equals(column.from(), column.to()))
        .toList();
  }

  static boolean movesColumns(Schema from, Schema to) {
    return !order(from.asStruct(), to).equals(order(to.asStruct(), from));
  }

  /** The ids that {@code other} has too, depth first. */
  private static List<Integer> order(Type type, Schema other) {
    return !type.isNestedType()
        ? List.of()
        : type.asNestedType().fields().stream()
            .filter(field -> other.findField(field.fieldId()) != null)
            .flatMap(
                field ->
                    Stream.concat(Stream.of(field.fieldId()), order(field.type(), other).stream()))
            .toList();
  }

  /** The names of those that differ. */
  public static List<String> ofProperties(Map<String, String> from, Map<String, String> to) {
    return Sets.union(from.keySet(), to.keySet()).stream()
        .filter(name -> !Objects.equals(from.get(name), to.get(name)))
        .sorted()
        .toList();
  }

  private static @Nullable String describe(Schema schema, int id) {
    Types.NestedField column = schema.findField(id);
    if (column == null) {
      return null;
    }
    Object type =
        column.type().isNestedType()
            ? column.type().typeId().name().toLowerCase(Locale.ROOT)
            : column.type();
    return schema.findColumnName(id) + " " + type + (column.isRequired() ? " not null" : "");
  }
}
