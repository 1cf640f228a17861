package io.refcache.tables;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.settings.TableMerges;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;

/** The metadata of tables. */
public final class TableFormat implements MetadataFormat<TableMetadata> {
  public static final TableFormat INSTANCE = new TableFormat();

  /** The library also accepts the next version, which is not finished. */
  private static final int NEWEST_VERSION = 3;

  /** All branches share a table's files, so no engine may delete any. */
  private static final Map<String, String> NO_DELETES =
      Map.of(
          TableProperties.GC_ENABLED,
          "false",
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
          "false");

  private TableFormat() {}

  public static TableMetadata create(CreateTableRequest request, String location) {
    var properties = new HashMap<>(request.properties());
    properties.putAll(NO_DELETES);
    requireMode(properties.getOrDefault(TableMerges.NAME, TableMerges.SAFE.name()));
    return supported(
        TableMetadata.newTableMetadata(
            request.schema(),
            requireNonNullElse(request.spec(), PartitionSpec.unpartitioned()),
            requireNonNullElse(request.writeOrder(), SortOrder.unsorted()),
            location,
            properties));
  }

  /**
   * For what the library's builder cannot change. It adds neither the time nor a line to the log.
   */
  public static TableMetadata edit(TableMetadata metadata, Consumer<ObjectNode> change) {
    ObjectNode json = JsonUtil.parse(TableMetadataParser.toJson(metadata), ObjectNode.class::cast);
    change.accept(json);
    return TableMetadataParser.fromJson(metadata.metadataFileLocation(), json);
  }

  /** Keeps only the snapshots that the table's branches and tags point to. */
  public static TableMetadata withoutHistory(TableMetadata metadata) {
    return TableMetadata.buildFrom(metadata)
        .withMetadataLocation(metadata.metadataFileLocation())
        .suppressHistoricalSnapshots()
        .build();
  }

  @Override
  public Content.Type type() {
    return Content.Type.ICEBERG_TABLE;
  }

  @Override
  public String noun() {
    return "Table";
  }

  @Override
  public RuntimeException notFound(ContentKey key) {
    return new NoSuchTableException("Table does not exist: %s", Names.of(key));
  }

  /** Edits the JSON, because the library's builder would add the time and a line to the log. */
  @Override
  public TableMetadata parse(String file, ObjectNode json, @Nullable Content pointer) {
    ObjectNode properties = json.withObjectProperty("properties");
    // NessieCatalog saves it, but sets it anew on every load.
    properties.remove("nessie.commit.id");
    NO_DELETES.forEach(properties::put);
    if (pointer instanceof IcebergTable table) {
      select(json, "current-schema-id", "schemas", "schema-id", table.getSchemaId());
      select(json, "default-spec-id", "partition-specs", "spec-id", table.getSpecId());
      select(json, "default-sort-order-id", "sort-orders", "order-id", table.getSortOrderId());
      if (select(json, "current-snapshot-id", "snapshots", "snapshot-id", table.getSnapshotId())) {
        json.withObjectProperty("refs")
            .withObjectProperty("main")
            .put("type", "branch")
            .put("snapshot-id", table.getSnapshotId());
        json.withArrayProperty("snapshot-log")
            .addObject()
            .put("snapshot-id", table.getSnapshotId())
            .set("timestamp-ms", json.get("last-updated-ms"));
      }
    }
    return supported(TableMetadataParser.fromJson(file, json));
  }

  @Override
  public String toJson(TableMetadata metadata) {
    return TableMetadataParser.toJson(metadata);
  }

  @Override
  public IcebergContent pointer(TableMetadata metadata, String file) {
    long snapshot =
        metadata.currentSnapshot() == null ? -1 : metadata.currentSnapshot().snapshotId();
    return IcebergTable.of(
        file,
        snapshot,
        metadata.currentSchemaId(),
        metadata.defaultSpecId(),
        metadata.defaultSortOrderId());
  }

  @Override
  public String uuid(TableMetadata metadata) {
    return String.valueOf(metadata.uuid());
  }

  @Override
  public String location(TableMetadata metadata) {
    return metadata.location();
  }

  @Override
  public Map<String, String> properties(TableMetadata metadata) {
    return metadata.properties();
  }

  @Override
  public Set<String> files(TableMetadata metadata) {
    Set<String> files = new HashSet<>();
    metadata.snapshots().forEach(snapshot -> files.add(snapshot.manifestListLocation()));
    metadata.statisticsFiles().forEach(statistics -> files.add(statistics.path()));
    metadata.partitionStatisticsFiles().forEach(statistics -> files.add(statistics.path()));
    files.remove(null);
    return files;
  }

  @Override
  public TableMetadata apply(@Nullable TableMetadata base, UpdateTableRequest request) {
    if (base == null
        && !request.requirements().stream()
            .allMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance)) {
      throw new IllegalArgumentException(
          "A commit that creates a table can have no other requirement");
    }
    request.requirements().forEach(requirement -> requirement.validate(base));
    if (updates(request, MetadataUpdate.AddSnapshot.class)
        .anyMatch(added -> added.snapshot().manifestListLocation() == null)) {
      throw new IllegalArgumentException("A snapshot needs a manifest list");
    }
    // An empty table would begin at the default version, from which 1 is a downgrade.
    TableMetadata.Builder builder =
        base != null
            ? TableMetadata.buildFrom(base)
            : updates(request, MetadataUpdate.UpgradeFormatVersion.class)
                .findFirst()
                .map(wanted -> TableMetadata.buildFromEmpty(wanted.formatVersion()))
                .orElseGet(TableMetadata::buildFromEmpty);
    request.updates().forEach(update -> update.applyTo(builder));
    if (base == null
        || updates(request, MetadataUpdate.SetProperties.class).findAny().isPresent()
        || updates(request, MetadataUpdate.RemoveProperties.class).findAny().isPresent()) {
      builder.setProperties(NO_DELETES);
    }
    TableMetadata built = supported(builder.build());
    String mode = built.properties().get(TableMerges.NAME);
    if (mode != null && (base == null || !mode.equals(base.properties().get(TableMerges.NAME)))) {
      requireMode(mode);
    }
    // The library lowers the counter for a stale snapshot that has no parent.
    return base != null && built.lastSequenceNumber() < base.lastSequenceNumber()
        ? edit(built, json -> json.put("last-sequence-number", base.lastSequenceNumber()))
        : built;
  }

  private static void requireMode(String mode) {
    try {
      TableMerges.parse(mode);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The property " + TableMerges.NAME + " is wrong: " + e.getMessage(), e);
    }
  }

  @Override
  public boolean hasApplied(TableMetadata metadata, UpdateTableRequest request) {
    if (Commits.creates(request)) {
      return updates(request, MetadataUpdate.AssignUUID.class)
          .anyMatch(assigned -> assigned.uuid().equals(metadata.uuid()));
    }
    var added =
        updates(request, MetadataUpdate.AddSnapshot.class)
            .map(MetadataUpdate.AddSnapshot::snapshot)
            .toList();
    return !added.isEmpty()
        && added.stream()
            .allMatch(
                snapshot ->
                    metadata.snapshot(snapshot.snapshotId()) != null
                        && Objects.equals(
                            metadata.snapshot(snapshot.snapshotId()).manifestListLocation(),
                            snapshot.manifestListLocation()));
  }

  /** Makes {@code id} the current one if the file has it, and says whether that is a change. */
  private static boolean select(
      ObjectNode json, String current, String list, String idField, long id) {
    boolean changes =
        json.path(current).asLong(-1) != id
            && json.path(list).valueStream().anyMatch(each -> each.path(idField).asLong(-1) == id);
    if (changes) {
      json.set(current, id == (int) id ? json.numberNode((int) id) : json.numberNode(id));
    }
    return changes;
  }

  private static <U> Stream<U> updates(UpdateTableRequest request, Class<U> kind) {
    return request.updates().stream().filter(kind::isInstance).map(kind::cast);
  }

  private static TableMetadata supported(TableMetadata metadata) {
    if (metadata.formatVersion() < 1 || metadata.formatVersion() > NEWEST_VERSION) {
      throw new IllegalArgumentException(
          "The format version must be 1, 2 or 3, but is " + metadata.formatVersion());
    }
    return metadata;
  }
}
