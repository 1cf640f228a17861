package io.refcache.iceberg.merge;

import io.refcache.iceberg.tables.Checkpoints;
import io.refcache.settings.TableMerges;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Says whether the source's own metadata can become the target's, with nothing of that lost. */
final class FastForward {
  private FastForward() {}

  /**
   * As long as Iceberg keeps snapshots by default. A writer that has been silent for longer has
   * stopped.
   */
  private static final Duration CHECKPOINT_LIFE = Duration.ofDays(5);

  /**
   * {@code grewFromTarget} says what the commits show, for a source whose log of metadata files is
   * too short.
   */
  static boolean isPossible(
      TableMetadata source, TableMetadata target, BooleanSupplier grewFromTarget) {
    return (descends(source, target) || (keepsLog(source, target) && grewFromTarget.getAsBoolean()))
        && Objects.equals(source.uuid(), target.uuid())
        && source.formatVersion() >= target.formatVersion()
        && source.lastSequenceNumber() >= target.lastSequenceNumber()
        && source.nextRowId() >= target.nextRowId()
        && source.lastColumnId() >= target.lastColumnId()
        && source.lastAssignedPartitionId() >= target.lastAssignedPartitionId()
        && Objects.equals(
            source.properties().get(TableMerges.NAME), target.properties().get(TableMerges.NAME))
        && keepsSnapshots(source, target)
        && keepsCheckpoints(source, target);
  }

  /** The source may have expired one, and then got a copy under its id by the merge of a tag. */
  private static boolean keepsSnapshots(TableMetadata source, TableMetadata target) {
    return target.snapshots().stream()
        .allMatch(
            each -> {
              Snapshot theirs = source.snapshot(each.snapshotId());
              return theirs == null
                  || Objects.equals(theirs.manifestListLocation(), each.manifestListLocation());
            });
  }

  private static boolean keepsCheckpoints(TableMetadata source, TableMetadata target) {
    Map<String, Snapshot> found = Checkpoints.latest(source);
    return Checkpoints.latest(target).entrySet().stream()
        .filter(
            each ->
                each.getValue().timestampMillis()
                    > System.currentTimeMillis() - CHECKPOINT_LIFE.toMillis())
        .allMatch(
            each ->
                found.containsKey(each.getKey())
                    && found.get(each.getKey()).timestampMillis()
                        >= each.getValue().timestampMillis());
  }

  /** Then what the source lacks, it has expired. */
  private static boolean descends(TableMetadata source, TableMetadata target) {
    return source.previousFiles().stream()
        .anyMatch(each -> each.file().equals(target.metadataFileLocation()));
  }

  /**
   * A client of Nessie's API can point a table at any file, so the commits alone prove nothing.
   * What is left of the target's snapshots, schemas and specs must be as it was.
   */
  private static boolean keepsLog(TableMetadata source, TableMetadata target) {
    List<HistoryEntry> earlier =
        source.snapshotLog().stream()
            .filter(entry -> entry.timestampMillis() <= target.lastUpdatedMillis())
            .toList();
    int expired = target.snapshotLog().size() - earlier.size();
    return source.lastUpdatedMillis() > target.lastUpdatedMillis()
        && expired >= 0
        && earlier.equals(target.snapshotLog().subList(expired, target.snapshotLog().size()))
        && target.schemas().stream()
            .allMatch(
                each -> each.sameSchema(source.schemasById().getOrDefault(each.schemaId(), each)))
        && target.specs().stream()
            .allMatch(
                each -> each.compatibleWith(source.specsById().getOrDefault(each.specId(), each)));
  }
}
