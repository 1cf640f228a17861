package io.refcache.gc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.index.ObjectSource;
import io.refcache.maintenance.CommitEntry;
import io.refcache.maintenance.MaintenanceException;
import io.refcache.maintenance.ObjectLoader;
import io.refcache.maintenance.ObjectWalk;
import io.refcache.maintenance.Progress;
import io.refcache.maintenance.disk.DiskSet;
import io.refcache.maintenance.disk.TempFiles;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefQuery;
import io.refcache.model.StoredContent;
import io.refcache.model.StoredObject;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.ExpiredCommits;
import io.refcache.store.postgres.MetadataRows;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.warehouse.Location;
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

  private final Lake lake;
  private final ObjectSource objects;
  private final DiskSet listedFolders;
  private final FileSet present;
  private final DiskSet whole;
  private final DiskSet broken;

  MissingHistory(Lake lake, TempFiles files) {
    this.lake = lake;
    this.objects = lake.stores().objects()::findAll;
    this.listedFolders = new DiskSet(files);
    this.present = new FileSet(files);
    this.whole = new DiskSet(files);
    this.broken = new DiskSet(files);
  }

  /** Puts them behind the horizon, and returns how many were not there yet. */
  public static long expire(Lake lake, Progress progress) {
    try (var files = new TempFiles()) {
      return Epoch.tryRun(
              lake.stores().database(),
              epoch -> new MissingHistory(lake, files).expire(epoch, files, progress))
          .orElseThrow(MaintenanceException::busy);
    }
  }

  boolean lacksFiles(Commit commit) {
    return anyLacksFiles(commit.index().isEmpty() ? List.of() : List.of(commit.index()));
  }

  private long expire(Epoch epoch, TempFiles files, Progress progress) {
    List<Ref> refs = lake.stores().refs().list(RefQuery.ALL).refs();
    var anyMissing = new AtomicBoolean();
    new MetadataRows(lake.stores().database())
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
    var history =
        new ObjectWalk(
            files,
            ObjectLoader.refusingDamage(new ObjectRows(lake.stores().database())),
            commit -> {
              var parents = new ArrayList<>(Retention.parentsOf((Commit) commit));
              parents.add(((Commit) commit).ancestry().jump());
              return parents;
            });
    history.add(refs.stream().map(Ref::tip).toList(), null);
    List<CommitEntry> lacking = new ArrayList<>();
    var seen = new AtomicLong();
    var added = new AtomicLong();
    history.visit(
        found -> {
          var commit = (Commit) found.object();
          if (lacksFiles(commit)) {
            lacking.add(CommitEntry.of(commit, 0));
          }
          if (lacking.size() == COMMITS_PER_STATEMENT) {
            added.addAndGet(expire(epoch, lacking));
          }
          progress.report(seen.incrementAndGet(), "commits checked");
        });
    added.addAndGet(expire(epoch, lacking));
    lake.stores().flushCaches().run();
    return added.get();
  }

  private int expire(Epoch epoch, List<CommitEntry> commits) {
    var expired = new ExpiredCommits(lake.stores().database());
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
    Optional<Location> folder = lake.warehouses().find(file).map(Location::parent);
    if (folder.isPresent() && listedFolders.add(folder.get().text().getBytes(UTF_8))) {
      lake.warehouses()
          .of(file)
          .list(folder.get(), page -> page.forEach(each -> present.add(each.location())));
    }
    return folder.isPresent() && !present.contains(file);
  }
}
