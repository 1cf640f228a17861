package io.refcache.iceberg.planning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.refcache.iceberg.tables.Stored;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.model.Hash;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UnboundPartitionSpec;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * What plans of one snapshot or range need of a table's metadata, which may be far larger.
 *
 * @param snapshotId that of the snapshot, or the last of the range; -1 for a table that has none
 * @param lists those of the snapshot, or of the appends in the range
 * @param then the snapshot's schema
 * @param reusedNames in lower case, those that have stood for more than one column
 * @param notForJava why Iceberg's Java client must plan for itself, if it must
 */
record ScanSource(
    long snapshotId,
    boolean isCurrent,
    List<ManifestList> lists,
    Schema now,
    Schema then,
    Map<Integer, UnboundPartitionSpec> specs,
    List<Location> directories,
    Set<String> reusedNames,
    boolean hasImportedFiles,
    @Nullable String notForJava) {

  static final int MOST_APPENDS = 10_000;
  private static final long BYTES_PER_COLUMN = 1200;

  /** {@code snapshot} is JSON. A job that runs again may reuse a location, so that is no name. */
  record ManifestList(String name, String snapshot) {}

  static ScanSource of(Stored<TableMetadata> stored, ScanRequest request) {
    TableMetadata table = stored.metadata();
    String refusal = ClientPlanning.whyNotForAnyone(table);
    if (refusal != null) {
      throw new UnplannableException(refusal);
    }
    Snapshot last =
        request.snapshot() == null ? table.currentSnapshot() : table.snapshot(request.snapshot());
    if (last == null && request.snapshot() != null) {
      throw request.missing("The table has no snapshot " + request.snapshot() + ".");
    }
    List<Snapshot> read =
        last == null
            ? List.of()
            : request.start() == null
                ? List.of(last)
                : appends(table, last, request.start(), request);
    return new ScanSource(
        last == null ? -1 : last.snapshotId(),
        Objects.equals(last, table.currentSnapshot()),
        read.stream().map(ScanSource::listOf).toList(),
        table.schema(),
        last == null || last.schemaId() == null
            ? table.schema()
            : table.schemasById().getOrDefault(last.schemaId(), table.schema()),
        table.specs().stream().collect(toMap(PartitionSpec::specId, PartitionSpec::toUnbound)),
        stored.directories(),
        reusedNames(table),
        table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING),
        ClientPlanning.whyNotForJava(table));
  }

  /** Other snapshots are passed over, as in Iceberg's own incremental scan. */
  private static List<Snapshot> appends(
      TableMetadata table, Snapshot last, long start, ScanRequest request) {
    List<Snapshot> appends = new ArrayList<>();
    Long id = last.snapshotId();
    // Parents that form a circle never lead to the start.
    for (int steps = 0; id == null || id != start; steps++) {
      Snapshot snapshot =
          id == null || steps > table.snapshots().size() ? null : table.snapshot(id);
      if (snapshot == null) {
        throw request.missing(
            "The snapshot "
                + start
                + " is not an ancestor of "
                + last.snapshotId()
                + ", or one between them has expired.");
      }
      if (DataOperations.APPEND.equals(snapshot.operation())
          && appends.add(snapshot)
          && appends.size() > MOST_APPENDS) {
        throw new BadRequestException(
            "The range has more than %d appends. Plan it in parts.", MOST_APPENDS);
      }
      id = snapshot.parentId();
    }
    return Lists.reverse(appends);
  }

  private static Set<String> reusedNames(TableMetadata table) {
    Map<String, Integer> ids = new HashMap<>();
    Set<String> reused = new HashSet<>();
    for (Schema schema : table.schemas()) {
      TypeUtil.indexNameById(schema.asStruct())
          .forEach(
              (id, name) -> {
                if (!id.equals(ids.computeIfAbsent(name, first -> id))) {
                  reused.add(name.toLowerCase(Locale.ROOT));
                }
              });
    }
    return reused;
  }

  private static ManifestList listOf(Snapshot snapshot) {
    if (snapshot.manifestListLocation() == null) {
      throw new UnplannableException("the snapshot has no manifest list");
    }
    String json = SnapshotParser.toJson(snapshot);
    MemoryAccount.current().charge(2L * json.length());
    return new ManifestList(Hash.digest(json.getBytes(UTF_8)).toString(), json);
  }

  int heapBytes() {
    return Ints.saturatedCast(
        512L * (2 + directories.size() + reusedNames.size())
            + BYTES_PER_COLUMN
                * (now.idToName().size() + (now.equals(then) ? 0 : then.idToName().size()))
            + specs.values().stream().mapToLong(spec -> 128 + 256L * spec.fields().size()).sum()
            + lists.stream().mapToLong(list -> 256 + 2L * list.snapshot().length()).sum());
  }
}
