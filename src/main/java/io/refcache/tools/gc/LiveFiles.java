package io.refcache.tools.gc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.warehouse.FileKeys;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.StoredContent;
import io.refcache.model.StoredObject;
import io.refcache.tools.ObjectLoader;
import io.refcache.tools.ObjectWalk;
import io.refcache.tools.Progress;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import io.refcache.tools.files.FileWalk;
import io.refcache.tools.files.FileWalk.Kind;
import io.refcache.tools.files.FileWalk.Named;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.IcebergContent;

/** The files that some commits need, of all tables together: tables may share files. */
final class LiveFiles implements FileWalk.Visitor {
  private static final UUID NO_TABLE = new UUID(0, 0);

  private final IcebergCatalog catalog;
  private final boolean ignoreOutside;
  private final Consumer<TableMetadata> tables;
  private final UnreadTables unread;
  private final TempFiles files;
  private final Progress progress;
  private final @Nullable LiveFiles needed;
  private final ObjectWalk indexes;
  private final FileWalk walk;
  private final Successors successors;
  private final DiskQueue<Named> states;
  private final FileSet live;

  /** Spares working out the keys of a file that is named again, as most are. */
  private final DiskSet mentioned;

  private final DiskSet read;

  /**
   * @param tables is shown the metadata that is read, by one thread at a time
   * @param needed null unless this set comes from its {@link #besides}
   */
  LiveFiles(
      IcebergCatalog catalog,
      boolean ignoreOutside,
      Consumer<TableMetadata> tables,
      UnreadTables unread,
      TempFiles files,
      Progress progress,
      @Nullable LiveFiles needed) {
    this.catalog = catalog;
    this.ignoreOutside = ignoreOutside;
    this.tables = tables;
    this.unread = unread;
    this.files = files;
    this.progress = progress;
    this.needed = needed;
    this.indexes =
        new ObjectWalk(
            files, ObjectLoader.refusingDamage(catalog.stores()), StoredObject::references);
    this.walk = new FileWalk(catalog, files, this);
    this.successors = new Successors(catalog.stores(), files);
    this.states = FileWalk.newQueue(files);
    this.live = new FileSet(files);
    this.mentioned = new DiskSet(files);
    this.read = new DiskSet(files);
  }

  /**
   * Another set, for states that no kept commit needs, and whose files may be gone in part. It may
   * leave out what this one has.
   */
  LiveFiles besides() {
    return new LiveFiles(
        catalog,
        true,
        tables,
        unread.empty(),
        files,
        (count, what) -> progress.report(count, "other files found"),
        this);
  }

  /** Adds to what the next {@link #mark} goes through. Newer commits should come first. */
  void add(Commit commit) {
    indexes.add(List.of(commit.index()), commit.id());
    successors.add(commit);
  }

  void addContents(Collection<Hash> contents) {
    indexes.add(contents, null);
  }

  /** Only for a set {@link #besides}, since the file may be a view's. */
  void addMetadata(String file) {
    states.add(new Named(NO_TABLE, Kind.TABLE, file, -1, false));
  }

  void mark() {
    indexes.visit(
        found -> {
          if (found.object() instanceof StoredContent stored
              && stored.content() instanceof IcebergContent content) {
            states.add(Named.by(content));
            successors.noteKept(content.getMetadataLocation());
          }
        });
    successors.addTo(walk, read);
    for (Named state = states.poll(); state != null; state = states.poll()) {
      walk.add(state);
    }
    walk.readAll();
  }

  /** It only grows. */
  long size() {
    return live.size();
  }

  boolean contains(String file) {
    return live.contains(file);
  }

  /** Those of which {@link #mark} had to pass over a file. */
  UnreadTables unread() {
    return unread;
  }

  @Override
  public void named(@Nullable Named parent, Named file) {
    if (!mentioned.add(file.key())) {
      return;
    }
    List<String> keys = FileKeys.of(file.location());
    live.addKeys(keys);
    unread.noteFile(file.table(), keys);
    if (keys.isEmpty() && file.kind() == Kind.LEAF) {
      unreadable(
          file,
          "A table names the file " + file.location() + ", which is no absolute location.",
          false);
    }
    if (parent != null && parent.kind() == Kind.TABLE) {
      successors.noteNamed(file.location());
    }
    progress.report(live.size(), "needed files found");
  }

  @Override
  public boolean reads(Named file) {
    String location = file.location();
    byte[] name = location.getBytes(UTF_8);
    if (needed != null && needed.read.contains(name)) {
      return false;
    }
    read.add(name);
    if (catalog.warehouses().holds(location)) {
      return file.kind() != Kind.VIEW;
    } else if (isInAWarehouse(location)) {
      unreadable(
          file,
          "A table needs "
              + location
              + ", which is in a warehouse, but spelt so that it cannot be read safely.",
          false);
    } else if (!ignoreOutside) {
      throw UnreadTables.stop(
          "A table needs "
              + location
              + ", which is in no warehouse and cannot be read. If such tables use no file in the warehouses, add --ignore-outside.");
    }
    return false;
  }

  @Override
  public void parsed(Named file, TableMetadata table) {
    synchronized (walk) {
      tables.accept(table);
      unread.noteMetadata(file.table(), table);
    }
  }

  @Override
  public void unreadable(Named file, String problem, boolean missing) {
    if (needed == null || !missing) {
      unread.add(file.table(), problem);
    }
  }

  private boolean isInAWarehouse(String file) {
    return catalog.settings().warehouses().stream()
        .flatMap(warehouse -> FileKeys.of(warehouse.location() + "/").stream())
        .anyMatch(root -> FileKeys.of(file).stream().anyMatch(key -> key.startsWith(root + "/")));
  }
}
