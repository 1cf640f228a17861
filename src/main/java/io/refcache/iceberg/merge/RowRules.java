package io.refcache.iceberg.merge;

import com.google.common.collect.Sets;
import io.refcache.catalog.merge.ContentMerger.Purpose;
import io.refcache.iceberg.warehouse.ManifestIO;
import io.refcache.settings.TableMerges;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;

/**
 * Decides whether both sides' changes of files can stand together. They can if that gives the rows
 * of running one side's operations after the other's. No rule depends on the direction.
 */
record RowRules(
    Purpose purpose, Side source, Side target, Schema schema, TableMerges mode, ManifestIO io) {
  /**
   * The data files that a side removed, or whose deletes it changed. A delete file that names no
   * single one touches its whole partition.
   */
  private record Touched(
      Set<String> files, Set<Partition> partitions, Set<Partition> wholePartitions) {
    static Touched by(FileChanges changes) {
      var touched = new Touched(new HashSet<>(), new HashSet<>(), new HashSet<>());
      changes.removed().values().forEach(file -> touched.add(file, changes.base()));
      changes.added().values().stream()
          .filter(file -> !FileChanges.isData(file))
          .forEach(file -> touched.add(file, changes.side()));
      return touched;
    }

    private void add(ContentFile<?> file, TableMetadata table) {
      Partition partition = Partition.of(file, table);
      String dataFile = FileChanges.isData(file) ? file.location() : Deletes.dataFileOf(file);
      partitions.add(partition);
      if (dataFile == null) {
        wholePartitions.add(partition);
      } else {
        files.add(dataFile);
      }
    }
  }

  /** Throws the first conflict. */
  void check() {
    requireKept(source, "source");
    requireKept(target, "target");
    requireOtherFiles(Touched.by(source.files()), Touched.by(target.files()));
    if (mode != TableMerges.SNAPSHOT) {
      requireAnOrder();
      requireOtherKeys();
    }
  }

  private static void requireKept(Side side, String name) {
    if (side.activity().replaces()) {
      throw new MergeConflict(
          "the " + name + " replaced the table, and the other side changed its rows");
    }
  }

  /** Else rows would return, or be there twice. */
  private void requireOtherFiles(Touched one, Touched other) {
    Set<String> files = Sets.intersection(one.files(), other.files());
    if (!files.isEmpty()) {
      String place =
          source
              .files()
              .place(
                  (file, partition) ->
                      files.contains(
                          FileChanges.isData(file) ? file.location() : Deletes.dataFileOf(file)));
      throw conflict(
          "both sides compacted, updated or deleted rows of the same files, in %s",
          "its files in %s were rewritten since, by a compaction, an update or a delete", place);
    }
    Set<Partition> shared =
        Sets.union(
            Partition.overlapping(one.wholePartitions(), other.partitions()),
            Partition.overlapping(one.partitions(), other.wholePartitions()));
    if (!shared.isEmpty()) {
      throw conflict(
          "both sides compacted, updated or deleted rows in %s, and a delete file does not say in which data files",
          "rows in %s were compacted, updated or deleted since, and a delete file does not say in which data files",
          place(shared));
    }
  }

  /** A side can come last if it rewrote only partitions that the other left as they were. */
  private void requireAnOrder() {
    if (source.activity().rewrites()
        && target.activity().rewrites()
        && source.activity().rewritesAny(target.files().partitions(file -> true), io)
        && target.activity().rewritesAny(source.files().partitions(file -> true), io)) {
      throw conflict(
          (source.activity().lacksHistory() || target.activity().lacksHistory()
                  ? "each side changed rows in %s, and 'refcache gc' has deleted the metadata that would tell appends from overwrites"
                  : "each side overwrote, deleted or updated rows where the other changed some too, in %s")
              + ". If neither needed to see the other's rows, the mode snapshot loses none",
          "rows in %s were overwritten, deleted or updated since",
          place(
              Partition.overlapping(
                  source.files().partitions(file -> true),
                  target.files().partitions(file -> true))));
    }
  }

  private String place(Set<Partition> partitions) {
    return source.files().place((file, partition) -> partitions.contains(partition));
  }

  private MergeConflict conflict(String ofMerge, String ofRevert, String place) {
    return new MergeConflict((purpose == Purpose.REVERT ? ofRevert : ofMerge).formatted(place));
  }

  private void requireOtherKeys() {
    Set<Integer> key = schema.identifierFieldIds();
    if (!key.isEmpty()
        && !Statistics.areDisjoint(source.newRows(), target.newRows(), key, schema)) {
      throw new MergeConflict(
          "both sides added rows that may have equal keys in the identifier columns ("
              + RefusalText.some(new TreeSet<>(schema.identifierFieldNames()))
              + "). If the keys differ, the mode snapshot loses none");
    }
  }
}
