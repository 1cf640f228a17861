package io.refcache.iceberg.warehouse;

import com.google.common.primitives.Ints;
import io.refcache.cluster.cache.results.Memoizer;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;

/**
 * Keeps the live files of manifests, which never change. The two sides of a long-lived branch
 * differ in ever more manifests, and so each merge reads only the new ones.
 */
public final class ManifestCache {
  /** {@code heapBytes} is that of all files. */
  public record Files(List<ContentFile<?>> files, long heapBytes) {}

  private final Memoizer<Files> kept;

  public ManifestCache(ResultCache<Result> results) {
    kept = new Memoizer<>(results, "MANIFEST", files -> Ints.saturatedCast(files.heapBytes()));
  }

  /** {@code name} must have the table's id, since a hit checks no directory. */
  public Files get(String name, Supplier<Files> read) {
    return kept.get(name, read);
  }
}
