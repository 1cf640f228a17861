package io.refcache.tools.gc;

import static java.util.Objects.requireNonNullElse;

import io.refcache.iceberg.tables.SnapshotMarks;
import io.refcache.iceberg.warehouse.FileKeys;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.gc.TableDirectories.Directory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/**
 * The tables of which a file could not be read. Such a file may name any other, so the rest can be
 * collected only if all else shows that the table keeps to its own directories.
 */
final class UnreadTables {
  /** Engines set it when they add files from elsewhere, or clone a table. */
  private static final String ADOPTS_FILES = TableProperties.DEFAULT_NAME_MAPPING;

  private static final Pattern NO_DATA = Pattern.compile("/metadata/|/\\.[^/]*$|/_checkpoints?/");

  private final Warehouses warehouses;
  private final TableDirectories directories;
  private final Map<UUID, List<String>> prefixes = new HashMap<>();
  private final Map<UUID, String> problems = new LinkedHashMap<>();

  /** For the tables with metadata that was read, how many files their snapshots say they have. */
  private final Map<UUID, Long> claimed = new HashMap<>();

  private final Map<UUID, Long> stored = new HashMap<>();
  private final Set<UUID> straying = new HashSet<>();

  UnreadTables(Warehouses warehouses, TableDirectories directories) {
    this.warehouses = warehouses;
    this.directories = directories;
  }

  UnreadTables empty() {
    return new UnreadTables(warehouses, directories);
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
    Snapshot current = table.currentSnapshot();
    long files =
        current == null
            ? 0
            : count(current, "total-data-files") + count(current, "total-delete-files");
    claimed.merge(id, files, Math::max);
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
          if (straying.contains(table) || !isAccountedFor(table)) {
            throw stop(
                problem + " A kept commit needs it, and its table may use the files of others.");
          }
        });
  }

  private boolean isAccountedFor(UUID table) {
    Long files = claimed.get(table);
    return files == null
        ? directories.of(table).stream().allMatch(Directory::isCreated)
        : files <= stored.computeIfAbsent(table, this::countDataFiles);
  }

  private long countDataFiles(UUID table) {
    var count = new AtomicLong();
    for (Directory directory : directories.of(table)) {
      if (warehouses.holds(directory.path)) {
        warehouses
            .of(directory.path)
            .list(
                directory.location(),
                page ->
                    count.addAndGet(
                        page.stream()
                            .filter(
                                file ->
                                    !NO_DATA
                                        .matcher(
                                            file.location().substring(directory.path.length() - 1))
                                        .find())
                            .count()));
      }
    }
    return count.get();
  }

  private static long count(Snapshot snapshot, String field) {
    return requireNonNullElse(SnapshotMarks.number(snapshot, field), 0L);
  }

  static MaintenanceException stop(String reason) {
    return new MaintenanceException(
        reason + " The collection has stopped, since it cannot tell which files are needed.");
  }
}
