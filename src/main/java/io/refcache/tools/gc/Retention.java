package io.refcache.tools.gc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Iterables;
import io.refcache.cluster.node.Stores;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefMove;
import io.refcache.model.RefType;
import io.refcache.store.ChangeLog;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.store.postgres.maintenance.ExpiredCommits;
import io.refcache.store.postgres.refs.PostgresChangeLog;
import io.refcache.store.postgres.refs.PostgresRefReader;
import io.refcache.tools.CommitEntry;
import io.refcache.tools.CommitScan;
import io.refcache.tools.ObjectLoader;
import io.refcache.tools.Progress;
import io.refcache.tools.StatementBatcher;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.DiskSorter;
import io.refcache.tools.disk.TempFiles;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Decides which commits keep their files: the tips, all of the last {@code keep} with the states
 * that they replaced, the former tips that can be restored, and the merge bases of any two
 * branches. The others expire.
 */
final class Retention {

  /** What a walk from the newest commit down knows of one that it has yet to reach. */
  private static final class Unvisited {
    /**
     * The branches that reach it. Compressed, since there may be many, and few reach most commits.
     */
    final RoaringBitmap branches = new RoaringBitmap();

    /**
     * The most that reach any one of its children. If more reach this commit, it is where two of
     * them meet.
     */
    int mostThroughOne;

    boolean replacedLately;

    void reachedBy(RoaringBitmap some) {
      branches.or(some);
      mostThroughOne = Math.max(mostThroughOne, some.getCardinality());
    }
  }

  private final Stores stores;
  private final Collector.Options options;
  private final @Nullable Epoch epoch;
  private final TempFiles files;
  private final Progress progress;
  private final Consumer<Commit> keep;
  private final ExpiredCommits expired;
  private final ChangeLog log;
  private final CommitScan scan;
  private final OffsetDateTime began;

  /**
   * Commits that were made during the run. They are left to {@link #catchUp}, since the listing may
   * have missed their parents.
   */
  private final DiskSet young;

  private final DiskSet decided;
  private final DiskSet kept;
  private long seenVersion;
  private long expiredCount;
  private boolean expiredAny;

  /** With no epoch it changes nothing. {@code keep} gets each kept commit once. */
  Retention(
      Stores stores,
      Collector.Options options,
      @Nullable Epoch epoch,
      TempFiles files,
      Progress progress,
      Consumer<Commit> keep) {
    this.stores = stores;
    this.options = options;
    this.epoch = epoch;
    this.files = files;
    this.progress = progress;
    this.keep = keep;
    this.expired = new ExpiredCommits(stores.database());
    this.log = new PostgresChangeLog(stores.database());
    this.scan = new CommitScan(ObjectLoader.refusingDamage(stores));
    this.began = new ObjectRows(stores.database()).timeAgo(Duration.ZERO);
    this.young = new DiskSet(files);
    this.decided = new DiskSet(files);
    this.kept = new DiskSet(files);
    this.seenVersion = epoch == null ? Long.MAX_VALUE : epoch.lastVersion();
  }

  /**
   * Returns the commits that are not kept, newest first.
   *
   * @param fates is shown every commit
   * @param isLost tells a commit whose files are gone already, though it has not expired here
   */
  DiskQueue<CommitEntry> decide(TableFates fates, Predicate<Commit> isLost) {
    Set<Hash> tips = new HashSet<>();
    Set<Hash> branches = new LinkedHashSet<>();
    for (Ref ref : stores.refs().all()) {
      tips.add(ref.tip());
      if (ref.type() == RefType.BRANCH) {
        branches.add(ref.tip());
      }
    }
    var formerTips = new DiskSet(files);
    Instant keptFrom = began.toInstant().minus(options.keep());
    Instant restorableFrom = began.toInstant().minus(options.grace());
    for (RefMove move : moves(0, Long.MAX_VALUE)) {
      Hash left = move.from();
      if (left != null
          && (move.time().isAfter(keptFrom)
              || (move.isReset() && move.time().isAfter(restorableFrom)))) {
        formerTips.add(left.toBytes());
        if (move.isReset() && move.type() == RefType.BRANCH) {
          branches.add(left);
        }
      }
    }
    Map<Hash, Unvisited> unvisited = new HashMap<>();
    for (Hash tip : branches) {
      var own = RoaringBitmap.bitmapOf(unvisited.size());
      unvisited.computeIfAbsent(tip, unused -> new Unvisited()).reachedBy(own);
    }

    var expiring = new DiskQueue<>(files, CommitEntry.CODEC);
    for (DiskQueue<CommitEntry> commits = newestFirst(); !commits.isEmpty(); ) {
      List<CommitEntry> batch = commits.poll(StatementBatcher.SIZE);
      List<Hash> ids = batch.stream().map(CommitEntry::id).toList();
      Map<Hash, Commit> loaded = load(ids);
      Map<Hash, Boolean> earlier = expired.among(ids);
      List<Hash> spared = new ArrayList<>();
      for (CommitEntry entry : batch) {
        Commit commit = requireNonNull(loaded.get(entry.id()));
        fates.visit(commit, tips.contains(entry.id()));
        if (young.contains(entry.id().toBytes())) {
          pass(commit, true, unvisited);
          continue;
        }
        boolean recent = Commit.timeOf(commit.meta()).isAfter(keptFrom);
        boolean wanted =
            pass(commit, recent, unvisited) || recent || formerTips.contains(entry.id().toBytes());
        decided.add(entry.id().toBytes());
        if (tips.remove(entry.id())
            || (wanted && !earlier.getOrDefault(entry.id(), false) && !isLost.test(commit))) {
          keep(commit);
          if (earlier.containsKey(entry.id())) {
            spared.add(entry.id());
          }
        } else {
          expiredCount++;
          if (!earlier.containsKey(entry.id())) {
            expiring.add(entry);
          }
        }
      }
      spare(spared);
    }
    keepWithNewAncestors(tips);
    return expiring;
  }

  /**
   * From here on no ref can adopt the commits. Those that one adopted until now are kept after all.
   */
  void expire(Epoch own, DiskQueue<CommitEntry> commits) {
    catchUp();
    while (!commits.isEmpty()) {
      List<CommitEntry> batch =
          commits.poll(20 * StatementBatcher.SIZE).stream()
              .filter(commit -> !kept.contains(commit.id().toBytes()))
              .toList();
      if (!batch.isEmpty()) {
        expired.expire(
            own, batch.stream().map(CommitEntry::id).toList(), batch.get(0).generation());
        expiredAny = true;
      }
    }
    catchUp();
    if (expiredAny) {
      stores.flushCaches().run();
    }
  }

  /** Keeps all that refs have reached, left or adopted since the run began. */
  void catchUp() {
    // Unlike the extent of the log, a cut also waits for a change that has checked its commit but
    // has no version yet.
    long last = new PostgresRefReader(stores.database()).cut();
    Set<Hash> named = new HashSet<>();
    for (RefMove move : moves(seenVersion, last)) {
      Stream.of(move.from(), move.to()).filter(Objects::nonNull).forEach(named::add);
      named.addAll(move.adopted());
      if (named.size() >= StatementBatcher.SIZE) {
        keepWithNewAncestors(named);
        named.clear();
      }
    }
    keepWithNewAncestors(named);
    seenVersion = last;
  }

  OffsetDateTime began() {
    return began;
  }

  long keptCount() {
    return kept.size();
  }

  long expiredCount() {
    return expiredCount;
  }

  /**
   * Tells the parents what reaches them, and says whether a merge or a read by time needs this
   * commit.
   */
  private static boolean pass(Commit commit, boolean recent, Map<Hash, Unvisited> unvisited) {
    Unvisited here = requireNonNullElseGet(unvisited.remove(commit.id()), Unvisited::new);
    if (recent || !here.branches.isEmpty()) {
      for (Hash parent : commit.ancestry().parents()) {
        Unvisited next = unvisited.computeIfAbsent(parent, unused -> new Unvisited());
        next.reachedBy(here.branches);
        next.replacedLately |= recent;
      }
    }
    return here.replacedLately || here.branches.getCardinality() > here.mostThroughOne;
  }

  /** All stored commits, since one that no ref reaches can still be named by its hash. */
  private DiskQueue<CommitEntry> newestFirst() {
    var sorter = new DiskSorter<>(files, CommitEntry.CODEC, CommitEntry.PARENTS_FIRST.reversed());
    long own = epoch == null ? Long.MAX_VALUE : epoch.number();
    for (CommitScan.Stored commit : scan.stored(began, own, progress)) {
      sorter.add(commit.entry());
      if (commit.isYoung()) {
        young.add(commit.entry().id().toBytes());
      }
    }
    return sorter.sorted();
  }

  private void keepWithNewAncestors(Set<Hash> commits) {
    for (Set<Hash> level = commits; !level.isEmpty(); ) {
      Set<Hash> parents = new HashSet<>();
      for (List<Hash> ids :
          StatementBatcher.of(
              level.stream()
                  .filter(id -> !id.isEmpty() && !kept.contains(id.toBytes()))
                  .toList())) {
        spare(ids);
        for (Commit commit : load(ids).values()) {
          if (!decided.add(commit.id().toBytes())) {
            expiredCount--;
          }
          keep(commit);
          commit.ancestry().parents().stream()
              .filter(parent -> !decided.contains(parent.toBytes()))
              .forEach(parents::add);
        }
      }
      level = parents;
    }
  }

  private void keep(Commit commit) {
    kept.add(commit.id().toBytes());
    keep.accept(commit);
  }

  private void spare(List<Hash> commits) {
    if (epoch != null && !commits.isEmpty()) {
      expired.spare(commits, began);
    }
  }

  private Iterable<RefMove> moves(long after, long last) {
    return Iterables.concat(log.pages(ChangeLog.Range.between(after, last)));
  }

  private Map<Hash, Commit> load(List<Hash> ids) {
    Map<Hash, Commit> commits = new HashMap<>();
    scan.load(ids, (commit, bytes) -> commits.put(commit.id(), commit));
    return commits;
  }
}
