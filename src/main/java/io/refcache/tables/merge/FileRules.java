package io.refcache.tables.merge;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import io.refcache.settings.TableMerges;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Decides whether the source's changes of files can be made on the target, where both sides changed
 * some.
 */
record FileRules(Side source, Side target, TableMerges mode, FileIO io, Set<Rule> rules) {
  /**
   * The data files that a side removed or row-deleted. A delete file that names no single one
   * touches its whole partition.
   */
  private record Touched(Set<String> files, Set<String> partitions, Set<String> wholePartitions) {
    static Touched by(FileChanges changes) {
      var touched = new Touched(new HashSet<>(), new HashSet<>(), new HashSet<>());
      changes.removed().values().forEach(file -> touched.add(file, changes.base()));
      changes
          .added(FileContent.POSITION_DELETES)
          .forEach(file -> touched.add(file, changes.side()));
      return touched;
    }

    private void add(ContentFile<?> file, TableMetadata table) {
      if (file.content() == FileContent.EQUALITY_DELETES) {
        return;
      }
      String partition = partitionOf(file, table.spec(file.specId()));
      String dataFile =
          file.content() == FileContent.DATA
              ? file.location()
              : ContentFileUtil.referencedDataFileLocation((DeleteFile) file);
      partitions.add(partition);
      if (dataFile == null) {
        wholePartitions.add(partition);
      } else {
        files.add(dataFile);
      }
    }

    private static String partitionOf(ContentFile<?> file, PartitionSpec spec) {
      return IntStream.range(0, spec.fields().size())
          .mapToObj(
              i -> {
                Object value = file.partition().get(i, Object.class);
                Object text =
                    value instanceof ByteBuffer bytes
                        ? HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes))
                        : value instanceof Float narrow ? (Object) narrow.doubleValue() : value;
                return LayoutMerge.meaning(spec.fields().get(i)) + "=" + text;
              })
          .collect(joining("/"));
    }
  }

  /** Throws the first rule's conflict. */
  void check(BooleanSupplier sharesCommits) {
    FileChanges theirs = source.files();
    FileChanges ours = target.files();
    boolean addsRows = !theirs.added(FileContent.DATA).isEmpty();
    if (!theirs.onlyAppends()) {
      refuseIf(
          Rule.SOURCE_EQUALITY_DELETES,
          () -> !theirs.added(FileContent.EQUALITY_DELETES).isEmpty(),
          "the source added equality deletes, which would also hit the rows that the target wrote");
      refuseIf(
          Rule.TARGET_EQUALITY_DELETES,
          () -> !ours.added(FileContent.EQUALITY_DELETES).isEmpty(),
          "the target added equality deletes, which the rows that the source rewrote would escape");
      if (rules.contains(Rule.SAME_FILES)) {
        requireDisjoint(Touched.by(theirs), Touched.by(ours));
      }
      refuseIf(
          Rule.ROWS_UNDER_DELETES,
          () -> theirs.removesDeletes() && ours.addsRowsUnderDeletes(io),
          "the source removed delete files that the target's files still need");
    }
    refuseIf(
        Rule.ROWS_UNDER_DELETES,
        () -> theirs.addsRowsUnderDeletes(io),
        "the source added files that are older than its delete files, so deleted rows would return");
    refuseIf(
        Rule.ROW_IDS,
        () -> source.metadata().formatVersion() >= 3 && mayStoreRowIds() && !movesSharedRowIds(),
        "the source updated or compacted rows in format 3, or its snapshots have expired, so its files may hold row ids that the target has given out too");
    refuseIf(
        Rule.ISOLATION,
        () -> mode != TableMerges.SNAPSHOT && !source.keepsRows(),
        "the source deleted or updated rows, or its snapshots no longer show that it only compacted them, and the target changed rows too. If the deletes need not cover the target's rows, set the table property "
            + TableMerges.NAME
            + "=snapshot on the target");
    refuseIf(
        Rule.SHARED_COMMITS,
        () ->
            addsRows
                && (source.lineage().mayHaveLostFiles() || target.lineage().mayHaveLostFiles())
                && sharesCommits.getAsBoolean(),
        "a commit was copied from one side to the other, and files were rewritten or snapshots expired since, so its rows could be added twice");
  }

  private boolean mayStoreRowIds() {
    Set<Long> plain = source.lineage().plainAppends();
    return source.files().added(FileContent.DATA).stream()
        .anyMatch(file -> !plain.contains(file.fileSequenceNumber()));
  }

  /**
   * A compaction stores the ids that its rows had, which is right where the target gave them the
   * same.
   */
  private boolean movesSharedRowIds() {
    return source.lineage().onlyCompacts()
        && Collections.disjoint(source.files().removed().keySet(), target.files().renumbered());
  }

  private static void requireDisjoint(Touched one, Touched other) {
    Set<String> files = Sets.intersection(one.files(), other.files());
    if (!files.isEmpty()) {
      throw new MergeConflict(
          "both sides compacted, updated or deleted rows of the file " + files.iterator().next());
    }
    if (!Collections.disjoint(one.wholePartitions(), other.partitions())
        || !Collections.disjoint(other.wholePartitions(), one.partitions())) {
      throw new MergeConflict(
          "both sides compacted, updated or deleted rows of one partition, and a delete file does not say in which data files");
    }
  }

  private void refuseIf(Rule rule, BooleanSupplier broken, String reason) {
    if (rules.contains(rule) && broken.getAsBoolean()) {
      throw new MergeConflict(reason);
    }
  }
}
