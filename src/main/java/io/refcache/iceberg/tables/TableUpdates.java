package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNull;

import io.refcache.iceberg.directories.Directories;
import io.refcache.iceberg.format.BadInput;
import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.ManifestIO;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.iceberg.warehouse.Warehouses;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** What a client's commit to an existing table goes through, beyond Iceberg's own rules. */
public final class TableUpdates {
  private final TableIds ids;
  private final Warehouses warehouses;
  private final int fileLimit;

  public TableUpdates(TableIds ids, Warehouses warehouses, int fileLimit) {
    this.ids = ids;
    this.warehouses = warehouses;
    this.fileLimit = fileLimit;
  }

  /** The state as clients count from it. A view has no such counters. */
  @SuppressWarnings("unchecked") // M is the metadata of a table there.
  <M> Stored<M> served(Stored<M> stored) {
    if (!(stored.metadata() instanceof TableMetadata table)) {
      return stored;
    }
    UUID id = requireNonNull(stored.id());
    ids.note(id, table);
    return stored.with((M) TableIds.served(table, ids.highest(TableIds.nameOf(id))));
  }

  void inherit(UUID id, List<UUID> from) {
    from.forEach(other -> ids.inherit(id, other));
  }

  /** Returns the same metadata if the request changes nothing, or has landed before. */
  static <M> M apply(Stored<M> served, UpdateTableRequest request) {
    MetadataFormat<M> format = served.format();
    M base = served.metadata();
    return format.hasApplied(base, request)
        ? base
        : BadInput.namingProperty(
            format.properties(base),
            () -> BadInput.refusing(() -> format.apply(base, judged(request, served))));
  }

  private static UpdateTableRequest judged(UpdateTableRequest request, Stored<?> served) {
    return served.metadata() instanceof TableMetadata table
        ? TableIds.judged(request, table)
        : withoutMoves(request, served.directories());
  }

  /**
   * Trino gives a view a new location with each replacement. Only metadata lies there, so a view
   * that can get no further directory stays in the one that it has.
   */
  private static UpdateTableRequest withoutMoves(UpdateTableRequest request, List<Location> owned) {
    return UpdateTableRequest.create(
        request.identifier(),
        request.requirements(),
        request.updates().stream()
            .filter(
                update ->
                    owned.size() < Directories.MAX_PER_TABLE
                        || !(update instanceof MetadataUpdate.SetLocation move)
                        || Location.parse(move.location()).stream()
                            .allMatch(location -> location.isInAny(owned)))
            .toList());
  }

  /** Returns what is to be stored. Call once the request is known to change something. */
  @SuppressWarnings("unchecked") // M is the metadata of a table there.
  <M> M admit(Stored<M> before, M after) {
    return after instanceof TableMetadata table
        ? (M) admitTable((Stored<TableMetadata>) before, table)
        : after;
  }

  private TableMetadata admitTable(Stored<TableMetadata> before, TableMetadata after) {
    UUID table = requireNonNull(before.id());
    var io =
        new ManifestIO(
            warehouses, fileLimit, file -> ManifestIO.requireIn(before.directories(), file));
    try {
      StaleJobs.check(before.metadata(), after, ids.highest(TableIds.nameOf(table)), io);
    } catch (UnreadableFileException | UncheckedIOException e) {
      throw new BadRequestException("The new snapshot's manifests cannot be read.");
    }
    return ids.reserve(table, before.metadata(), after);
  }
}
