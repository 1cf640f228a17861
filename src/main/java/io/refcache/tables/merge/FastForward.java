package io.refcache.tables.merge;

import io.refcache.settings.TableMerges;
import io.refcache.tables.Checkpoints;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Says whether the source's own metadata can become the target's, with nothing of that lost. */
final class FastForward {
  private FastForward() {}

  /** {@code unchanged} says that the target is as it was in the base. */
  static boolean isPossible(TableMetadata source, TableMetadata target, boolean unchanged) {
    return (descends(source, target) || (unchanged && contains(source, target)))
        && Objects.equals(source.uuid(), target.uuid())
        && source.formatVersion() >= target.formatVersion()
        && source.lastSequenceNumber() >= target.lastSequenceNumber()
        && source.nextRowId() >= target.nextRowId()
        && source.lastColumnId() >= target.lastColumnId()
        && source.lastAssignedPartitionId() >= target.lastAssignedPartitionId()
        && Objects.equals(
            source.properties().get(TableMerges.NAME), target.properties().get(TableMerges.NAME))
        && keepsCheckpoints(source, target);
  }

  private static boolean keepsCheckpoints(TableMetadata source, TableMetadata target) {
    Map<String, Snapshot> found = Checkpoints.latest(source);
    return Checkpoints.latest(target).entrySet().stream()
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

  /** For a source that has had more commits than its log of metadata files holds. */
  private static boolean contains(TableMetadata source, TableMetadata target) {
    return target.snapshots().stream()
            .allMatch(
                each -> {
                  Snapshot same = source.snapshot(each.snapshotId());
                  return same != null
                      && Objects.equals(same.manifestListLocation(), each.manifestListLocation());
                })
        && source.snapshotLog().size() >= target.snapshotLog().size()
        && source.snapshotLog().subList(0, target.snapshotLog().size()).equals(target.snapshotLog())
        && target.schemas().stream()
            .allMatch(
                each ->
                    source.schemasById().containsKey(each.schemaId())
                        && each.sameSchema(source.schemasById().get(each.schemaId())))
        && target.specs().stream()
            .allMatch(
                each ->
                    source.spec(each.specId()) != null
                        && each.compatibleWith(source.spec(each.specId())))
        && source.lastUpdatedMillis() > target.lastUpdatedMillis();
  }
}
