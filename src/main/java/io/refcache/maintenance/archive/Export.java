package io.refcache.maintenance.archive;

import io.refcache.maintenance.CommitEntry;
import io.refcache.maintenance.Damage;
import io.refcache.maintenance.MaintenanceException;
import io.refcache.maintenance.ObjectLink;
import io.refcache.maintenance.ObjectLoader;
import io.refcache.maintenance.ObjectWalk;
import io.refcache.maintenance.Progress;
import io.refcache.maintenance.StatementBatcher;
import io.refcache.maintenance.disk.DiskQueue;
import io.refcache.maintenance.disk.DiskSorter;
import io.refcache.maintenance.disk.TempFiles;
import io.refcache.model.Commit;
import io.refcache.model.DirectoryOwner;
import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.model.RefQuery;
import io.refcache.model.StoredObject;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.store.postgres.PostgresOwnerStore;
import io.refcache.store.postgres.Stores;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes the refs as they are at one moment, and all that they reach, to a file. */
public final class Export {
  /** What the file holds. {@code objects} includes the commits. */
  public record Report(int refs, long commits, long objects, long bytes) {}

  private static final int COMMIT_BYTES_PER_BATCH = 4 << 20;

  private final ObjectLoader loader;
  private final TempFiles files;
  private final Progress progress;
  private long commits;
  private long written;

  private Export(Stores stores, TempFiles files, Progress progress) {
    this.loader = ObjectLoader.refusingDamage(new ObjectRows(stores.database()));
    this.files = files;
    this.progress = progress;
  }

  /** An earlier file is replaced only by a whole one. */
  public static Report run(Stores stores, Path file, Progress progress) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new MaintenanceException(file + " is not a regular file.");
    }
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    if (!Files.isDirectory(Objects.requireNonNull(target.getParent()))) {
      throw new MaintenanceException("There is no folder " + target.getParent() + ".");
    }
    var snapshot =
        new Snapshot(
            stores.description().defaultBranch(),
            stores.description().createdAt(),
            stores.configs().all(),
            stores.refs().list(RefQuery.ALL).refs().stream().map(NamedTip::of).toList());
    Path partial = Files.createTempFile(target.getParent(), "refcache-export-", ".partial");
    partial.toFile().deleteOnExit();
    try (var files = new TempFiles()) {
      var export = new Export(stores, files, progress);
      DiskQueue<CommitEntry> commits = export.findCommits(snapshot);
      try (var out = new FileOutputStream(partial.toFile())) {
        // Read after the refs, so that every table that those hold has its owner.
        var owners = new PostgresOwnerStore(stores.database());
        List<DirectoryOwner> page = owners.ownersAfter(null);
        var writer = new ExportWriter(out, snapshot, !page.isEmpty());
        for (; !page.isEmpty(); page = owners.ownersAfter(page.get(page.size() - 1))) {
          for (DirectoryOwner owner : page) {
            writer.write(owner);
          }
        }
        export.write(commits, writer);
        writer.finish();
        out.getFD().sync();
      }
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
      return new Report(snapshot.refs().size(), export.commits, export.written, Files.size(target));
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private DiskQueue<CommitEntry> findCommits(Snapshot snapshot) {
    var sorter = new DiskSorter<>(files, CommitEntry.CODEC, CommitEntry.PARENTS_FIRST);
    var history = new ObjectWalk(files, loader, Export::ancestors);
    history.add(snapshot.refs().stream().map(NamedTip::tip).toList(), null);
    history.visit(
        found -> {
          if (found.object() instanceof Commit commit) {
            sorter.add(CommitEntry.of(commit, found.bytes().length));
          } else {
            throw new Damage(Damage.Kind.DAMAGED, found.object().id(), null).refusal();
          }
          progress.report(++commits, "commits found");
        });
    return sorter.sorted();
  }

  /** A commit follows all that it reaches, so an import that is cut short leaves no broken one. */
  private void write(DiskQueue<CommitEntry> oldestFirst, ExportWriter writer) {
    var trees = new ObjectWalk(files, loader, StoredObject::references);
    while (!oldestFirst.isEmpty()) {
      List<ObjectLink> batch = nextBatch(oldestFirst);
      Map<Hash, byte[]> loaded = new HashMap<>();
      loader.load(
          batch,
          commit -> {
            loaded.put(commit.object().id(), commit.bytes());
            var parts = new ArrayList<>(commit.object().references());
            parts.removeAll(ancestors(commit.object()));
            trees.add(parts, commit.object().id());
          });
      trees.visit(found -> write(found.object().id(), found.bytes(), writer));
      for (ObjectLink commit : batch) {
        write(commit.id(), Objects.requireNonNull(loaded.get(commit.id())), writer);
      }
    }
  }

  private void write(Hash id, byte[] bytes, ExportWriter writer) {
    if (bytes.length > ExportReader.LONGEST_FIELD) {
      throw new MaintenanceException(
          "Object " + id + " is larger than the 64 MiB that an export can hold.");
    }
    writer.write(id, bytes);
    progress.report(++written, "objects written");
  }

  private static List<ObjectLink> nextBatch(DiskQueue<CommitEntry> commits) {
    var batch = new ArrayList<ObjectLink>();
    long bytes = 0;
    while (!commits.isEmpty()
        && batch.size() < StatementBatcher.SIZE
        && bytes < COMMIT_BYTES_PER_BATCH) {
      CommitEntry commit = Objects.requireNonNull(commits.poll());
      batch.add(new ObjectLink(commit.id(), null));
      bytes += commit.bytes();
    }
    return batch;
  }

  private static List<Hash> ancestors(StoredObject object) {
    var ancestors = new ArrayList<Hash>();
    if (object instanceof Commit commit) {
      ancestors.add(commit.ancestry().parent());
      ancestors.add(commit.ancestry().jump());
      ancestors.addAll(commit.ancestry().mergeParents());
    }
    return ancestors;
  }
}
