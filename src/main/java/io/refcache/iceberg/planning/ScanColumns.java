package io.refcache.iceberg.planning;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.refcache.iceberg.format.BadInput;
import java.util.Collection;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns that a request names. A name may be the snapshot's or today's, and clients do
 * not reliably say which. So from here on, a scan has a flat schema of its own, in which columns
 * are named by their ids.
 */
final class ScanColumns {
  private final ScanSource source;
  private final ScanRequest request;
  private final Client client;
  private final Schema first;
  private final Schema second;

  /** As the client spells them. */
  private final SortedMap<Integer, String> named = new TreeMap<>();

  ScanColumns(ScanSource source, ScanRequest request, Client client) {
    this.source = source;
    this.request = request;
    this.client = client;
    this.first = request.useSnapshotSchema() ? source.then() : source.now();
    this.second = request.useSnapshotSchema() ? source.now() : source.then();
  }

  static String nameOf(int id) {
    return "#" + id;
  }

  /** For a filter that gives a column's id. */
  String nameInTable(int id) {
    String name = first.findColumnName(id);
    if (name == null) {
      throw request.missing("The table has no column with the id " + id + ".");
    }
    return name;
  }

  /** With the type by which the client means its literals. */
  NestedField ofFilter(String name) {
    NestedField column = find(name);
    NestedField earlier = find(source.then(), name);
    boolean changed =
        !ClientPlanning.survives(column, find(source.now(), name))
            || (earlier != null && earlier.fieldId() != column.fieldId());
    if (client == Client.JAVA && changed) {
      throw new UnplannableException(
          "a column of the filter has been renamed, dropped or given another type");
    }
    named.put(column.fieldId(), name);
    return column;
  }

  NestedField find(String name) {
    NestedField column = find(first, name);
    column = column != null ? column : find(second, name);
    if (column == null) {
      throw request.missing("The table has no column '" + Ascii.truncate(name, 200, "...") + "'.");
    }
    return column;
  }

  private @Nullable NestedField find(Schema schema, String name) {
    return request.caseSensitive()
        ? schema.findField(name)
        : BadInput.refusing(() -> schema.caseInsensitiveFindField(name));
  }

  /** PyIceberg means a name as it was when it loaded the table, and does not say when that was. */
  boolean areInDoubt() {
    return client == Client.PYICEBERG
        && named.values().stream()
            .anyMatch(name -> source.reusedNames().contains(name.toLowerCase(Locale.ROOT)));
  }

  /** Those of the filter. */
  Set<Integer> named() {
    return named.keySet();
  }

  /** The columns of the filter, and those of {@code more} that exist. */
  Schema schema(Collection<Integer> more) {
    return new Schema(
        Stream.concat(named().stream(), more.stream())
            .distinct()
            .map(this::flat)
            .filter(Objects::nonNull)
            .toList());
  }

  private @Nullable NestedField flat(int id) {
    Type now = source.now().findType(id);
    // As in Iceberg's own scan, the current snapshot does not know a dropped column.
    Type then =
        source.isCurrent() && now == null && !named.containsKey(id)
            ? null
            : source.then().findType(id);
    // The wider type can read all files, and is the one that the cache has.
    Schema schema =
        then == null || (now != null && ClientPlanning.isWidened(then, now))
            ? source.now()
            : source.then();
    NestedField field = schema.findField(id);
    if (field == null) {
      return null;
    }
    // All that a filter can ask of a nested column is whether it is null.
    Type type = field.type().isPrimitiveType() ? field.type() : Types.BinaryType.get();
    return field.isRequired() && schema.asStruct().field(id) != null
        ? NestedField.required(id, nameOf(id), type)
        : NestedField.optional(id, nameOf(id), type);
  }

  /** A message of the library, with the names that the client knows. */
  String naming(String message) {
    return Pattern.compile("#(\\d{1,9})")
        .matcher(message)
        .replaceAll(
            id ->
                Matcher.quoteReplacement(
                    named.getOrDefault(Integer.valueOf(id.group(1)), id.group())));
  }

  /** The name of one of the filter's columns. */
  @Nullable String anyNamedBut(Set<Integer> ids) {
    return Iterables.getFirst(Maps.filterKeys(named, id -> !ids.contains(id)).values(), null);
  }
}
