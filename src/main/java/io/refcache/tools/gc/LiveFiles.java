package io.refcache.tools.gc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.ManifestPaths;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.warehouse.FileKeys;
import io.refcache.iceberg.warehouse.ManifestIO;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.StoredContent;
import io.refcache.model.StoredObject;
import io.refcache.model.TooLargeException;
import io.refcache.model.UnavailableException;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.ObjectLoader;
import io.refcache.tools.ObjectWalk;
import io.refcache.tools.Progress;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;

/**
 * The files that some commits need, of all tables together: tables may share files. Each file that
 * names others is read once.
 */
final class LiveFiles {
  private final IcebergCatalog catalog;
  private final boolean ignoreOutside;
  private final Consumer<TableMetadata> tables;
  private final TempFiles files;
  private final Progress progress;
  private final @Nullable LiveFiles needed;
  private final ObjectWalk indexes;
  private final ManifestIO io;
  private final FileSet live;
  private final DiskSet read;
  private final Set<UUID> unreadTables = new HashSet<>();
  private long failures;

  /**
   * Stops at a file that it cannot read.
   *
   * @param tables is shown all metadata
   * @param needed null unless this set comes from its {@link #besides}
   */
  LiveFiles(
      IcebergCatalog catalog,
      boolean ignoreOutside,
      Consumer<TableMetadata> tables,
      TempFiles files,
      Progress progress,
      @Nullable LiveFiles needed) {
    this.catalog = catalog;
    this.ignoreOutside = ignoreOutside;
    this.tables = tables;
    this.files = files;
    this.progress = progress;
    this.needed = needed;
    this.indexes =
        new ObjectWalk(
            files, ObjectLoader.refusingDamage(catalog.stores()), StoredObject::references);
    this.io =
        new ManifestIO(catalog.warehouses(), catalog.settings().maxMetadataBytes(), anyFile -> {});
    this.live = new FileSet(files);
    this.read = new DiskSet(files);
  }

  /**
   * Another set, for states that no kept commit needs, and whose files may be gone in part. It
   * passes over what it cannot read, and may leave out what this one has.
   */
  LiveFiles besides() {
    return new LiveFiles(
        catalog,
        true,
        tables,
        files,
        (count, what) -> progress.report(count, "other files found"),
        this);
  }

  /** Adds to what the next {@link #mark} goes through. */
  void add(Commit commit) {
    indexes.add(List.of(commit.index()), commit.id());
  }

  void addContents(Collection<Hash> contents) {
    indexes.add(contents, null);
  }

  void mark() {
    indexes.visit(
        found -> {
          if (found.object() instanceof StoredContent stored
              && stored.content() instanceof IcebergContent content) {
            String file = content.getMetadataLocation();
            long before = failures;
            expand(file, content instanceof IcebergTable ? () -> markTable(file) : () -> {});
            if (failures > before) {
              unreadTables.add(MetadataStore.idOf(content));
            }
          }
        });
  }

  /** Only for a set {@link #besides}, since the file may be a view's. */
  void markMetadata(String file) {
    expand(file, () -> markTable(file));
  }

  /** It only grows. */
  long size() {
    return live.size();
  }

  boolean contains(String file) {
    return live.contains(file);
  }

  /** Those of which {@link #mark} passed over a file that is there. */
  Set<UUID> unreadTables() {
    return unreadTables;
  }

  /**
   * All snapshots, since a client may read any that the file lists. Earlier metadata files are kept
   * only by their own commits.
   */
  private void markTable(String file) {
    TableMetadata table = catalog.metadata().read(TableFormat.INSTANCE, file, null);
    tables.accept(table);
    if (!table.encryptionKeys().isEmpty()) {
      throw stop("The table of " + file + " is encrypted.", null);
    }
    table.statisticsFiles().forEach(statistics -> markFile(statistics.path()));
    table.partitionStatisticsFiles().forEach(statistics -> markFile(statistics.path()));
    for (Snapshot snapshot : table.snapshots()) {
      Runnable manifests = () -> markManifests(snapshot);
      if (snapshot.manifestListLocation() == null) {
        manifests.run();
      } else {
        expand(snapshot.manifestListLocation(), manifests);
      }
    }
  }

  private void markManifests(Snapshot snapshot) {
    // A copy, because a snapshot keeps the list that it has read.
    for (ManifestFile manifest :
        SnapshotParser.fromJson(SnapshotParser.toJson(snapshot)).allManifests(io)) {
      expand(manifest.path(), () -> ManifestPaths.forEach(manifest, io, this::markFile));
    }
  }

  /** Marks a file that names others, and those too. */
  private void expand(String file, Runnable markNamed) {
    byte[] name = file.getBytes(UTF_8);
    if ((needed != null && needed.read.contains(name)) || !read.add(name)) {
      return;
    }
    try {
      readNamed(file, markNamed);
    } catch (MaintenanceException e) {
      if (needed == null) {
        throw e;
      }
      failures +=
          e.getCause() instanceof UnreadableFileException cause && cause.isMissing() ? 0 : 1;
    }
  }

  private void readNamed(String file, Runnable markNamed) {
    if (!catalog.warehouses().holds(file)) {
      if (isInAWarehouse(file)) {
        throw stop(
            "A table needs "
                + file
                + ", which is in a warehouse, but spelt so that it cannot be read safely.",
            null);
      } else if (ignoreOutside) {
        live.add(file);
        return;
      }
      throw stop(
          "A table needs "
              + file
              + ", which is in no warehouse and cannot be read. If such tables use no file in the warehouses, add --ignore-outside.",
          null);
    }
    markFile(file);
    try {
      markNamed.run();
    } catch (MaintenanceException | UnavailableException e) {
      throw e;
    } catch (UnreadableFileException | ForbiddenException e) {
      throw stop(e.getMessage() + " A kept commit needs it.", e);
    } catch (TooLargeException e) {
      throw stop(
          "A kept commit needs "
              + file
              + ", which takes more memory to read than this command's heap has.",
          e);
    } catch (RuntimeException e) {
      throw stop(
          "A kept commit needs " + file + ", which is damaged or in a form that cannot be read.",
          e);
    }
  }

  private boolean isInAWarehouse(String file) {
    return catalog.settings().warehouses().stream()
        .flatMap(warehouse -> FileKeys.of(warehouse.location() + "/").stream())
        .anyMatch(root -> FileKeys.of(file).stream().anyMatch(key -> key.startsWith(root + "/")));
  }

  private void markFile(String file) {
    if (!live.add(file)) {
      throw stop("A table names the file " + file + ", which is no absolute location.", null);
    }
    progress.report(live.size(), "needed files found");
  }

  private static MaintenanceException stop(String reason, @Nullable Throwable cause) {
    return new MaintenanceException(
        reason + " The collection has stopped, since it cannot tell which files are needed.",
        cause);
  }
}
