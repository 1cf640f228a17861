package io.refcache.tools.gc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.refcache.access.Caller;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.BadInput;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.BranchWrite;
import io.refcache.iceberg.tables.ScratchTable;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.model.OverloadedException;
import io.refcache.model.Ref;
import io.refcache.model.RefType;
import io.refcache.model.RepositoryException;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.EntriesResponse;
import org.projectnessie.model.IcebergTable;

/**
 * Removes old snapshots from tables' metadata, with one ordinary commit for each table. It deletes
 * no file.
 */
public final class SnapshotExpiry {
  private static final String COMMITTER = "refcache expire-snapshots";

  /**
   * A table's own properties count where they keep more.
   *
   * @param olderThan null for the table's age, or else Iceberg's default; with a count, for any
   *     age, but for {@link SnapshotsInUse}
   * @param below only this table, or those in this namespace; null for all
   */
  public record Options(
      @Nullable Duration olderThan,
      @Nullable Integer retainLast,
      @Nullable ContentKey below,
      boolean dryRun) {}

  /** {@code problem} is null unless the table had to be left as it is. */
  public record TableReport(
      String branch, String table, int expired, int kept, @Nullable String problem) {}

  /** {@code tables} leaves out those with nothing to expire. */
  public record Report(boolean dryRun, long tablesSeen, List<TableReport> tables) {}

  private final IcebergCatalog catalog;
  private final Options options;

  private SnapshotExpiry(IcebergCatalog catalog, Options options) {
    this.catalog = catalog;
    this.options = options;
  }

  public static Report run(
      IcebergCatalog catalog, List<String> branches, Options options, Progress progress) {
    var expiry = new SnapshotExpiry(catalog, options);
    List<TableReport> reports = new ArrayList<>();
    long seen = 0;
    for (String branch : branches) {
      Ref ref = catalog.stores().refs().find(branch).orElse(null);
      if (ref == null && branches.size() > 1) {
        // Deleted since the branches were listed.
        continue;
      } else if (ref == null) {
        throw RepositoryException.refNotFound(branch);
      }
      if (ref.type() != RefType.BRANCH) {
        throw new MaintenanceException("'" + branch + "' is a tag, and so read-only.");
      }
      var tables =
          catalog
              .repository()
              .entries(
                  ref.tip(),
                  new KeyRange(null, null, options.below(), List.of()),
                  entry -> entry.getType().equals(Content.Type.ICEBERG_TABLE),
                  true);
      while (tables.hasNext()) {
        EntriesResponse.Entry entry = tables.next();
        var table = (IcebergTable) requireNonNull(entry.getContent());
        if (catalog.warehouses().holds(table.getMetadataLocation())) {
          expiry.expire(branch, entry.getName(), table).ifPresent(reports::add);
          progress.report(++seen, "tables looked at");
        }
      }
    }
    if (seen == 0 && options.below() != null) {
      throw new MaintenanceException(
          "No table in a warehouse has the name or namespace '" + options.below() + "'.");
    }
    return new Report(options.dryRun(), seen, reports);
  }

  private Optional<TableReport> expire(String branch, ContentKey key, IcebergTable table) {
    var report = new AtomicReference<TableReport>();
    UnaryOperator<TableMetadata> trim =
        before -> {
          TableMetadata after = trim(before);
          report.set(
              after.equals(before)
                  ? null
                  : new TableReport(
                      branch,
                      key.toString(),
                      before.snapshots().size() - after.snapshots().size(),
                      after.snapshots().size(),
                      null));
          return after;
        };
    try {
      if (options.dryRun()) {
        requireNonNull(
            trim.apply(
                catalog.metadata().read(TableFormat.INSTANCE, table.getMetadataLocation(), table)));
      } else {
        var context = new WriteContext(COMMITTER, null, changes -> {});
        long began = System.nanoTime();
        var write =
            new BranchWrite(
                catalog.repository(),
                branch,
                Caller.ANYONE,
                () -> context.after(Duration.ofNanos(System.nanoTime() - began)),
                meta -> meta);
        catalog.tables().rewrite(write, key, "Expire snapshots", trim);
      }
      return Optional.ofNullable(report.get());
    } catch (UnreadableFileException
        | ForbiddenException
        | BadRequestException
        | OverloadedException e) {
      return Optional.of(new TableReport(branch, key.toString(), 0, 0, e.getMessage()));
    }
  }

  /**
   * The library decides, on a copy that allows it to. It knows the retention of a table's own
   * branches and tags.
   */
  private TableMetadata trim(TableMetadata table) {
    return BadInput.refusing(
        () -> {
          var scratch =
              new ScratchTable(
                  TableMetadata.buildFrom(table)
                      .setProperties(Map.of(TableProperties.GC_ENABLED, "true"))
                      .build(),
                  new InMemoryFileIO());
          ExpireSnapshots expiry =
              scratch.table().expireSnapshots().cleanupLevel(ExpireSnapshots.CleanupLevel.NONE);
          if (options.olderThan() != null || options.retainLast() != null) {
            long age =
                Math.max(
                    requireNonNullElse(options.olderThan(), Duration.ZERO).toMillis(),
                    table.propertyAsLong(TableProperties.MAX_SNAPSHOT_AGE_MS, 0));
            expiry.expireOlderThan(System.currentTimeMillis() - age);
          }
          expiry
              .retainLast(
                  Math.max(
                      requireNonNullElse(options.retainLast(), 1),
                      table.propertyAsInt(TableProperties.MIN_SNAPSHOTS_TO_KEEP, 1)))
              .commit();
          Set<Long> inUse =
              options.olderThan() != null
                  ? Set.of()
                  : SnapshotsInUse.since(
                      System.currentTimeMillis()
                          - table.propertyAsLong(
                              TableProperties.MAX_SNAPSHOT_AGE_MS,
                              TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT),
                      table);
          var trimmed = TableMetadata.buildFrom(table);
          Sets.difference(table.refs().keySet(), scratch.current().refs().keySet())
              .forEach(trimmed::removeRef);
          return trimmed
              .removeSnapshots(
                  table.snapshots().stream()
                      .map(Snapshot::snapshotId)
                      .filter(id -> scratch.current().snapshot(id) == null && !inUse.contains(id))
                      .collect(toSet()))
              .build();
        });
  }
}
