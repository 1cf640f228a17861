package io.refcache.tools.gc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.SECONDS;

import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.warehouse.MetadataFiles;
import io.refcache.iceberg.warehouse.SignsOfLife;
import io.refcache.iceberg.warehouse.SignsOfLife.Sign;
import io.refcache.iceberg.warehouse.StoredFile;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.store.postgres.Writers;
import io.refcache.store.postgres.Writers.Writer;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import io.refcache.tools.gc.TableDirectories.Directory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.LongStream;
import org.apache.iceberg.exceptions.ForbiddenException;

/** Weighs the evidence that another catalog, or a copy of this one, uses the same files. */
final class OtherCatalogs {
  /** How long a catalog counts as alive after it was last heard of. */
  private static final Duration MEMORY = Duration.ofDays(7);

  /** By then a node that still runs has left its next sign. */
  private static final Duration NEXT_SIGN = SignsOfLife.INTERVAL.multipliedBy(2);

  /** Between the clocks of the store and the database, or the two writers of a race. */
  private static final Duration SLACK = Duration.ofMinutes(1);

  private final IcebergCatalog catalog;
  private final Instant now;
  private final Writers rows;
  private final Optional<Instant> copiedAt;
  private final Map<Warehouse, List<Sign>> signs = new HashMap<>();
  private final Map<String, Writer> writers = new HashMap<>();
  private final Map<Warehouse, Optional<Sign>> newestForeign = new HashMap<>();
  private final Map<Directory, StoredFile> oldestKnown = new HashMap<>();
  private final DiskSet knownSlots;
  private final Optional<String> ofAllWarehouses;

  OtherCatalogs(IcebergCatalog catalog, Instant now, TempFiles files) {
    this.catalog = catalog;
    this.now = now;
    this.rows = new Writers(catalog.stores().database());
    this.copiedAt = rows.copiedAt();
    this.knownSlots = new DiskSet(files);
    readWriters();
    this.ofAllWarehouses = asACopy().or(this::afterARestart);
  }

  /** Says why all of the directory's warehouse may be in another catalog's use. */
  Optional<String> around(Directory directory) {
    return ofAllWarehouses.or(
        () ->
            catalog.warehouses().all().stream()
                .filter(warehouse -> warehouse.root().contains(directory.location()))
                .flatMap(
                    warehouse -> newestForeign.computeIfAbsent(warehouse, this::readSigns).stream())
                .findFirst()
                .map(
                    sign ->
                        "Another catalog, or a copy of this one, left the sign of life %s. It counts until %s."
                            .formatted(sign.file(), time(sign.time().plus(MEMORY)))));
  }

  /** Takes a metadata file that one of our commits names. */
  void noteKnown(Directory directory, StoredFile file) {
    knownSlots.add(slot(file, 0));
    oldestKnown.merge(
        directory,
        file,
        BinaryOperator.minBy(Comparator.comparingLong(StoredFile::modifiedMillis)));
  }

  /** Call after the listing, so that every process that wrote a listed file is among them. */
  void readWriters() {
    rows.all()
        .forEach(writer -> writers.merge(writer.id().toString(), writer, OtherCatalogs::either));
  }

  /** Whether a metadata file that none of our commits names may be another catalog's. */
  boolean isForeign(Directory directory, StoredFile file) {
    if (!directory.isCreated() && precedesOurs(directory, file)) {
      return false;
    }
    Instant written = Instant.ofEpochMilli(file.modifiedMillis());
    try {
      return catalog
          .files()
          .writerOf(file.location())
          .map(id -> !wasOurs(id.toString(), written))
          .orElseGet(() -> !lostARace(file, written));
    } catch (UnreadableFileException e) {
      return !e.isMissing();
    } catch (ForbiddenException oddName) {
      return true;
    }
  }

  /** Another catalog's stay: they show which of our processes went on with it. */
  void deleteOurOldSigns() {
    signs.forEach(
        (warehouse, all) -> {
          List<String> old = new ArrayList<>();
          all.stream()
              .filter(sign -> isOurs(sign) && !isRecent(sign.time(), MEMORY))
              .forEach(sign -> old.add(sign.file()));
          warehouse.delete(old);
        });
  }

  /** The original may run a release that leaves no signs, or may have been unable to. */
  private Optional<String> asACopy() {
    return copiedAt
        .filter(time -> isRecent(time, MEMORY))
        .map(
            time ->
                "This catalog was restored from a dump or an export. Its original counts as alive until %s."
                    .formatted(time(time.plus(MEMORY))));
  }

  /** A copy of the database's files looks like a restart, until the original's nodes sign again. */
  private Optional<String> afterARestart() {
    return writers.values().stream()
        .filter(writer -> writer.missing() && writer.oursUntil() == null)
        .map(Writer::signedAt)
        .filter(time -> isRecent(time, NEXT_SIGN))
        .max(Comparator.naturalOrder())
        .map(
            time ->
                "The database has restarted, or is a copy, and a node has not signed since. It may work with the original, which will show by %s."
                    .formatted(time(time.plus(NEXT_SIGN))));
  }

  private Optional<Sign> readSigns(Warehouse warehouse) {
    List<Sign> all = SignsOfLife.in(warehouse);
    signs.put(warehouse, all);
    // After the signs, since a node goes to the database first.
    readWriters();
    for (Sign sign : all) {
      writers.computeIfPresent(
          sign.writer(),
          (id, writer) ->
              writer.oursUntil() == null && sign.time().isAfter(writer.signedAt())
                  ? new Writer(writer.id(), writer.signedAt(), writer.signedAt(), false)
                  : writer);
    }
    return all.stream()
        .filter(sign -> !isOurs(sign) && isRecent(sign.time(), MEMORY))
        .max(Comparator.comparing(Sign::time));
  }

  /** What a sign has shown of a process is not in its row. */
  private static Writer either(Writer known, Writer read) {
    return known.oursUntil() != null ? known : read;
  }

  private boolean isOurs(Sign sign) {
    Writer writer = writers.get(sign.writer());
    return writer != null && writer.oursUntil() == null;
  }

  private boolean wasOurs(String id, Instant time) {
    Writer writer = writers.get(id);
    return writer != null
        && (writer.oursUntil() == null || time.plus(SLACK).isBefore(writer.oursUntil()));
  }

  /** A registered table brings its earlier metadata files along. */
  private boolean precedesOurs(Directory directory, StoredFile file) {
    StoredFile oldest = oldestKnown.get(directory);
    return oldest != null
        && file.modifiedMillis() <= oldest.modifiedMillis()
        && MetadataFiles.numberOf(file.location()) <= MetadataFiles.numberOf(oldest.location());
  }

  /**
   * Engines that use Nessie's API do not sign their files, nor did earlier versions. The loser of a
   * race has the number of the winner, the same kind of name, and nearly its time.
   */
  private boolean lostARace(StoredFile file, Instant written) {
    boolean byTheOriginal =
        MetadataFiles.hasDigest(file.location()) && copiedAt.filter(written::isAfter).isPresent();
    return !byTheOriginal
        && MetadataFiles.numberOf(file.location()) > 0
        && LongStream.rangeClosed(-1, 1).anyMatch(step -> knownSlots.contains(slot(file, step)));
  }

  private static byte[] slot(StoredFile file, long step) {
    String name = file.location();
    return String.join(
            " ",
            name.substring(0, name.lastIndexOf('/')),
            Long.toString(MetadataFiles.numberOf(name)),
            Boolean.toString(MetadataFiles.hasDigest(name)),
            Long.toString(file.modifiedMillis() / SLACK.toMillis() + step))
        .getBytes(UTF_8);
  }

  private boolean isRecent(Instant time, Duration span) {
    return time.plus(span).isAfter(now);
  }

  private static Instant time(Instant exact) {
    return exact.truncatedTo(SECONDS);
  }
}
