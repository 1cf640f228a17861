package io.refcache.tools.gc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.catalog.index.ObjectSource;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.StoredContent;
import io.refcache.model.StoredObject;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.maintenance.ExpiredCommits;
import io.refcache.store.postgres.maintenance.MetadataRows;
import io.refcache.tools.CommitEntry;
import io.refcache.tools.CommitScan;
import io.refcache.tools.Exclusive;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.ObjectLoader;
import io.refcache.tools.Progress;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.projectnessie.model.IcebergContent;

/**
 * Finds the commits of a copied catalog whose files the original has deleted. A dump or an export
 * does not know of a later gc, and an early export knows of none. But gc deletes a table's metadata
 * file along with what only that names.
 */
public final class MissingHistory {
  private static final int COMMITS_PER_STATEMENT = 10_000;

  private final IcebergCatalog catalog;
  private final ObjectSource objects;
  private final DiskSet listedFolders;
  private final FileSet present;
  private final DiskSet whole;
  private final DiskSet broken;

  MissingHistory(IcebergCatalog catalog, TempFiles files) {
    this.catalog = catalog;
    this.objects = catalog.stores().objects()::findAll;
    this.listedFolders = new DiskSet(files);
    this.present = new FileSet(files);
    this.whole = new DiskSet(files);
    this.broken = new DiskSet(files);
  }

  /** Puts them behind the horizon, and returns how many were not there yet. */
  public static long expire(IcebergCatalog catalog, Progress progress) {
    return Exclusive.run(
        catalog.stores(),
        (epoch, files) -> new MissingHistory(catalog, files).expire(epoch, files, progress));
  }

  boolean lacksFiles(Commit commit) {
    return anyLacksFiles(commit.index().isEmpty() ? List.of() : List.of(commit.index()));
  }

  private long expire(Epoch epoch, TempFiles files, Progress progress) {
    List<Ref> refs = catalog.stores().refs().all();
    var anyMissing = new AtomicBoolean();
    new MetadataRows(catalog.stores().database())
        .forEachStored(pointer -> anyMissing.compareAndSet(false, isMissing(pointer.file())));
    if (!anyMissing.get()) {
      return 0;
    }
    for (Ref ref : refs) {
      // Then the warehouse may be the wrong one, and says nothing of the history.
      if (!ref.tip().isEmpty() && lacksFiles(objects.load(ref.tip(), Commit.class))) {
        throw new MaintenanceException(
            "A metadata file that '%s' needs is missing.".formatted(ref.name()));
      }
    }
    var scan = new CommitScan(ObjectLoader.refusingDamage(catalog.stores()));
    List<CommitEntry> lacking = new ArrayList<>();
    var seen = new AtomicLong();
    var added = new AtomicLong();
    scan.reachedFrom(
        refs.stream().map(Ref::tip).toList(),
        files,
        (commit, entry) -> {
          if (lacksFiles(commit)) {
            lacking.add(entry);
          }
          if (lacking.size() == COMMITS_PER_STATEMENT) {
            added.addAndGet(expire(epoch, lacking));
          }
          progress.report(seen.incrementAndGet(), "commits checked");
        });
    added.addAndGet(expire(epoch, lacking));
    catalog.stores().flushCaches().run();
    return added.get();
  }

  private int expire(Epoch epoch, List<CommitEntry> commits) {
    var expired = new ExpiredCommits(catalog.stores().database());
    List<Hash> ids = commits.stream().map(CommitEntry::id).toList();
    int added = ids.size() - expired.among(ids).size();
    expired.expire(epoch, ids, commits.stream().mapToLong(CommitEntry::generation).max().orElse(0));
    commits.clear();
    return added;
  }

  /** Of index nodes and contents, each of which is looked at once. */
  private boolean anyLacksFiles(List<Hash> ids) {
    if (ids.stream().anyMatch(id -> broken.contains(id.toBytes()))) {
      return true;
    }
    List<Hash> unseen = ids.stream().filter(id -> !whole.contains(id.toBytes())).toList();
    Map<Hash, StoredObject> loaded = unseen.isEmpty() ? Map.of() : objects.findAll(unseen);
    for (Hash id : unseen) {
      StoredObject object = ObjectSource.pick(loaded, id, StoredObject.class);
      boolean lacks =
          object instanceof StoredContent stored
              ? stored.content() instanceof IcebergContent table
                  && isMissing(table.getMetadataLocation())
              : anyLacksFiles(object.references());
      (lacks ? broken : whole).add(id.toBytes());
      if (lacks) {
        return true;
      }
    }
    return false;
  }

  /** One listing of its folder answers for all of a table's files. */
  private boolean isMissing(String file) {
    Optional<Location> folder = catalog.warehouses().find(file).map(Location::parent);
    if (folder.isPresent() && listedFolders.add(folder.get().text().getBytes(UTF_8))) {
      catalog
          .warehouses()
          .of(file)
          .list(folder.get(), page -> page.forEach(each -> present.add(each.location())));
    }
    return folder.isPresent() && !present.contains(file);
  }
}
