package io.refcache.iceberg.format;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import io.refcache.iceberg.json.ColumnDefaults;
import io.refcache.iceberg.json.MetadataShapes;
import io.refcache.iceberg.json.TableJson;
import io.refcache.settings.TableMerges;
import io.refcache.support.MemoryAccount;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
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

  private static final int DEFAULT_VERSION = 2;
  private static final int INDEX_ENTRY_BYTES = 64;

  private static final Pattern OUT_OF_ORDER =
      Pattern.compile("\\[BUG] Expected sorted|Invalid update timestamp");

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
    TableMetadata table =
        supported(
            TableMetadata.newTableMetadata(
                request.schema(),
                requireNonNullElse(request.spec(), PartitionSpec.unpartitioned()),
                requireNonNullElse(request.writeOrder(), SortOrder.unsorted()),
                location,
                properties));
    ColumnDefaults.requireFormat(table.schema(), table.formatVersion());
    return table;
  }

  /**
   * For what the library's builder cannot change. It adds neither the time nor a line to the log.
   * The snapshots stay as they are.
   */
  public static TableMetadata edit(TableMetadata metadata, Consumer<ObjectNode> change) {
    MemoryAccount memory = MemoryAccount.current();
    TableMetadata edited;
    long bytes;
    try (var parsing = memory.scope()) {
      var json = new TableJson(TableJson.head(metadata).getBytes(UTF_8));
      change.accept(json.tree());
      edited = json.toMetadata(metadata.metadataFileLocation(), metadata.snapshots());
      bytes = json.heapBytes() + (long) INDEX_ENTRY_BYTES * metadata.snapshots().size();
    }
    memory.charge(bytes);
    return edited;
  }

  /** Keeps only the snapshots that the table's branches and tags point to. */
  public static TableMetadata withoutHistory(TableMetadata metadata) {
    TableMetadata.Builder builder =
        TableMetadata.buildFrom(metadata)
            .withMetadataLocation(metadata.metadataFileLocation())
            .suppressHistoricalSnapshots();
    // They went with their snapshots. A client fetches those later, but never the statistics.
    metadata.statisticsFiles().forEach(builder::setStatistics);
    metadata.partitionStatisticsFiles().forEach(builder::setPartitionStatistics);
    return builder.discardChanges().build();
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
  public Parsed<TableMetadata> parse(String file, byte[] text, @Nullable Content pointer) {
    var whole = new TableJson(text);
    ObjectNode json = whole.tree();
    MetadataShapes.TABLE.check(json);
    ObjectNode properties = json.withObjectProperty("properties");
    // NessieCatalog saves it, but sets it anew on every load.
    properties.remove("nessie.commit.id");
    NO_DELETES.forEach(properties::put);
    if (pointer instanceof IcebergTable table) {
      select(json, "current-schema-id", "schemas", "schema-id", table.getSchemaId());
      select(json, "default-spec-id", "partition-specs", "spec-id", table.getSpecId());
      select(json, "default-sort-order-id", "sort-orders", "order-id", table.getSortOrderId());
      if (json.path("current-snapshot-id").asLong(-1) != table.getSnapshotId()
          && whole.snapshots().stream()
              .anyMatch(each -> each.snapshotId() == table.getSnapshotId())) {
        json.put("current-snapshot-id", table.getSnapshotId());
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
    return new Parsed<>(supported(whole.toMetadata(file, whole.snapshots())), whole.heapBytes());
  }

  @Override
  public ByteString toJson(TableMetadata metadata, @Nullable Consumer<ObjectNode> change) {
    try (var memory = MemoryAccount.current().scope()) {
      String head = ColumnDefaults.restore(TableJson.head(metadata));
      if (change != null) {
        ObjectNode tree = new TableJson(head.getBytes(UTF_8)).tree();
        change.accept(tree);
        head = tree.toString();
      }
      return TableJson.join(head, metadata.snapshots());
    }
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
  public Set<String> addedFiles(@Nullable TableMetadata before, TableMetadata after) {
    Set<String> files = new HashSet<>();
    for (Snapshot snapshot : after.snapshots()) {
      Snapshot known = before == null ? null : before.snapshot(snapshot.snapshotId());
      String list = snapshot.manifestListLocation();
      if (list != null && (known == null || !list.equals(known.manifestListLocation()))) {
        files.add(list);
      }
    }
    statistics(after).forEach(files::add);
    if (before != null && !files.isEmpty()) {
      before.snapshots().forEach(snapshot -> files.remove(snapshot.manifestListLocation()));
      statistics(before).forEach(files::remove);
    }
    return files;
  }

  private static Stream<String> statistics(TableMetadata table) {
    return Stream.concat(
        table.statisticsFiles().stream().map(StatisticsFile::path),
        table.partitionStatisticsFiles().stream().map(PartitionStatisticsFile::path));
  }

  @Override
  public TableMetadata apply(@Nullable TableMetadata base, UpdateTableRequest request) {
    checkArgument(
        base != null
            || request.requirements().stream()
                .allMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance),
        "A commit that creates a table can have no other requirement");
    request.requirements().forEach(requirement -> requirement.validate(base));
    List<Snapshot> snapshots = snapshots(request);
    checkArgument(
        snapshots.stream().allMatch(each -> each.manifestListLocation() != null),
        "A snapshot needs a manifest list");
    // An empty table would begin at the default version, from which 1 is a downgrade.
    int version =
        base != null
            ? base.formatVersion()
            : updates(request, MetadataUpdate.UpgradeFormatVersion.class)
                .findFirst()
                .map(MetadataUpdate.UpgradeFormatVersion::formatVersion)
                .orElse(DEFAULT_VERSION);
    TableMetadata.Builder builder =
        base != null ? TableMetadata.buildFrom(base) : TableMetadata.buildFromEmpty(version);
    var partitionIds = new PartitionIds(base, version);
    Set<Long> newSnapshots = snapshots.stream().map(Snapshot::snapshotId).collect(toSet());
    UpdateRequests.applyEach(
        request,
        update ->
            partitionIds.assign(withKnownSnapshots(update, base, newSnapshots)).applyTo(builder));
    if (base == null
        || updates(request, MetadataUpdate.SetProperties.class).findAny().isPresent()
        || updates(request, MetadataUpdate.RemoveProperties.class).findAny().isPresent()) {
      builder.setProperties(NO_DELETES);
    }
    TableMetadata built = supported(build(builder));
    updates(request, MetadataUpdate.AddSchema.class)
        .forEach(added -> ColumnDefaults.requireFormat(added.schema(), built.formatVersion()));
    String mode = built.properties().get(TableMerges.NAME);
    if (mode != null && (base == null || !mode.equals(base.properties().get(TableMerges.NAME)))) {
      requireMode(mode);
    }
    // The library lowers the counter for a stale snapshot that has no parent.
    return base != null && built.lastSequenceNumber() < base.lastSequenceNumber()
        ? edit(built, json -> json.put("last-sequence-number", base.lastSequenceNumber()))
        : built;
  }

  /** Another expiry may have come first. The library fails on more ids than it has snapshots. */
  private static MetadataUpdate withKnownSnapshots(
      MetadataUpdate update, @Nullable TableMetadata base, Set<Long> added) {
    if (!(update instanceof MetadataUpdate.RemoveSnapshots removal)) {
      return update;
    }
    return new MetadataUpdate.RemoveSnapshots(
        removal.snapshotIds().stream()
            .filter(id -> (base != null && base.snapshot(id) != null) || added.contains(id))
            .collect(toSet()));
  }

  /** Words those of the library's refusals that give no cause. */
  private static TableMetadata build(TableMetadata.Builder builder) {
    try {
      return builder.build();
    } catch (NullPointerException e) {
      throw new IllegalArgumentException(
          "After this commit, the table's current schema-id, default spec-id or default sort-order-id would name nothing.",
          e);
    } catch (IllegalArgumentException e) {
      if (OUT_OF_ORDER.matcher(String.valueOf(e.getMessage())).lookingAt()) {
        throw new IllegalArgumentException(
            "The times in the table's log would run backwards by more than a minute. Check the clock of this client, which sets a snapshot's timestamp-ms, and of the table's last writer. The server's shows "
                + Instant.now().truncatedTo(ChronoUnit.SECONDS)
                + ".",
            e);
      }
      throw e;
    }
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
    if (UpdateRequests.creates(request)) {
      return updates(request, MetadataUpdate.AssignUUID.class)
          .anyMatch(assigned -> assigned.uuid().equals(metadata.uuid()));
    }
    List<Snapshot> added = snapshots(request);
    return !added.isEmpty()
        && added.stream()
            .allMatch(
                snapshot ->
                    metadata.snapshot(snapshot.snapshotId()) != null
                        && Objects.equals(
                            metadata.snapshot(snapshot.snapshotId()).manifestListLocation(),
                            snapshot.manifestListLocation()));
  }

  /** Makes {@code id} the current one if the file has it. */
  private static void select(ObjectNode json, String current, String list, String idField, int id) {
    if (json.path(list).valueStream().anyMatch(each -> each.path(idField).asLong(-1) == id)) {
      json.put(current, id);
    }
  }

  private static List<Snapshot> snapshots(UpdateTableRequest request) {
    return updates(request, MetadataUpdate.AddSnapshot.class)
        .map(MetadataUpdate.AddSnapshot::snapshot)
        .toList();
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
