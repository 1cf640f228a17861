package io.refcache.iceberg.tables;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.avro.AvroIterable;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.JsonUtil;

/**
 * Refuses the commit of a job that began before its table was reset, restored or merged, where
 * Iceberg's own checks cannot see that. Manifests are read only for tables with such a past.
 */
final class StaleJobs {
  private StaleJobs() {}

  static void check(
      TableMetadata before, TableMetadata after, TableIds.Highest highest, FileIO io) {
    Set<Integer> retired = RetiredColumns.of(after);
    List<Integer> narrow =
        highest.widened().stream()
            .filter(id -> TableIds.isNarrow(after.schema().findType(id)))
            .toList();
    List<Integer> required =
        highest.relaxed().stream().filter(id -> TableIds.isRequired(after.schema(), id)).toList();
    for (AddedFiles added : AddedFiles.between(before, after, io)) {
      if (highest.specReused() || before.specs().size() <= highest.spec()) {
        added.manifests().forEach(manifest -> requireSpec(manifest, after, io));
      }
      long barrier =
          DataOperations.REPLACE.equals(added.snapshot().operation()) ? barrier(before) : 0;
      if (barrier > 0 || !retired.isEmpty() || !narrow.isEmpty() || !required.isEmpty()) {
        List<Integer> counted = required.stream().filter(id -> isCounted(id, after, io)).toList();
        added.forEachFile(
            file -> {
              if (file.content() == FileContent.DATA && file.dataSequenceNumber() < barrier) {
                throw stale("a merge or an undo has changed which rows of its files are deleted");
              }
              if (file.valueCounts() != null
                  && retired.stream()
                      .anyMatch(
                          id ->
                              file.valueCounts().containsKey(id)
                                  && AddedFiles.mayHaveValues(file, id))) {
                throw stale("a merge has given one of its columns another id");
              }
              if (file.lowerBounds() != null
                  && narrow.stream()
                      .map(file.lowerBounds()::get)
                      .anyMatch(bound -> bound != null && bound.remaining() > Integer.BYTES)) {
                throw stale("a reset has undone the widening of one of its columns");
              }
              if (file.content() == FileContent.DATA
                  && counted.stream().anyMatch(id -> lacksValues(file, id, after))) {
                throw stale("a column that it leaves empty has become required again");
              }
            });
      }
    }
  }

  private static boolean isCounted(int column, TableMetadata table, FileIO io) {
    return table.schema().findType(column).isPrimitiveType()
        && !MetricsConfig.forTable(new ScratchTable(table, io).table())
            .columnMode(table.schema().findColumnName(column))
            .equals(MetricsModes.None.get());
  }

  private static boolean lacksValues(ContentFile<?> file, int column, TableMetadata table) {
    if (file.valueCounts() == null || file.valueCounts().isEmpty()) {
      return false;
    } else if (file.valueCounts().containsKey(column)) {
      return file.nullValueCounts() != null && file.nullValueCounts().getOrDefault(column, 0L) > 0;
    }
    // A default or the partition may stand for the column. In format 1 the file may be an old one.
    return table.formatVersion() > 1
        && table.schema().findField(column).initialDefault() == null
        && !table.spec(file.specId()).identitySourceIds().contains(column);
  }

  /** By its fields, since two branches may have given its id to different specs. */
  private static void requireSpec(ManifestFile manifest, TableMetadata table, FileIO io) {
    PartitionSpec spec = table.spec(manifest.partitionSpecId());
    try (AvroIterable<Object> file =
        Avro.read(io.newInputFile(manifest.path())).project(new Schema()).build()) {
      String written = file.getMetadata().get("partition-spec");
      if (spec == null || (written != null && !meanings(written).equals(meanings(spec)))) {
        throw stale("the table no longer has the partitioning that its files were written for");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> meanings(PartitionSpec spec) {
    return spec.fields().stream()
        .map(field -> field.transform().toString() + field.sourceId())
        .toList();
  }

  private static List<String> meanings(String fields) {
    return JsonUtil.parse(
        fields,
        json ->
            json.valueStream()
                .map(field -> field.path("transform").asText() + field.path("source-id"))
                .toList());
  }

  /** A compaction's files have the sequence number of the state that it began with. */
  private static long barrier(TableMetadata table) {
    return TableDiff.ancestors(table).stream()
        .filter(each -> SnapshotMarks.summary(each).containsKey(SnapshotMarks.BARRIER))
        .mapToLong(Snapshot::sequenceNumber)
        .findFirst()
        .orElse(0);
  }

  private static CommitFailedException stale(String cause) {
    return new CommitFailedException(
        "Commit failed: since this job began, %s. Run it again.", cause);
  }
}
