package io.refcache.iceberg.tables;

import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.iceberg.directories.Directories;
import io.refcache.iceberg.directories.Directories.Claimant;
import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.format.ViewFormat;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.store.OwnerStore.Sharing;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;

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
        || (before instanceof IcebergContent earlier && isInSameFolder(earlier, file))
        || caller.may(new Action(Permission.REGISTER_TABLE, ""))) {
      return;
    }
    Location location = warehouses.require(file);
    List<Location> wanted;
    boolean written;
    try {
      wanted = store.directoriesNamedBy(formatOf(content), content);
      written = true;
    } catch (UnreadableFileException e) {
      wanted = List.of(warehouses.require(location.tableDirectory().text()));
      written = false;
    }
    if (before == null) {
      directories.requireFree(key, wanted, written);
    } else {
      UUID id = MetadataStore.idOf(before);
      directories.claim(
          new Claimant(id, key, Sharing.NONE, null),
          wanted,
          owned(key, before),
          written ? Directories.Origin.WRITTEN : Directories.Origin.CHOSEN);
    }
  }

  private List<Location> owned(ContentKey key, Content before) {
    try {
      if (before instanceof IcebergContent table) {
        return store.load(formatOf(table), key, table).directories();
      }
    } catch (UnreadableFileException | ForbiddenException e) {
      // A put is how a table with a damaged file is mended.
    }
    return directories.ownedBy(MetadataStore.idOf(before));
  }

  private static boolean isInSameFolder(IcebergContent before, String file) {
    return Location.parse(before.getMetadataLocation())
        .map(Location::parent)
        .equals(Location.parse(file).map(Location::parent));
  }

  private static MetadataFormat<?> formatOf(IcebergContent content) {
    return content instanceof IcebergTable ? TableFormat.INSTANCE : ViewFormat.INSTANCE;
  }
}
