package io.refcache.iceberg.tables;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Columns whose id a merge gave up, because the other side had added the same column under another.
 * A job that began before still writes the old id, and its values would be hidden. A table property
 * lists them for as long as such a job may run.
 */
public final class RetiredColumns {
  public static final String NAME = "refcache.retired-columns";

  private static final Duration LONGEST_JOB = Duration.ofDays(7);
  private static final Pattern ITEM = Pattern.compile("(\\d{1,9})@(\\d{1,18})");

  private RetiredColumns() {}

  /** The property's next value. */
  public static @Nullable String merge(
      TableMetadata source, TableMetadata target, Set<Integer> more) {
    Map<Integer, Long> present = since(target);
    Map<Integer, Long> all = since(source);
    all.putAll(present);
    more.forEach(id -> all.putIfAbsent(id, System.currentTimeMillis()));
    return all.equals(present)
        ? target.properties().get(NAME)
        : all.entrySet().stream()
            .map(each -> each.getKey() + "@" + each.getValue())
            .collect(joining(","));
  }

  /** Leaves out one that an undo has brought back. */
  static Set<Integer> of(TableMetadata table) {
    return Sets.filter(since(table).keySet(), id -> table.schema().findField(id) == null);
  }

  private static Map<Integer, Long> since(TableMetadata table) {
    Map<Integer, Long> times = new TreeMap<>();
    ITEM.matcher(table.property(NAME, ""))
        .results()
        .forEach(item -> times.put(Integer.valueOf(item.group(1)), Long.valueOf(item.group(2))));
    times.values().removeIf(time -> time < System.currentTimeMillis() - LONGEST_JOB.toMillis());
    return times;
  }
}
