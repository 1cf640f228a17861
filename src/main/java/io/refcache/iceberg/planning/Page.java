package io.refcache.iceberg.planning;

import com.google.common.base.Stopwatch;
import io.refcache.iceberg.manifests.FileEntry;
import io.refcache.iceberg.manifests.Manifests;
import io.refcache.iceberg.manifests.PackedManifest;
import io.refcache.support.MemoryAccount;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Finds the tasks of one answer, and divides the rest of its part of the plan into slices. */
final class Page {
  /** Clients hold an answer whole, and fetch several side by side. */
  private static final int BYTES = 1 << 20;

  /** For reading, and again for computing. Then other plans get a turn, and no proxy gives up. */
  private static final Duration LONGEST = Duration.ofSeconds(2);

  private static final int MOST_SLICES = 64;

  final List<Task> tasks = new ArrayList<>();
  final List<String> tokens = new ArrayList<>();
  private final Scan scan;
  private final Manifests manifests;
  private final int filterBytes;
  private final Stopwatch selecting = Stopwatch.createUnstarted();
  private final int first;
  private final int end;
  private long bytes;

  // The first file that has not been looked at.
  private int manifest;
  private int row;

  Page(Scan scan, Manifests manifests) {
    this.scan = scan;
    this.manifests = manifests;
    this.filterBytes = scan.filter.json().toString().length();
    ScanRequest.Slice slice = scan.request.slice();
    if (slice != null
        && (!slice.check().equals(scan.check())
            || slice.manifest() >= slice.end()
            || slice.end() > scan.data.size())) {
      throw ScanRequest.outlived();
    }
    first = manifest = slice == null ? 0 : slice.manifest();
    row = slice == null ? 0 : slice.row();
    end = slice == null ? scan.data.size() : slice.end();
  }

  Page fill() {
    List<Manifests.Wanted> deletes = scan.wanted(scan.deletes, Set.of());
    Set<Integer> equalityIds = new HashSet<>();
    var clock = Stopwatch.createStarted();
    manifests.forEach(deletes, packed -> equalityIds.addAll(packed.equalityIds()));
    // Each page pays for the delete manifests again, so it should do as much work of its own.
    Duration due = clock.elapsed().multipliedBy(2).plus(LONGEST);
    Set<Integer> statistics = new HashSet<>(equalityIds);
    statistics.addAll(scan.columns.named());
    statistics.addAll(scan.sentStatistics);
    manifests.forEachWhile(
        scan.wanted(scan.data, statistics).subList(first, end),
        () -> manifest == first || clock.elapsed().compareTo(due) < 0,
        packed -> {
          selecting.start();
          boolean hasRoom = take(packed);
          selecting.stop();
          return hasRoom;
        });
    if (!tasks.isEmpty() && !deletes.isEmpty()) {
      var matcher = new DeleteMatcher(tasks, scan.columns.schema(equalityIds));
      manifests.forEach(
          deletes, packed -> matcher.add(packed, scan.selector(packed.manifest()).spec));
      List<Task> cut = tasks.subList(matcher.finish(), tasks.size());
      if (!cut.isEmpty()) {
        manifest = cut.get(0).manifest();
        row = cut.get(0).row();
        cut.clear();
      }
    }
    if (manifest < end) {
      slice();
    }
    return this;
  }

  /** Returns whether the page has room and time for more. */
  private boolean take(PackedManifest packed) {
    MemoryAccount.current().requireWanted();
    FileSelector selector = scan.selector(packed.manifest());
    BitSet candidates = selector.candidates(packed);
    for (row = candidates.nextSetBit(row); row >= 0; row = candidates.nextSetBit(row + 1)) {
      FileEntry<?> file = packed.file(row);
      boolean isInRange =
          scan.request.start() == null
              || (file.isAdded()
                  && Objects.equals(packed.manifest().snapshotId(), file.snapshotId()));
      if (isInRange && selector.mayMatch(file)) {
        MemoryAccount.current().charge(file.heapBytes() + 64);
        boolean isWhole = scan.matchesWhole(file);
        tasks.add(new Task(file, manifest, row, isWhole, new ArrayList<>(0)));
        bytes +=
            220L
                + file.location().length()
                + 160L * scan.sentStatistics.size()
                + (isWhole ? 0 : filterBytes);
      }
      if ((bytes >= BYTES || isLate()) && candidates.nextSetBit(row + 1) >= 0) {
        row++;
        return false;
      }
    }
    manifest++;
    row = 0;
    return bytes < BYTES && !isLate();
  }

  private boolean isLate() {
    return selecting.elapsed().compareTo(LONGEST) > 0;
  }

  /**
   * Each slice is likely to fit a page, since it has no more of the manifests than this one took.
   */
  private void slice() {
    long taken = Math.max(1, length(first, manifest));
    int most =
        Math.max(
            1,
            Math.min(
                MOST_SLICES,
                BYTES / (filterBytes + scan.request.statsFields().toString().length())));
    long each = Math.max(taken, length(manifest, end) / most);
    String check = scan.check();
    while (manifest < end) {
      int to = manifest + 1;
      for (long length = length(manifest, to);
          to < end && (length + length(to, to + 1) <= each || tokens.size() == most - 1);
          to++) {
        length += length(to, to + 1);
      }
      tokens.add(
          scan.request.token(
              scan.source.snapshotId(),
              scan.filter.json(),
              new ScanRequest.Slice(manifest, row, to, check)));
      MemoryAccount.current().charge(tokens.get(0).length());
      manifest = to;
      row = 0;
    }
  }

  private long length(int from, int to) {
    return scan.data.subList(from, to).stream().mapToLong(each -> each.file().length()).sum();
  }
}
