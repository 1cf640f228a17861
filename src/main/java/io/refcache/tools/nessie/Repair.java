package io.refcache.tools.nessie;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterators;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.model.Commit;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.store.postgres.maintenance.RepairStatements;
import io.refcache.tools.CommitEntry;
import io.refcache.tools.CommitScan;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.ObjectLoader;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.LogResponse.LogEntry;
import org.projectnessie.model.Operation;

/**
 * Takes every stored commit again, in place of what an earlier import saw only in part. An imported
 * commit's id is not its digest, so it can keep it.
 *
 * <p>It must be every one. Beside a repaired parent, a commit that was left out would seem to have
 * deleted the keys that it never had, and a merge would carry that on. So there is no repair while
 * a commit that was made here is stored, and one that was cut short is taken up by the next run.
 */
final class Repair implements HistoryCopy.Target {
  private final Repository stored;
  private final ObjectRows rows;

  private final RepairStatements statements;
  private final DiskSet seen;
  private long replaced;

  /** {@code stored} must not cache, since commits change under it. */
  Repair(Repository stored, ObjectRows rows, RepairStatements statements, TempFiles files) {
    this.stored = stored;
    this.rows = rows;
    this.statements = statements;
    this.seen = new DiskSet(files);
  }

  /** All stored commits, whether or not a ref reaches them. Empty if one was made here. */
  static Optional<DiskQueue<CommitEntry>> findCommits(ObjectRows rows, TempFiles files) {
    var commits = new DiskQueue<>(files, CommitEntry.CODEC);
    var damaged = new AtomicBoolean();
    var scan = new CommitScan(new ObjectLoader(rows, damage -> damaged.set(true)));
    for (CommitScan.Stored commit :
        scan.stored(rows.timeAgo(Duration.ZERO), 0, (count, what) -> {})) {
      if (!commit.isImported()) {
        return Optional.empty();
      }
      commits.add(commit.entry());
    }
    return damaged.get() ? Optional.empty() : Optional.of(commits);
  }

  long replaced() {
    return replaced;
  }

  @Override
  public Set<Hash> lacking(Set<Hash> commits) {
    return commits.stream().filter(id -> !seen.contains(id.toBytes())).collect(toSet());
  }

  /** A repair only adds: this run's token may be the one that sees less. */
  @Override
  public void admit(LogEntry entry, long inheritedKeys) {
    Hash id = NessieSource.idOf(entry);

    LogEntry before = stored.history(id, id, true).next();
    Set<ContentKey> keys = keysOf(entry);
    if (!parentsOf(before).equals(parentsOf(entry))
        || !keys.containsAll(keysOf(before))
        || (parentsOf(before).isEmpty() && countOtherKeys(id, keys) > inheritedKeys)) {
      throw new MaintenanceException(
          ("The source shows less of commit %s than an earlier import stored, so no ref was moved."
                  + " Use a token that may read everything. If the source's history was cut since,"
                  + " import into a new refcache.database.schema.")
              .formatted(id));
    }
  }

  @Override
  public void store(List<EncodedObject> made) {
    Map<Boolean, List<EncodedObject>> commits =
        made.stream().collect(partitioningBy(each -> each.object() instanceof Commit));
    rows.stage(statements.epoch(), requireNonNull(commits.get(false)));
    replaced += statements.replace(requireNonNull(commits.get(true)));

    requireNonNull(commits.get(true)).forEach(commit -> seen.add(commit.object().id().toBytes()));
  }

  private long countOtherKeys(Hash commit, Set<ContentKey> known) {
    return Iterators.size(
        stored.entries(commit, KeyRange.ALL, each -> !known.contains(each.getName()), false));
  }

  private static List<Hash> parentsOf(LogEntry entry) {
    return NessieSource.parentsOf(entry).stream().filter(parent -> !parent.isEmpty()).toList();
  }

  private static Set<ContentKey> keysOf(LogEntry entry) {
    return NessieSource.operationsOf(entry).stream().map(Operation::getKey).collect(toSet());
  }
}
