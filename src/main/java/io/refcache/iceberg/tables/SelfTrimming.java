package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNullElse;
import static org.apache.iceberg.TableProperties.MAX_SNAPSHOT_AGE_MS;
import static org.apache.iceberg.TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT;
import static org.apache.iceberg.TableProperties.MIN_SNAPSHOTS_TO_KEEP;

import com.google.common.base.Suppliers;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.warehouse.MetadataFiles;
import io.refcache.settings.CatalogSettings;
import io.refcache.support.MemoryAccount;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;

/** Lets a commit that adds a snapshot expire old ones. It deletes no file, and no table's ref. */
public final class SelfTrimming {
  private static final int BATCH = 20;

  /** Finding what jobs still need unpacks every snapshot, which a longer history does per batch. */
  private static final int SHORT_HISTORY = 2000;

  /** A commit holds two files, and what it has parsed of them. */
  private static final double FILES_IN_MEMORY = 3.4;

  /** {@code note} is for the commit's message, and empty if nothing has expired. */
  record Trimmed<M>(M metadata, String note) {}

  private final CatalogSettings settings;

  public SelfTrimming(CatalogSettings settings) {
    this.settings = settings;
  }

  /** The table's own age, else the server's, else {@code otherwise}. */
  public static long ageMillis(TableMetadata table, CatalogSettings settings, Duration otherwise) {
    return table.propertyAsLong(
        MAX_SNAPSHOT_AGE_MS, requireNonNullElse(settings.maxSnapshotAge(), otherwise).toMillis());
  }

  @SuppressWarnings("unchecked") // M is the metadata of a table there.
  <M> Trimmed<M> apply(M before, M after) {
    try {
      if (after instanceof TableMetadata table
          && table.snapshots().size() > ((TableMetadata) before).snapshots().size()) {
        return (Trimmed<M>) trim((TableMetadata) before, table);
      }
    } catch (IllegalArgumentException | ValidationException | NoSuchElementException e) {
      // An odd property or log must not keep a table from taking rows. The command reports it.
    }
    return new Trimmed<>(after, "");
  }

  private Trimmed<TableMetadata> trim(TableMetadata before, TableMetadata table) {
    long age = ageMillis(table, settings, Duration.ofMillis(MAX_SNAPSHOT_AGE_MS_DEFAULT));
    var retention = SnapshotRetention.of(table, age, 1);
    long old =
        table.snapshots().stream()
            .filter(each -> retention.now() - each.timestampMillis() > age)
            .count();
    if (old == 0) {
      return new Trimmed<>(table, "");
    }
    Supplier<List<Snapshot>> expired =
        Suppliers.memoize(
            () ->
                retention.unused(retention.expired(Set.of())).stream()
                    .filter(each -> before.snapshot(each.snapshotId()) != null)
                    .toList());
    int count = table.snapshots().size();
    boolean isAsked =
        settings.maxSnapshotAge() != null
            || table.properties().containsKey(MAX_SNAPSHOT_AGE_MS)
            || table.properties().containsKey(MIN_SNAPSHOTS_TO_KEEP);
    if (isAsked
        && old >= BATCH
        && (count <= SHORT_HISTORY || count / BATCH != before.snapshots().size() / BATCH)
        && expired.get().size() >= BATCH) {
      return without(table, expired.get(), "");
    }
    long limit =
        Math.min(
            settings.maxMetadataBytes(), (long) (MemoryAccount.current().most() / FILES_IN_MEMORY));
    long size = fileBytes(table);
    if (size <= limit) {
      return new Trimmed<>(table, "");
    }
    // A quarter, so that the next commits need not.
    long enough = count - count * limit * 3 / 4 / size;
    List<Snapshot> gone = expired.get().stream().limit(enough).toList();
    Trimmed<TableMetadata> least = without(table, gone, ", to keep the metadata within its limit");
    return fileBytes(least.metadata()) <= limit
        ? least
        : without(table, expired.get(), ", to keep the metadata within its limit");
  }

  private static long fileBytes(TableMetadata table) {
    return TableFormat.INSTANCE.toJson(table, null).size() + (long) MetadataFiles.WRITER_BYTES;
  }

  private static Trimmed<TableMetadata> without(
      TableMetadata table, List<Snapshot> gone, String reason) {
    if (gone.isEmpty()) {
      return new Trimmed<>(table, "");
    }
    return new Trimmed<>(
        // With a location, even none, the builder leaves the time as it is.
        TableMetadata.buildFrom(table).withMetadataLocation(null).removeSnapshots(gone).build(),
        "; expire %d snapshot%s up to %s%s"
            .formatted(
                gone.size(),
                gone.size() == 1 ? "" : "s",
                Instant.ofEpochMilli(gone.get(gone.size() - 1).timestampMillis())
                    .truncatedTo(ChronoUnit.SECONDS),
                reason));
  }
}
