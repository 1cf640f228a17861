package io.refcache.tables.merge;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.MoreExecutors;
import io.refcache.tables.ScratchTable;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/** Makes the source's changes of files on the target, as one snapshot. */
record MergeSnapshot(Side source, Side target, LayoutMerge layout, FileIO io) {
  /**
   * With {@code withFiles} false it changes no file, and only notes that the target has the
   * source's rows.
   */
  TableMetadata commit(boolean withFiles) {
    // A file that both sides have added, or removed, counts once.
    List<ContentFile<?>> added =
        withFiles
            ? source.files().added().entrySet().stream()
                .filter(file -> !target.files().added().containsKey(file.getKey()))
                .<ContentFile<?>>map(file -> copy(file.getValue()))
                .toList()
            : List.of();
    Collection<ContentFile<?>> removed =
        withFiles
            ? Maps.filterKeys(
                    source.files().removed(), id -> !target.files().removed().containsKey(id))
                .values()
            : List.of();
    if (withFiles && added.isEmpty() && removed.isEmpty()) {
      return layout.metadata();
    }
    var scratch = new ScratchTable(layout.metadata(), io);
    SnapshotUpdate<?> update = describe(scratch.table(), added, removed);
    Snapshot merged = source.metadata().currentSnapshot();
    update.set(Lineage.MERGED, Long.toString(merged == null ? -1 : merged.snapshotId()));
    update.set(Lineage.KEEPS_SOURCE_ROWS, Boolean.toString(target.keepsRows()));
    update.set(Lineage.KEEPS_TARGET_ROWS, Boolean.toString(source.keepsRows()));
    // On this thread, which has the request's memory account.
    update.scanManifestsWith(MoreExecutors.newDirectExecutorService());
    update.writeManifestsWith(MoreExecutors.newDirectExecutorService(), 1);
    update.commit();
    return scratch.current();
  }

  /** Incremental readers and running writers trust the operation that a snapshot names. */
  private SnapshotUpdate<?> describe(
      Table table, List<ContentFile<?>> added, Collection<ContentFile<?>> removed) {
    if (removed.isEmpty() && added.stream().allMatch(MergeSnapshot::isData)) {
      AppendFiles append = table.newFastAppend();
      added.forEach(file -> append.appendFile((DataFile) file));
      return append;
    }
    Snapshot parent = table.currentSnapshot();
    if (parent != null && source.lineage().onlyCompacts()) {
      RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(parent.snapshotId());
      forEach(added, rewrite::addFile, rewrite::addFile);
      forEach(
          removed.stream().<ContentFile<?>>map(this::asInTarget).toList(),
          rewrite::deleteFile,
          rewrite::deleteFile);
      return rewrite;
    }
    RowDelta delta = table.newRowDelta().validateDeletedFiles();
    if (parent != null) {
      delta.validateFromSnapshot(parent.snapshotId());
    }
    forEach(added, delta::addRows, delta::addDeletes);
    forEach(
        removed.stream().<ContentFile<?>>map(this::asInTarget).toList(),
        delta::removeRows,
        delta::removeDeletes);
    return delta;
  }

  private static void forEach(
      List<ContentFile<?>> files, Consumer<DataFile> data, Consumer<DeleteFile> deletes) {
    for (ContentFile<?> file : files) {
      if (isData(file)) {
        data.accept((DataFile) file);
      } else {
        deletes.accept((DeleteFile) file);
      }
    }
  }

  private static boolean isData(ContentFile<?> file) {
    return file.content() == FileContent.DATA;
  }

  private ContentFile<?> copy(ContentFile<?> file) {
    return rebuild(file, layout.specFor(source.metadata().spec(file.specId())));
  }

  /**
   * The library looks for a file by its spec and partition, and the base may number specs
   * otherwise.
   */
  private ContentFile<?> asInTarget(ContentFile<?> file) {
    PartitionSpec spec = layout.specFor(source.files().base().spec(file.specId()));
    // Its builder would drop the null values of a spec whose fields are all void.
    return spec.isUnpartitioned() && spec.specId() == file.specId() ? file : rebuild(file, spec);
  }

  /** The same file under the target's ids, with no sequence number and no row ids. */
  private ContentFile<?> rebuild(ContentFile<?> file, PartitionSpec spec) {
    var metrics =
        new Metrics(
            file.recordCount(),
            file.columnSizes(),
            file.valueCounts(),
            file.nullValueCounts(),
            file.nanValueCounts(),
            file.lowerBounds(),
            file.upperBounds());
    if (isData(file)) {
      return DataFiles.builder(spec)
          .withPath(file.location())
          .withFormat(file.format())
          .withFileSizeInBytes(file.fileSizeInBytes())
          .withPartition(widen(file, spec))
          .withMetrics(metrics)
          .withSplitOffsets(file.splitOffsets())
          .withSortOrderId(layout.sortOrderFor(file.sortOrderId()))
          .build();
    }
    DeleteFile deletes = (DeleteFile) file;
    var copy =
        FileMetadata.deleteFileBuilder(spec)
            .withPath(file.location())
            .withFormat(file.format())
            .withFileSizeInBytes(file.fileSizeInBytes())
            .withPartition(widen(file, spec))
            .withMetrics(metrics)
            .withSplitOffsets(file.splitOffsets())
            .withReferencedDataFile(deletes.referencedDataFile());
    if (deletes.contentOffset() != null) {
      copy.withContentOffset(deletes.contentOffset())
          .withContentSizeInBytes(deletes.contentSizeInBytes());
    }
    return (file.content() == FileContent.EQUALITY_DELETES
            ? copy.ofEqualityDeletes(Ints.toArray(file.equalityFieldIds()))
            : copy.ofPositionDeletes())
        .build();
  }

  /** The other side may have widened a column that the file is partitioned by. */
  private static StructLike widen(ContentFile<?> file, PartitionSpec spec) {
    var partition = new PartitionData(spec.partitionType());
    for (int i = 0; i < spec.fields().size(); i++) {
      Object value = file.partition().get(i, Object.class);
      if (value instanceof Integer narrow && spec.javaClasses()[i] == Long.class) {
        value = narrow.longValue();
      } else if (value instanceof Float narrow && spec.javaClasses()[i] == Double.class) {
        value = narrow.doubleValue();
      }
      partition.set(i, value);
    }
    return partition;
  }
}
