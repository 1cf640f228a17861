package io.refcache.tools.export;

import io.refcache.cluster.node.Stores;
import io.refcache.model.Commit;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.model.StoredObject;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.store.postgres.RepositoryRow;
import io.refcache.tools.ConfigCopy;
import io.refcache.tools.Exclusive;
import io.refcache.tools.ImportReport;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.ObjectLoader;
import io.refcache.tools.Progress;
import io.refcache.tools.RefPlan;
import io.refcache.tools.disk.TempFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** Adds an export to a repository. Refs and configuration that are there already stay. */
public final class FileImport {
  /** Decoded, an object can take twenty times its stored size. */
  private static final int HEAP_BYTES_PER_WRITE = 6 << 20;

  private final Stores stores;
  private final Path file;
  private final Epoch epoch;
  private final Progress progress;
  private final List<EncodedObject> waiting = new ArrayList<>();
  private final ImportedRecords records;
  private final Completeness completeness;
  private long waitingBytes;
  private long objects;
  private long commits;

  private FileImport(Stores stores, Path file, Epoch epoch, TempFiles files, Progress progress) {
    this.stores = stores;
    this.file = file;
    this.epoch = epoch;
    this.progress = progress;
    this.records = new ImportedRecords(stores, epoch, files, this::add);
    this.completeness = new Completeness(files);
  }

  /** Reads the whole file without a database, so that a bad one is refused before any write. */
  public static Snapshot check(Path file, Progress progress) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new MaintenanceException(
          file + (Files.exists(file) ? " is not a regular file." : " does not exist."));
    }
    var count = new AtomicLong();
    return ExportReader.read(
        file, (id, bytes) -> progress.report(count.incrementAndGet(), "objects checked"));
  }

  public static ImportReport run(Stores stores, Path file, Progress progress) {
    return Exclusive.run(
        stores, (epoch, files) -> new FileImport(stores, file, epoch, files, progress).load());
  }

  private ImportReport load() {
    Snapshot snapshot;
    try {
      snapshot = ExportReader.read(file, records);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (NamedTip ref : snapshot.refs()) {
      if (!completeness.hasCommit(ref.tip())) {
        throw lacking(ref.tip());
      }
    }
    write();
    records.finish();
    var plan = new RefPlan(stores, snapshot.refs(), List.of(), Set.of(), name -> true);
    plan.apply(progress);
    List<String> keptConfigs =
        new ArrayList<>(ConfigCopy.addMissing(stores.configs(), snapshot.configs()));
    if (!records.takeAccess()) {
      keptConfigs.add("of keys and grants");
    }
    new RepositoryRow(stores.database()).backdate(snapshot.createdAt());
    return plan.report(commits, 0, keptConfigs);
  }

  private void add(Hash id, byte[] bytes) {
    StoredObject object =
        ObjectLoader.decodeIntact(id, bytes)
            .orElseThrow(() -> ExportReader.damaged(file, "object " + id + " cannot be read"));
    Optional<Hash> lacking = completeness.add(object);
    if (lacking.isPresent()) {
      throw lacking(lacking.get());
    }
    records.note(object);
    waiting.add(new EncodedObject(object, bytes));
    waitingBytes += (long) bytes.length + object.heapBytes();
    commits += object instanceof Commit ? 1 : 0;
    progress.report(++objects, "objects stored");
    if (waitingBytes >= HEAP_BYTES_PER_WRITE) {
      write();
    }
  }

  private MaintenanceException lacking(Hash id) {
    return ExportReader.damaged(file, "it lacks object " + id);
  }

  private void write() {
    new ObjectRows(stores.database()).stage(epoch, waiting);
    waiting.clear();
    waitingBytes = 0;
  }
}
