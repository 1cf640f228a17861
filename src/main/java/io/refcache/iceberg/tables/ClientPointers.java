package io.refcache.iceberg.tables;

import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.MetadataFiles;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.model.RepositoryException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;

/**
 * Has {@link DeletedFiles} check the contents that clients of Nessie's API make themselves. A usual
 * one, which points to its table's next metadata file, costs no query and no read, unless gc has
 * deleted files of snapshots there.
 */
public final class ClientPointers {
  /**
   * @param before null unless the same table was there, with its metadata in the same folder
   * @param watched gc may have deleted it, or what it adds
   */
  private record Unusual(
      IcebergContent content, @Nullable IcebergContent before, String directory, boolean watched) {}

  private final Warehouses warehouses;
  private final MetadataStore store;
  private final DeletedFiles deleted;

  public ClientPointers(Warehouses warehouses, MetadataStore store, DeletedFiles deleted) {
    this.warehouses = warehouses;
    this.store = store;
    this.deleted = deleted;
  }

  /** {@code present} gives what the branch has under some keys. */
  public void check(
      Map<ContentKey, IcebergContent> puts,
      Function<Collection<ContentKey>, Map<ContentKey, Content>> present) {
    Map<ContentKey, IcebergContent> ours = new HashMap<>(puts);
    ours.values().removeIf(content -> !warehouses.holds(content.getMetadataLocation()));
    if (ours.isEmpty()) {
      return;
    }
    Map<ContentKey, Content> before = present.apply(ours.keySet());
    List<Unusual> unusual = new ArrayList<>();
    ours.forEach((key, content) -> classify(content, before.get(key), unusual));
    if (unusual.isEmpty()) {
      return;
    }
    deleted
        .record()
        .announce(unusual.stream().map(each -> each.content().getMetadataLocation()).toList());
    Set<String> touched =
        deleted.record().touched(unusual.stream().map(Unusual::directory).distinct().toList());
    for (Unusual each : unusual) {
      if (each.watched() || touched.contains(each.directory())) {
        check(each);
      }
    }
  }

  private void classify(IcebergContent content, @Nullable Content present, List<Unusual> unusual) {
    String file = content.getMetadataLocation();
    String directory = Location.parse(file).orElseThrow().tableDirectory().asDirectory();
    if (!(present instanceof IcebergContent before)
        || !String.valueOf(before.getId()).equals(content.getId())
        || !Location.areInOneFolder(before.getMetadataLocation(), file)) {
      unusual.add(new Unusual(content, null, directory, false));
    } else if (!before.getMetadataLocation().equals(file)) {
      DeletedFiles.Watch watch = deleted.watchOf(MetadataStore.idOf(before));
      long number = MetadataFiles.numberOf(file);
      boolean watched = watch.losesOthers() || number <= watch.newestMetadata();
      if (watched || number < MetadataFiles.numberOf(before.getMetadataLocation())) {
        unusual.add(new Unusual(content, before, directory, watched));
      }
    }
  }

  private void check(Unusual put) {
    String file = put.content().getMetadataLocation();
    try {
      MetadataFormat<?> format = MetadataFormat.of(put.content());
      deleted.checkAnnounced(file, tableOf(put.before()), store.read(format, file, put.content()));
    } catch (UnreadableFileException | ForbiddenException e) {
      throw RepositoryException.badRequest(
          e.getMessage() + " 'refcache gc' has been at its directory. Nothing was changed.");
    }
  }

  /** A put is how a table with a damaged file is mended, so that must not fail it. */
  private @Nullable TableMetadata tableOf(@Nullable IcebergContent content) {
    try {
      return content instanceof IcebergTable table
          ? store.read(TableFormat.INSTANCE, table.getMetadataLocation(), table)
          : null;
    } catch (UnreadableFileException e) {
      return null;
    }
  }
}
