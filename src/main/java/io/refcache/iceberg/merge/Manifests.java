package io.refcache.iceberg.merge;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.refcache.iceberg.tables.AddedFiles;
import io.refcache.iceberg.warehouse.ManifestCache;
import io.refcache.iceberg.warehouse.ManifestCache.Files;
import io.refcache.iceberg.warehouse.ManifestIO;
import io.refcache.support.MemoryAccount;
import io.refcache.support.NonBlocking;
import io.refcache.support.Parallel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.TableMetadata;

/** Reads one table's manifests through the cache, for work that needs few of their statistics. */
record Manifests(UUID table, ManifestCache cache, ManifestIO io) {
  private static final int SIDE_BY_SIDE = 32;

  /**
   * Data files keep the statistics of {@code columns}. What {@code action} keeps, it must charge.
   */
  void forEach(
      Collection<ManifestFile> manifests,
      TableMetadata state,
      Set<Integer> columns,
      BiConsumer<ManifestFile, List<ContentFile<?>>> action) {
    for (List<ManifestFile> some : Iterables.partition(manifests, SIDE_BY_SIDE)) {
      Function<ManifestFile, Files> read = manifest -> read(manifest, state, columns);
      List<Files> found =
          NonBlocking.attempt(() -> some.stream().map(read).toList())
              .orElseGet(() -> Parallel.map(some, read));
      long bytes = found.stream().mapToLong(Files::heapBytes).sum();
      MemoryAccount.current().charge(bytes);
      Streams.forEachPair(some.stream(), found.stream().map(Files::files), action);
      MemoryAccount.current().release(bytes);
    }
  }

  /**
   * Files inherit numbers from the manifest's entry in its list, and the types of their partitions
   * from the table.
   */
  private Files read(ManifestFile manifest, TableMetadata state, Set<Integer> columns) {
    String name =
        Joiner.on(' ')
            .useForNull("")
            .join(
                table,
                manifest.path(),
                manifest.length(),
                manifest.sequenceNumber(),
                manifest.firstRowId(),
                manifest.partitionSpecId(),
                state.spec(manifest.partitionSpecId()).partitionType(),
                new TreeSet<>(columns));
    return cache.get(
        name,
        () -> {
          try (var reading = MemoryAccount.current().scope()) {
            List<ContentFile<?>> files = new ArrayList<>();
            AddedFiles.forEachFile(
                manifest, state, io, file -> files.add(FileChanges.kept(file, columns)));
            return new Files(files, files.stream().mapToLong(FileChanges::heapBytes).sum());
          }
        });
  }
}
