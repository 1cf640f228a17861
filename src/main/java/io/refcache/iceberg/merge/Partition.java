package io.refcache.iceberg.merge;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.ByteBuffers;

/**
 * The rows that a file may hold, by the meaning of each partition field. Ids and names would not
 * do: each side gives out its own.
 */
record Partition(Map<String, Optional<Object>> values) {
  static Partition of(ContentFile<?> file, TableMetadata table) {
    Map<String, Optional<Object>> values = new HashMap<>();
    List<PartitionField> fields = table.spec(file.specId()).fields();
    for (int i = 0; i < fields.size(); i++) {
      if (!fields.get(i).transform().isVoid()) {
        values.put(
            meaning(fields.get(i)),
            Optional.ofNullable(file.partition().get(i, Object.class)).map(Partition::comparable));
      }
    }
    return new Partition(values);
  }

  static String meaning(PartitionField field) {
    return field.transform() + "(" + field.sourceId() + ")";
  }

  /**
   * Whether a row could lie in one of each. Of two specs, only the shared fields can rule that out.
   */
  static boolean overlap(Collection<Partition> one, Collection<Partition> other) {
    return !overlapping(one, other).isEmpty();
  }

  /** Those of {@code one} that overlap any of {@code other}. */
  static Set<Partition> overlapping(Collection<Partition> one, Collection<Partition> other) {
    Set<Partition> found = new HashSet<>();
    var others = other.stream().collect(groupingBy(each -> each.values.keySet()));
    for (var some : one.stream().collect(groupingBy(each -> each.values.keySet())).entrySet()) {
      for (var more : others.entrySet()) {
        Set<String> shared = Sets.intersection(some.getKey(), more.getKey());
        var taken = more.getValue().stream().map(each -> each.project(shared)).collect(toSet());
        some.getValue().stream()
            .filter(each -> taken.contains(each.project(shared)))
            .forEach(found::add);
      }
    }
    return found;
  }

  private Map<String, Optional<Object>> project(Set<String> fields) {
    return Map.copyOf(Maps.filterKeys(values, fields::contains));
  }

  /** The same before and after its column is widened. */
  private static Object comparable(Object value) {
    if (value instanceof ByteBuffer bytes) {
      return HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes));
    }
    return (value instanceof Float narrow ? (Object) narrow.doubleValue() : value).toString();
  }
}
