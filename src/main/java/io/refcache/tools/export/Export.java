package io.refcache.tools.export;

import static java.util.stream.Collectors.toSet;

import io.refcache.cluster.node.Stores;
import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.model.StoredObject;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.maintenance.ExpiredCommits;
import io.refcache.store.postgres.maintenance.ExportedRows;
import io.refcache.store.postgres.maintenance.MetadataRows;
import io.refcache.tools.CommitEntry;
import io.refcache.tools.CommitScan;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.ObjectLink;
import io.refcache.tools.ObjectLoader;
import io.refcache.tools.ObjectWalk;
import io.refcache.tools.Progress;
import io.refcache.tools.StatementBatcher;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.DiskSorter;
import io.refcache.tools.disk.TempFiles;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the refs as they are at one moment, and all that they reach, to a file. */
public final class Export {
  /** What the file holds. {@code objects} includes the commits. */
  public record Report(int refs, long commits, long objects, long bytes) {}

  static final String PARTIAL = ".partial";

  private static final int COMMIT_BYTES_PER_BATCH = 4 << 20;

  private static final Pattern ID = Pattern.compile("\"id\":\"\\\\+x(\\p{XDigit}+)");

  private final ObjectLoader loader;
  private final ObjectWalk trees;
  private final TempFiles files;
  private final Progress progress;
  private long commits;
  private long written;

  private Export(Stores stores, TempFiles files, Progress progress) {
    this.loader = ObjectLoader.refusingDamage(stores);
    this.trees = new ObjectWalk(files, loader, StoredObject::references);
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
    OffsetDateTime moment = new ObjectRows(stores.database()).timeAgo(Duration.ZERO);
    var snapshot =
        new Snapshot(
            ExportFormat.VERSION,
            stores.description().defaultBranch(),
            stores.description().createdAt(),
            stores.configs().all(),
            stores.refs().all().stream().map(NamedTip::of).toList());
    Path partial = Files.createTempFile(target.getParent(), "refcache-export-", PARTIAL);
    partial.toFile().deleteOnExit();
    try (var files = new TempFiles()) {
      var export = new Export(stores, files, progress);
      DiskQueue<CommitEntry> commits = export.findCommits(snapshot);
      try (var out = new FileOutputStream(partial.toFile())) {
        var writer = new ExportWriter(out, snapshot);
        export.write(commits, writer);
        export.writeRows(stores.database(), snapshot, moment, writer);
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
    List<Hash> tips = snapshot.refs().stream().map(NamedTip::tip).toList();
    var scan = new CommitScan(loader);
    scan.reachedFrom(
        tips,
        files,
        (commit, entry) -> {
          sorter.add(entry);
          progress.report(++commits, "commits found");
        });
    return sorter.sorted();
  }

  /** A commit follows all that it reaches, so an import that is cut short leaves no broken one. */
  private void write(DiskQueue<CommitEntry> oldestFirst, ExportWriter writer) {
    while (!oldestFirst.isEmpty()) {
      List<ObjectLink> batch = nextBatch(oldestFirst);
      Map<Hash, byte[]> loaded = new HashMap<>();
      loader.load(
          batch,
          commit -> {
            loaded.put(commit.object().id(), commit.bytes());
            var parts = new ArrayList<>(commit.object().references());
            parts.removeAll(ObjectWalk.ancestors(commit.object()));
            trees.add(parts, commit.object().id());
          });
      trees.visit(found -> write(found.object().id(), found.bytes(), writer));
      for (ObjectLink commit : batch) {
        write(commit.id(), Objects.requireNonNull(loaded.get(commit.id())), writer);
      }
    }
  }

  /** Read after the refs, so that they cover all that those hold. */
  private void writeRows(
      Database database, Snapshot snapshot, OffsetDateTime moment, ExportWriter writer) {
    Set<String> tips = snapshot.refs().stream().map(ref -> ref.tip().toString()).collect(toSet());
    var hasDirectories = new AtomicBoolean();
    for (ExportedRows table : ExportedRows.values()) {
      table.read(
          database,
          moment,
          row -> {
            hasDirectories.compareAndSet(false, table == ExportedRows.DIRECTORIES);
            // An import could make no ref of a tip that has expired since.
            Matcher id = ID.matcher(row);
            if (table != ExportedRows.EXPIRED_COMMITS
                || !id.find()
                || !tips.contains(id.group(1))) {
              writer.write(ExportFormat.ROW, table.name(), row);
            }
          });
    }
    writer.write(ExportFormat.HORIZON, Long.toString(new ExpiredCommits(database).horizon()));
    if (hasDirectories.get()) {
      var metadata = new MetadataRows(database);
      metadata.forEachStored(
          pointer -> {
            // One that came after the refs were read is, to an importer, another catalog's.
            if (!trees.hasReached(pointer.content())
                && pointer.written().isBefore(moment.toInstant())) {
              writer.write(ExportFormat.FORMER_METADATA, pointer.file());
            }
          });
      metadata.forEachFormer(file -> writer.write(ExportFormat.FORMER_METADATA, file));
    }
  }

  private void write(Hash id, byte[] bytes, ExportWriter writer) {
    if (bytes.length > ExportReader.LONGEST_FIELD) {
      throw new MaintenanceException(
          "Object " + id + " is larger than the 64 MiB that an export can hold.");
    }
    writer.writeRecord(ExportFormat.OBJECT, id.toBytes(), bytes);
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
}
