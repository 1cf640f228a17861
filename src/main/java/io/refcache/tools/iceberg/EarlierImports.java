package io.refcache.tools.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.refcache.catalog.Repository;
import io.refcache.cluster.node.Stores;
import io.refcache.model.Hash;
import io.refcache.tools.CommitEntry;
import io.refcache.tools.CommitScan;
import io.refcache.tools.ObjectLoader;
import io.refcache.tools.Progress;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.DiskSorter;
import io.refcache.tools.disk.TempFiles;
import io.refcache.tools.gc.SnapshotExpiry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.LogResponse;
import org.projectnessie.model.Operation;

/**
 * What imports have put on a branch, also by way of merges, and what only maintenance has changed.
 */
final class EarlierImports {
  static final String COMMITTER = "refcache import";
  static final String SOURCE = "refcache.imported-from";

  /** {@code content} is null where an import has moved it away. */
  record Imported(String source, @Nullable Content content) {}

  private final Repository repository;
  private final Map<ContentKey, Imported> imported = new HashMap<>();
  private final Map<ContentKey, Content> beforeExpiry;

  /** {@code now} is all that the tip holds. */
  EarlierImports(Stores stores, Hash tip, Map<ContentKey, Content> now, Progress progress) {
    repository = stores.repository();
    beforeExpiry = new HashMap<>(now);
    try (var files = new TempFiles()) {
      var sorter = new DiskSorter<>(files, CommitEntry.CODEC, CommitEntry.PARENTS_FIRST.reversed());
      var searched = new AtomicLong();
      new CommitScan(ObjectLoader.refusingDamage(stores))
          .reachedFrom(
              List.of(tip),
              files,
              (commit, entry) -> {
                progress.report(searched.incrementAndGet(), "commits searched for earlier imports");
                if (COMMITTER.equals(commit.meta().getCommitter())
                    || SnapshotExpiry.COMMITTER.equals(commit.meta().getCommitter())) {
                  sorter.add(entry);
                }
              });
      for (DiskQueue<CommitEntry> newestFirst = sorter.sorted(); !newestFirst.isEmpty(); ) {
        note(requireNonNull(newestFirst.poll()).id());
      }
    }
  }

  /** The latest for each name. */
  Map<ContentKey, Imported> byName() {
    return imported;
  }

  /** What the name held before the latest commits that only expired snapshots. */
  @Nullable Content beforeExpiry(ContentKey key) {
    return beforeExpiry.get(key);
  }

  private void note(Hash id) {
    LogResponse.LogEntry commit = repository.history(id, id, true).next();
    CommitMeta meta = commit.getCommitMeta();
    for (Operation each : requireNonNullElse(commit.getOperations(), List.<Operation>of())) {
      ContentKey key = each.getKey();
      Content put = each instanceof Operation.Put operation ? operation.getContent() : null;
      if (COMMITTER.equals(meta.getCommitter())) {
        imported.putIfAbsent(key, new Imported(meta.getProperties().getOrDefault(SOURCE, ""), put));
      } else if (put != null && put.equals(beforeExpiry.get(key))) {
        beforeExpiry.putAll(
            repository.contents(Hash.parse(meta.getParentCommitHashes().get(0)), List.of(key)));
      }
    }
  }
}
