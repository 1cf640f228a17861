package io.refcache.iceberg.manifests;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import io.refcache.iceberg.warehouse.ManifestIO;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.model.OverloadedException;
import io.refcache.support.MemoryAccount;
import io.refcache.support.Parallel;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Reads one table's manifests through the cache, side by side and in bounded memory. */
public record Manifests(UUID table, ManifestCache cache, ManifestIO io) {
  /** Unpacking is all computing. It leaves a core to the requests that are hits. */
  private static final Semaphore CORES =
      new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() - 1), true);

  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
  private static final long MOST_BYTES_AT_ONCE = 16 << 20;

  /** {@code keep} is false for one that is to be read without taking room in the cache. */
  public record Wanted(Listed manifest, Layout layout, boolean keep) {}

  /**
   * The manifests of a snapshot that have live files.
   *
   * @param name stands for {@code snapshot}
   * @param snapshot as JSON, since the library's object keeps what it has read
   * @param ownOnly just those that were written for it
   */
  public List<Listed> listed(String name, String snapshot, boolean ownOnly) {
    return cache.list(
        table + " " + ownOnly + " " + name,
        () -> {
          List<Listed> listed;
          try (var reading = MemoryAccount.current().scope()) {
            Snapshot parsed = SnapshotParser.fromJson(snapshot);
            listed =
                manifestsOf(parsed).stream()
                    .filter(each -> each.hasAddedFiles() || each.hasExistingFiles())
                    .filter(
                        each -> !ownOnly || Objects.equals(each.snapshotId(), parsed.snapshotId()))
                    .map(each -> Listed.of(table, each))
                    .toList();
          }
          MemoryAccount.current().charge(ManifestCache.heapBytes(listed));
          return listed;
        });
  }

  /**
   * Data files have the statistics of {@code columns}. What {@code action} keeps, it must charge.
   */
  public void forEach(
      Collection<ManifestFile> manifests,
      TableMetadata state,
      Set<Integer> columns,
      BiConsumer<ManifestFile, List<FileEntry<?>>> action) {
    Map<Integer, Layout> layouts = new HashMap<>();
    forEach(
        manifests.stream()
            .map(
                each ->
                    new Wanted(
                        Listed.of(table, each),
                        layouts.computeIfAbsent(
                            each.partitionSpecId(),
                            id ->
                                new Layout(
                                    state.spec(id).partitionType(), state.schema(), columns)),
                        true))
            .toList(),
        packed ->
            action.accept(
                packed.manifest(),
                Lists.transform(
                    ContiguousSet.closedOpen(0, packed.size()).asList(), packed::file)));
  }

  /** In their order. What {@code action} keeps, it must charge. */
  public void forEach(List<Wanted> manifests, Consumer<PackedManifest> action) {
    forEachWhile(
        manifests,
        () -> true,
        packed -> {
          action.accept(packed);
          return true;
        });
  }

  /**
   * Ends when {@code action} returns false, or before a read from storage if {@code mayRead} does.
   */
  public void forEachWhile(
      List<Wanted> manifests, BooleanSupplier mayRead, Predicate<PackedManifest> action) {
    MemoryAccount memory = MemoryAccount.current();
    for (int at = 0; at < manifests.size(); ) {
      PackedManifest hit = peek(manifests.get(at));
      if (hit == null && !mayRead.getAsBoolean()) {
        return;
      }
      List<PackedManifest> some =
          hit != null ? List.of(hit) : Parallel.map(batch(manifests, at), this::load);
      try {
        for (PackedManifest packed : some) {
          if (!action.test(packed)) {
            return;
          }
        }
      } finally {
        memory.release(hit != null ? 0 : some.stream().mapToLong(PackedManifest::heapBytes).sum());
      }
      at += some.size();
    }
  }

  private List<ManifestFile> manifestsOf(Snapshot snapshot) {
    List<ManifestFile> manifests;
    try {
      manifests = snapshot.allManifests(io);
    } catch (IllegalArgumentException
        | ClassCastException
        | NullPointerException
        | UnsupportedOperationException e) {
      throw new UnreadableFileException(snapshot.manifestListLocation(), "is no manifest list");
    }
    String files =
        snapshot.summary() == null
            ? ""
            : snapshot.summary().getOrDefault(SnapshotSummary.TOTAL_DATA_FILES_PROP, "");
    if (manifests.isEmpty() && requireNonNullElse(Longs.tryParse(files), 0L) > 0) {
      throw cutOff(snapshot.manifestListLocation());
    }
    return manifests;
  }

  /** Avro cannot tell a file that ends after a block from a whole one. */
  private static RuntimeException cutOff(String file) {
    return new UnreadableFileException(file, "is cut off");
  }

  private @Nullable PackedManifest peek(Wanted wanted) {
    return cache.peek(wanted.manifest(), wanted.layout());
  }

  /** It ends with one that is not cached, so a commit's one new manifest needs no other thread. */
  private List<Wanted> batch(List<Wanted> manifests, int from) {
    long room =
        Math.min(MOST_BYTES_AT_ONCE, MemoryAccount.current().most() / 32)
            - manifests.get(from).manifest().file().length();
    int to = from + 1;
    while (to < Math.min(manifests.size(), from + Parallel.MOST_PER_CALL)) {
      room -= manifests.get(to).manifest().file().length();
      if (room < 0) {
        break;
      }
      to++;
    }
    while (to > from + 1 && peek(manifests.get(to - 1)) != null) {
      to--;
    }
    return manifests.subList(from, to);
  }

  private PackedManifest load(Wanted wanted) {
    PackedManifest packed = peek(wanted);
    if (packed == null) {
      packed =
          wanted.keep()
              ? cache.get(wanted.manifest(), wanted.layout(), () -> read(wanted))
              : read(wanted);
    }
    MemoryAccount.current().charge(packed.heapBytes());
    return packed;
  }

  private PackedManifest read(Wanted wanted) {
    ManifestFile manifest = wanted.manifest().file();
    try (var reading = MemoryAccount.current().scope()) {
      byte[] content = io.read(manifest.path());
      if (!Uninterruptibles.tryAcquireUninterruptibly(CORES, LONGEST_WAIT)) {
        throw new OverloadedException("Too many manifests are being read on this node");
      }
      try {
        var packer = new ManifestPacker(manifest, wanted.layout());
        io.forEachRecord(manifest.path(), content, Field.IDS, packer::wants, packer::add);
        PackedManifest packed = packer.build();
        // Some writers get one of the two wrong.
        if (content.length < manifest.length()
            && packed.size() < requireNonNullElse(wanted.manifest().liveFiles(), Long.MAX_VALUE)) {
          throw cutOff(manifest.path());
        }
        return packed;
      } finally {
        CORES.release();
      }
    }
  }
}
