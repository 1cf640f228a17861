package io.refcache.iceberg.planning;

import io.refcache.cluster.cache.results.Memoizer;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.manifests.Manifests;
import io.refcache.iceberg.tables.MemoryRefusals;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.warehouse.ManifestIO;
import io.refcache.support.MemoryAccount;
import java.io.OutputStream;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/** Plans scans from the cache. It keeps nothing of a plan, so any node can serve any page. */
public final class ScanPlanner {
  private final IcebergCatalog catalog;
  private final Memoizer<ScanSource> sources;

  public ScanPlanner(IcebergCatalog catalog, ResultCache<Result> results) {
    this.catalog = catalog;
    this.sources = new Memoizer<>(results, "SCAN_SOURCE", ScanSource::heapBytes);
  }

  /**
   * Writes one page. Blocks only for files that are not cached.
   *
   * @param identity that of the content
   */
  public void plan(
      ContentKey key,
      Content content,
      String identity,
      ScanRequest request,
      Client client,
      OutputStream out) {

    ScanSource source =
        sources.get(
            identity + " " + request.start() + " " + request.snapshot(),
            () ->
                MemoryRefusals.naming(
                    key,
                    () -> {
                      try (var reading = MemoryAccount.current().scope()) {
                        return ScanSource.of(
                            catalog.metadata().load(TableFormat.INSTANCE, key, content), request);
                      }
                    }));
    var io =
        new ManifestIO(
            catalog.warehouses(),
            catalog.settings().maxMetadataBytes(),
            file -> ManifestIO.requireIn(source.directories(), file));
    var manifests = new Manifests(MetadataStore.idOf(content), catalog.manifests(), io);
    var scan = new Scan(source, request, client, manifests);
    PageWriter.write(scan, new Page(scan, manifests).fill(), client, out);
  }
}
