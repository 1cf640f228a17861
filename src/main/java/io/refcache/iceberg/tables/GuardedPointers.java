package io.refcache.iceberg.tables;

import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.iceberg.directories.Directories;
import io.refcache.iceberg.directories.Directories.Claimant;
import io.refcache.iceberg.directories.Directories.Origin;
import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.iceberg.warehouse.Warehouses;
import java.util.List;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;

/**
 * With access rules on, holds the contents that clients of Nessie's API make to the rule for
 * directories. A usual one, which points to its table's next metadata file, costs nothing.
 */
public final class GuardedPointers {
  private final Warehouses warehouses;
  private final MetadataStore store;
  private final Directories directories;

  public GuardedPointers(Warehouses warehouses, MetadataStore store, Directories directories) {
    this.warehouses = warehouses;
    this.store = store;
    this.directories = directories;
  }

  /** {@code before} has the same content id, and is null for a new content. */
  public void check(
      Caller caller, ContentKey key, IcebergContent content, @Nullable Content before) {
    String file = content.getMetadataLocation();
    if (!warehouses.holds(file)
        || (before instanceof IcebergContent earlier
            && Location.areInOneFolder(earlier.getMetadataLocation(), file))
        || caller.may(new Action(Permission.REGISTER_TABLE, ""))) {
      return;
    }
    Location location = warehouses.require(file);
    List<Location> wanted;
    Origin origin = Origin.WRITTEN;
    try {
      wanted = store.directoriesNamedBy(MetadataFormat.of(content), content);

    } catch (UnreadableFileException e) {
      wanted = List.of(warehouses.require(location.tableDirectory().text()));
      origin = Origin.CHOSEN;
    }
    if (before == null) {
      directories.requireFree(key, wanted, origin);
    } else {
      directories.claim(
          new Claimant(MetadataStore.idOf(before), key), wanted, owned(key, before), origin);
    }
  }

  private List<Location> owned(ContentKey key, Content before) {
    try {
      if (before instanceof IcebergContent table) {
        return store.load(MetadataFormat.of(table), key, table).directories();
      }
    } catch (UnreadableFileException | ForbiddenException e) {
      // A put is how a table with a damaged file is mended.
    }
    return directories.ownedBy(MetadataStore.idOf(before));
  }
}
