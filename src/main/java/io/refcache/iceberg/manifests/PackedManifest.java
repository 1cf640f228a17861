package io.refcache.iceberg.manifests;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.jspecify.annotations.Nullable;

/**
 * The live files of a manifest, by columns. Each has the numbers that it inherits.
 *
 * @param statistics by column id: of data files those that were asked for, and of delete files all
 */
public record PackedManifest(ManifestFile manifest, Files files, Map<Integer, Ranges> statistics) {
  /** All but the statistics of data files. */
  static final class Files {
    final int size;
    final Columns columns;
    final List<Ranges> partition;
    final Map<Integer, Ranges> ofDeletes;
    final Set<Integer> equalityIds;
    final int heapBytes;

    Files(
        int size,
        Columns columns,
        List<Ranges> partition,
        Map<Integer, Ranges> ofDeletes,
        Set<Integer> equalityIds) {
      this.size = size;
      this.columns = columns;
      this.partition = partition;
      this.ofDeletes = ofDeletes;
      this.equalityIds = equalityIds;
      this.heapBytes =
          Ints.saturatedCast(
              128
                  + columns.heapBytes()
                  + 32L * equalityIds.size()
                  + Stream.concat(partition.stream(), ofDeletes.values().stream())
                      .mapToLong(Ranges::heapBytes)
                      .sum());
    }
  }

  public int size() {
    return files.size;
  }

  /** A copy, which keeps nothing of the manifest alive. */
  public FileEntry<?> file(int row) {
    Map<Field, Object> fields = files.columns.row(row);
    Map<Integer, Map<Field, Object>> columns = new HashMap<>();
    statistics.forEach((id, ranges) -> columns.put(id, ranges.values.row(row)));
    return manifest.content() == ManifestContent.DATA
        ? new FileEntry.Data(manifest, fields, partition(row), columns)
        : new FileEntry.Deletes(manifest, fields, partition(row), columns);
  }

  public PartitionValues partition(int row) {
    var values = new Object[files.partition.size()];
    for (int i = 0; i < values.length; i++) {
      Object value = files.partition.get(i).value(Field.PARTITION, row);
      values[i] = value instanceof CharSequence text ? text.toString() : value;
    }
    return new PartitionValues(Arrays.asList(values));
  }

  public Ranges partitionField(int position) {
    return files.partition.get(position);
  }

  /** The columns by which any of the files deletes rows. */
  public Set<Integer> equalityIds() {
    return files.equalityIds;
  }

  /**
   * The hash code of the only path whose rows a file deletes; null if it is not confined to one.
   */
  public @Nullable Integer targetHash(int row) {
    long hash = files.columns.number(Field.TARGET, row);
    return hash == Numbers.NONE ? null : (int) hash;
  }

  long heapBytes() {
    return files.heapBytes
        + (manifest.content() == ManifestContent.DATA
            ? statistics.values().stream().mapToLong(Ranges::heapBytes).sum()
            : 0);
  }
}
