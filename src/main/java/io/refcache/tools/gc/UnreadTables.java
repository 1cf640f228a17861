package io.refcache.tools.gc;

import io.refcache.iceberg.warehouse.FileKeys;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.gc.TableDirectories.Directory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/**
 * The tables of which a file could not be read. Such a file may name any other, so the rest can be
 * collected only if all else shows that the table keeps to its own directories.
 */
final class UnreadTables {
  /** Engines set it when they add files from elsewhere, or clone a table. */
  private static final String ADOPTS_FILES = TableProperties.DEFAULT_NAME_MAPPING;

  private final TableDirectories directories;
  private final Map<UUID, List<String>> prefixes = new HashMap<>();
  private final Map<UUID, String> problems = new LinkedHashMap<>();
  private final Set<UUID> parsed = new HashSet<>();
  private final Set<UUID> straying = new HashSet<>();

  UnreadTables(TableDirectories directories) {
    this.directories = directories;
  }

  UnreadTables empty() {
    return new UnreadTables(directories);
  }

  void noteFile(UUID table, List<String> keys) {
    List<String> own =
        prefixes.computeIfAbsent(
            table,
            unused ->
                directories.of(table).stream()
                    .flatMap(directory -> FileKeys.of(directory.path).stream())
                    .map(key -> key + "/")
                    .toList());
    if (keys.isEmpty() || !keys.stream().allMatch(key -> own.stream().anyMatch(key::startsWith))) {
      straying.add(table);
    }
  }

  void noteMetadata(UUID id, TableMetadata table) {
    parsed.add(id);
    if (table.properties().containsKey(ADOPTS_FILES)) {
      straying.add(id);
    }
  }

  void add(UUID table, String problem) {
    problems.putIfAbsent(table, problem);
  }

  /** Each with the first of its problems. */
  Map<UUID, String> problems() {
    return problems;
  }

  /** Throws if one of them may need the files of another. */
  void requireHarmless() {
    problems.forEach(
        (table, problem) -> {
          if (straying.contains(table)
              || !(parsed.contains(table)
                  || directories.of(table).stream().allMatch(Directory::isCreated))) {
            throw stop(
                problem + " A kept commit needs it, and its table may use the files of others.");
          }
        });
  }

  static MaintenanceException stop(String reason) {
    return new MaintenanceException(
        reason + " The collection has stopped, since it cannot tell which files are needed.");
  }
}
