package io.refcache.tables.merge;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import io.refcache.support.MemoryAccount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * How a side's live files differ from the base's. Snapshot ancestry would not tell: after one
 * merge, the base is a state that the target never had. Manifests that both have are not read.
 *
 * @param added data files and delete files, by {@link #idOf}
 * @param renumbered the files that both have, under different row ids
 */
record FileChanges(
    TableMetadata base,
    TableMetadata side,
    Map<String, ContentFile<?>> added,
    Map<String, ContentFile<?>> removed,
    Set<String> renumbered) {
  private static final int BYTES_PER_MANIFEST = 1024;
  private static final int BYTES_PER_FILE = 768;
  private static final int BYTES_PER_COLUMN = 480;

  /**
   * {@code withStatistics} keeps those of added data files, which only files that are to be copied
   * need.
   */
  static FileChanges between(
      TableMetadata base, TableMetadata side, FileIO io, boolean withStatistics) {
    var changes =
        new FileChanges(base, side, new LinkedHashMap<>(), new LinkedHashMap<>(), new HashSet<>());
    Set<ManifestFile> before = manifests(base, io);
    Set<ManifestFile> after = manifests(side, io);
    for (ManifestFile manifest : Sets.difference(before, after)) {
      forEachFile(manifest, base, io, file -> changes.removed.put(idOf(file), kept(file, false)));
    }
    for (ManifestFile manifest : Sets.difference(after, before)) {
      forEachFile(
          manifest,
          side,
          io,
          file -> {
            ContentFile<?> earlier = changes.removed.remove(idOf(file));
            if (earlier == null) {
              changes.added.put(idOf(file), kept(file, withStatistics));
            } else if (!Objects.equals(earlier.firstRowId(), file.firstRowId())) {
              changes.renumbered.add(idOf(file));
            }
          });
    }
    return changes;
  }

  boolean isEmpty() {
    return added.isEmpty() && removed.isEmpty();
  }

  boolean onlyAppends() {
    return removed.isEmpty()
        && added.values().stream().allMatch(file -> file.content() == FileContent.DATA);
  }

  List<ContentFile<?>> added(FileContent content) {
    return added.values().stream().filter(file -> file.content() == content).toList();
  }

  boolean removesDeletes() {
    return removed.values().stream().anyMatch(file -> file.content() != FileContent.DATA);
  }

  /**
   * Whether a delete file of the side may hit a data file that it added, only because that is
   * older.
   */
  boolean addsRowsUnderDeletes(FileIO io) {
    long oldest =
        added(FileContent.DATA).stream()
            .mapToLong(ContentFile::dataSequenceNumber)
            .min()
            .orElse(Long.MAX_VALUE);
    long firstWritten =
        added(FileContent.DATA).stream()
            .mapToLong(file -> requireNonNullElse(file.fileSequenceNumber(), 0L))
            .min()
            .orElse(Long.MAX_VALUE);
    Predicate<DeleteFile> hits =
        file ->
            file.content() == FileContent.EQUALITY_DELETES
                ? file.dataSequenceNumber() > oldest
                : file.dataSequenceNumber() >= firstWritten && hitsAddedFile(file);
    var found = new AtomicBoolean();
    for (ManifestFile manifest : manifests(side, io)) {
      if (manifest.content() == ManifestContent.DELETES && manifest.sequenceNumber() >= oldest) {
        forEachFile(
            manifest, side, io, file -> found.compareAndSet(false, hits.test((DeleteFile) file)));
      }
    }
    return found.get();
  }

  /** A position delete that the base has too, where it may have outlived its data file. */
  private boolean hitsAddedFile(DeleteFile deletes) {
    String dataFile = ContentFileUtil.referencedDataFileLocation(deletes);
    return !added.containsKey(idOf(deletes)) && (dataFile == null || added.containsKey(dataFile));
  }

  /** One Puffin file holds many deletion vectors. */
  private static String idOf(ContentFile<?> file) {
    return file instanceof DeleteFile deletes && deletes.contentOffset() != null
        ? file.location() + "#" + deletes.contentOffset()
        : file.location();
  }

  /** The bounds of a delete file may tell which data file it is for. */
  private static ContentFile<?> kept(ContentFile<?> file, boolean withStatistics) {
    boolean whole = withStatistics || file.content() != FileContent.DATA;
    int columns = whole && file.valueCounts() != null ? file.valueCounts().size() : 0;
    MemoryAccount.current()
        .charge(BYTES_PER_FILE + 2L * file.location().length() + (long) BYTES_PER_COLUMN * columns);
    return whole ? file : (ContentFile<?>) file.copyWithoutStats();
  }

  private static Set<ManifestFile> manifests(TableMetadata table, FileIO io) {
    List<ManifestFile> manifests =
        table.currentSnapshot() == null ? List.of() : table.currentSnapshot().allManifests(io);
    MemoryAccount.current().charge((long) BYTES_PER_MANIFEST * manifests.size());
    return new LinkedHashSet<>(manifests);
  }

  private static void forEachFile(
      ManifestFile manifest, TableMetadata table, FileIO io, Consumer<ContentFile<?>> action) {
    try (CloseableIterable<? extends ContentFile<?>> files =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, io, table.specsById())
            : ManifestFiles.readDeleteManifest(manifest, io, table.specsById())) {
      files.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
