package io.refcache.iceberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.refcache.iceberg.manifests.FileEntry;
import io.refcache.iceberg.manifests.Manifests;
import io.refcache.iceberg.tables.AddedFiles;
import io.refcache.support.MemoryAccount;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * How a side's live files differ from the base's. Snapshot ancestry would not tell: after one
 * merge, the base is a state that the target never had. Manifests that both have are not read.
 *
 * @param added data files and delete files, by {@link #idOf}
 * @param renumbered as the side has them, the files that both have under different sequence numbers
 *     or row ids
 * @param otherRowIds those of them whose row ids differ
 */
record FileChanges(
    TableMetadata base,
    TableMetadata side,
    Map<String, ContentFile<?>> added,
    Map<String, ContentFile<?>> removed,
    Map<String, ContentFile<?>> renumbered,
    Set<String> otherRowIds) {
  private static final int BYTES_PER_MANIFEST = 512;
  private static final int BYTES_PER_FILE = 640;
  private static final long BYTES_PER_VALUE = 32;

  /** Added data files keep the statistics of {@code columns}; with null, of all. */
  static FileChanges between(
      TableMetadata base, TableMetadata side, Manifests live, @Nullable Set<Integer> columns) {
    FileIO io = live.io();
    var changes =
        new FileChanges(
            base,
            side,
            new LinkedHashMap<>(),
            new LinkedHashMap<>(),
            new HashMap<>(),
            new HashSet<>());
    if (Objects.equals(listOf(base), listOf(side))) {
      return changes;
    }
    var manifests =
        Maps.difference(byIdentity(manifests(base, io)), byIdentity(manifests(side, io)));
    live.forEach(
        manifests.entriesOnlyOnLeft().values(),
        base,
        Set.of(),
        (manifest, files) ->
            files.forEach(file -> changes.removed.put(idOf(file), kept(file, Set.of()))));
    Collection<ManifestFile> newer = manifests.entriesOnlyOnRight().values();
    if (columns != null) {
      live.forEach(
          newer,
          side,
          columns,
          (manifest, files) -> files.forEach(file -> changes.add(file, columns)));
    } else {
      newer.forEach(
          manifest -> AddedFiles.forEachFile(manifest, side, io, file -> changes.add(file, null)));
    }
    return changes;
  }

  private void add(ContentFile<?> file, @Nullable Set<Integer> columns) {
    String id = idOf(file);
    ContentFile<?> earlier = removed.remove(id);
    if (earlier == null) {
      added.put(id, kept(file, columns));
    } else if (!Objects.equals(earlier.firstRowId(), file.firstRowId())) {
      otherRowIds.add(id);
      renumbered.put(id, kept(file, Set.of()));
    } else if (!Objects.equals(earlier.dataSequenceNumber(), file.dataSequenceNumber())) {
      renumbered.put(id, kept(file, Set.of()));
    }
  }

  boolean isEmpty() {
    return added.isEmpty() && removed.isEmpty();
  }

  boolean onlyAdds() {
    return removed.isEmpty() && added.values().stream().allMatch(FileChanges::isData);
  }

  boolean isSameAs(FileChanges other) {
    return added.keySet().equals(other.added.keySet())
        && removed.keySet().equals(other.removed.keySet());
  }

  List<ContentFile<?>> added(FileContent content) {
    return added.values().stream().filter(file -> file.content() == content).toList();
  }

  /** Those of the changed files that {@code which} accepts. */
  Set<Partition> partitions(Predicate<ContentFile<?>> which) {
    return Stream.concat(
            added.values().stream().filter(which).map(file -> Partition.of(file, side)),
            removed.values().stream().filter(which).map(file -> Partition.of(file, base)))
        .collect(toSet());
  }

  /**
   * For people, where the changed files lie that {@code which} accepts, given each with its
   * partition.
   */
  String place(BiPredicate<ContentFile<?>, Partition> which) {
    Set<String> names = new TreeSet<>();
    for (var files : List.of(Map.entry(side, added), Map.entry(base, removed))) {
      TableMetadata table = files.getKey();
      files.getValue().values().stream()
          .filter(file -> which.test(file, Partition.of(file, table)))
          .forEach(
              file ->
                  names.add(
                      URLDecoder.decode(
                          table.spec(file.specId()).partitionToPath(file.partition()), UTF_8)));
    }
    return names.isEmpty() || names.contains("")
        ? "the table"
        : (names.size() == 1 ? "the partition " : "the partitions ") + RefusalText.some(names);
  }

  /** Such as "adds 2 data files with 1200 rows". */
  String describe() {
    return Stream.concat(describe("adds", added.values()), describe("removes", removed.values()))
        .collect(joining(", "));
  }

  private static Stream<String> describe(String verb, Collection<ContentFile<?>> all) {
    List<ContentFile<?>> data = all.stream().filter(FileChanges::isData).toList();
    long rows = data.stream().mapToLong(ContentFile::recordCount).sum();
    return Stream.of(
            data.isEmpty() ? "" : count(data.size(), "data file") + " with " + count(rows, "row"),
            data.size() == all.size() ? "" : count(all.size() - data.size(), "delete file"))
        .filter(part -> !part.isEmpty())
        .map(part -> verb + " " + part);
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  static boolean isData(ContentFile<?> file) {
    return file.content() == FileContent.DATA;
  }

  /** One Puffin file holds many deletion vectors. */
  static String idOf(ContentFile<?> file) {
    return file instanceof DeleteFile deletes && deletes.contentOffset() != null
        ? file.location() + "#" + deletes.contentOffset()
        : file.location();
  }

  /** Charges a copy to the request. The bounds of a delete file may tell which rows it is for. */
  static ContentFile<?> kept(ContentFile<?> file, @Nullable Set<Integer> columns) {
    Set<Integer> wanted = isData(file) ? columns : null;
    ContentFile<?> kept = wanted == null ? file : (ContentFile<?>) file.copyWithStats(wanted);
    MemoryAccount.current().charge(heapBytes(kept));
    return kept;
  }

  private static long heapBytes(ContentFile<?> file) {
    long bytes = file instanceof FileEntry<?> entry ? entry.heapBytes() : BYTES_PER_FILE;
    for (int i = 0; i < file.partition().size(); i++) {
      // Also as a Partition holds it.
      bytes += 3 * heapBytes(file.partition().get(i, Object.class));
    }
    return bytes
        + Stream.of(
                file.location(),
                file.keyMetadata(),
                file.splitOffsets(),
                file.equalityFieldIds(),
                file.columnSizes(),
                file.valueCounts(),
                file.nullValueCounts(),
                file.nanValueCounts(),
                file.lowerBounds(),
                file.upperBounds(),
                file instanceof DeleteFile deletes ? deletes.referencedDataFile() : null)
            .mapToLong(FileChanges::heapBytes)
            .sum();
  }

  private static long heapBytes(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return heapBytes(map.values()) + BYTES_PER_VALUE * map.size();
    } else if (value instanceof Collection<?> values) {
      return values.stream().mapToLong(FileChanges::heapBytes).sum();
    } else if (value instanceof ManifestFile.PartitionFieldSummary range) {
      return BYTES_PER_VALUE + heapBytes(range.lowerBound()) + heapBytes(range.upperBound());
    } else if (value instanceof ByteBuffer bytes) {
      return 2 * BYTES_PER_VALUE + bytes.remaining();
    }
    return value == null
        ? 0
        : BYTES_PER_VALUE + (value instanceof CharSequence text ? 2L * text.length() : 0);
  }

  /** The live files of the manifests of a kind whose sequence number is {@code lowest} or more. */
  static void forEachLive(
      TableMetadata table,
      ManifestContent kind,
      long lowest,
      FileIO io,
      Consumer<ContentFile<?>> action) {
    for (ManifestFile manifest : manifests(table, io)) {
      if (manifest.content() == kind && manifest.sequenceNumber() >= lowest) {
        AddedFiles.forEachFile(manifest, table, io, action);
      }
    }
  }

  static List<ManifestFile> manifests(TableMetadata table, FileIO io) {
    List<ManifestFile> manifests =
        table.currentSnapshot() == null ? List.of() : table.currentSnapshot().allManifests(io);
    for (ManifestFile each : manifests) {
      MemoryAccount.current()
          .charge(
              BYTES_PER_MANIFEST
                  + heapBytes(Arrays.asList(each.path(), each.partitions(), each.keyMetadata())));
    }
    return manifests;
  }

  private static @Nullable Object listOf(TableMetadata table) {
    Snapshot current = table.currentSnapshot();
    return current == null
        ? null
        : requireNonNullElse(current.manifestListLocation(), current.snapshotId());
  }

  /** Files inherit numbers from their manifest's entry in the list. */
  private static Map<String, ManifestFile> byIdentity(List<ManifestFile> manifests) {
    Map<String, ManifestFile> all = new LinkedHashMap<>();
    manifests.forEach(
        each -> all.put(each.path() + " " + each.sequenceNumber() + " " + each.firstRowId(), each));
    return all;
  }
}
