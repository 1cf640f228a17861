package io.refcache.iceberg.manifests;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import io.refcache.cluster.cache.results.Memoizer;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.ManifestContent;
import org.jspecify.annotations.Nullable;

/**
 * Keeps manifests and their lists, which never change, and so are shared by all commits and
 * branches. A manifest's files are one entry, and the statistics of each column another, so only
 * those that filters use take room.
 */
public final class ManifestCache {
  private final Memoizer<List<Listed>> lists;
  private final Memoizer<PackedManifest.Files> files;
  private final Memoizer<Ranges> columns;
  private final long capacity;

  public ManifestCache(ResultCache<Result> results) {
    lists = new Memoizer<>(results, "MANIFEST_LIST", list -> Ints.saturatedCast(heapBytes(list)));
    files = new Memoizer<>(results, "MANIFEST", packed -> packed.heapBytes);
    columns = new Memoizer<>(results, "MANIFEST_COLUMN", Ranges::heapBytes);
    capacity = results.capacity();
  }

  /** That of the whole cache, of which manifests are one part. */
  public long capacity() {
    return capacity;
  }

  static long heapBytes(List<Listed> list) {
    return list.stream().mapToLong(Listed::heapBytes).sum();
  }

  List<Listed> list(String name, Supplier<List<Listed>> read) {
    return lists.get(name, read);
  }

  /** Null unless all parts are here. Never blocks. */
  @Nullable PackedManifest peek(Listed manifest, Layout layout) {
    PackedManifest.Files known = files.peek(manifest.name() + layout.partitionName);
    if (known == null || manifest.file().content() != ManifestContent.DATA) {
      return known == null ? null : new PackedManifest(manifest.file(), known, known.ofDeletes);
    }
    Map<Integer, Ranges> statistics = new HashMap<>();
    for (Map.Entry<Integer, String> column : layout.columnNames.entrySet()) {
      Ranges ranges = columns.peek(manifest.name() + column.getValue());
      if (ranges == null) {
        return null;
      }
      statistics.put(column.getKey(), ranges);
    }
    return new PackedManifest(manifest.file(), known, statistics);
  }

  /** Reads the manifest once, whichever parts are missing, and once for all who wait for them. */
  PackedManifest get(Listed manifest, Layout layout, Supplier<PackedManifest> read) {
    boolean isData = manifest.file().content() == ManifestContent.DATA;
    Map<Integer, String> wanted = isData ? layout.columnNames : Map.of();
    Supplier<PackedManifest> whole =
        Suppliers.memoize(
            () -> {
              PackedManifest packed = read.get();
              // Before those who wait for one part go on to the next.
              wanted.forEach(
                  (id, name) ->
                      columns.put(
                          manifest.name() + name, requireNonNull(packed.statistics().get(id))));
              return packed;
            });
    PackedManifest.Files known =
        files.get(manifest.name() + layout.partitionName, () -> whole.get().files());
    Map<Integer, Ranges> statistics = new HashMap<>(known.ofDeletes);
    wanted.forEach(
        (id, name) ->
            statistics.put(
                id,
                columns.get(
                    manifest.name() + name,
                    () -> requireNonNull(whole.get().statistics().get(id)))));
    return new PackedManifest(manifest.file(), known, statistics);
  }
}
