package io.refcache.maintenance.nessie;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import io.refcache.maintenance.MaintenanceException;
import io.refcache.maintenance.StatementBatcher;
import io.refcache.maintenance.disk.DiskSet;
import io.refcache.maintenance.disk.TempFiles;
import io.refcache.model.Commit;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefQuery;
import io.refcache.repository.KeyRange;
import io.refcache.repository.Repository;
import io.refcache.store.ObjectStore;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.store.postgres.Stores;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.LogResponse.LogEntry;
import org.projectnessie.model.Operation;

/**
 * Takes all commits again, in place of those that an earlier import saw only in part. An imported
 * commit's id is not its digest, so it can keep it. Parents come first: if this is cut short, the
 * tips still differ, and the next run begins again.
 */
final class Repair implements HistoryCopy.Target {
  private final ObjectStore objects;
  private final Repository stored;
  private final ObjectRows rows;
  private final Epoch epoch;
  private final DiskSet seen;
  private long replaced;

  /** Neither {@code objects} nor {@code stored} may cache, since commits change under them. */
  Repair(ObjectStore objects, Repository stored, ObjectRows rows, Epoch epoch, TempFiles files) {
    this.objects = objects;
    this.stored = stored;
    this.rows = rows;
    this.epoch = epoch;
    this.seen = new DiskSet(files);
  }

  /**
   * A commit that was made here cannot change. On a repaired parent, it would seem to have deleted
   * the keys that it never had, and a merge would carry that on.
   */
  static boolean isSafe(Stores stores) {
    List<Hash> tips =
        stores.refs().list(RefQuery.ALL).refs().stream()
            .map(Ref::tip)
            .filter(tip -> !tip.isEmpty())
            .distinct()
            .toList();
    return StatementBatcher.of(tips).stream()
        .flatMap(batch -> stores.objects().findAll(batch).values().stream())
        .allMatch(tip -> ((Commit) tip).nonce() == Commit.IMPORTED);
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
    if (objects.find(id).isEmpty()) {
      return;
    }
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
    rows.stage(epoch, requireNonNull(commits.get(false)));
    replaced += rows.replace(epoch, requireNonNull(commits.get(true)));
    rows.stage(epoch, requireNonNull(commits.get(true)));
    requireNonNull(commits.get(true)).forEach(commit -> seen.add(commit.object().id().toBytes()));
  }

  private long countOtherKeys(Hash commit, Set<ContentKey> known) {
    var count = new AtomicLong();
    stored
        .entries(commit, KeyRange.ALL, each -> !known.contains(each.getName()), false)
        .forEachRemaining(each -> count.incrementAndGet());
    return count.get();
  }

  private static List<Hash> parentsOf(LogEntry entry) {
    return NessieSource.parentsOf(entry).stream().filter(parent -> !parent.isEmpty()).toList();
  }

  private static Set<ContentKey> keysOf(LogEntry entry) {
    return NessieSource.operationsOf(entry).stream().map(Operation::getKey).collect(toSet());
  }
}
