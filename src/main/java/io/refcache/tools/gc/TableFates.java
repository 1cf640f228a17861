package io.refcache.tools.gc;

import static java.util.Objects.requireNonNullElse;

import io.refcache.catalog.index.Index;
import io.refcache.catalog.index.ObjectSource;
import io.refcache.iceberg.tables.Tables;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.projectnessie.model.Content;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads from the history what became of each table. A ref's first parents are its own past, in
 * which a table's newest put is either still in force or was ended by a later change of its key. So
 * a rename is no drop, and a drop that was undone does not count.
 */
final class TableFates {
  enum Fate {
    /** Some ref holds it. */
    HELD,
    /**
     * Every ref that lost it did so by a purge. If none of those is left, the last word was one.
     */
    PURGED,
    /** It went in any other way: by a drop, a revert, a reset, or with its branch. */
    DROPPED
  }

  /** Sets of refs are shared, and never changed. */
  private static final RoaringBitmap NONE = new RoaringBitmap();

  /** The refs that reach a commit through first parents, and through any. */
  private record Reach(RoaringBitmap directly, RoaringBitmap anyhow) {
    static final Reach UNREACHED = new Reach(NONE, NONE);

    Reach and(Reach other) {
      return new Reach(union(directly, other.directly), union(anyhow, other.anyhow));
    }
  }

  /** The refs that change a key later, and those whose next change is neither purge nor merge. */
  private record Later(RoaringBitmap changed, RoaringBitmap plainly) {
    static final Later NOTHING = new Later(NONE, NONE);
  }

  private static final class Table {
    final boolean lastWordIsPurge;
    RoaringBitmap putLater = NONE;
    RoaringBitmap purgedLater = NONE;
    boolean held;
    boolean purged;
    boolean dropped;

    Table(boolean lastWordIsPurge) {
      this.lastWordIsPurge = lastWordIsPurge;
    }
  }

  private final ObjectSource objects;
  private final Map<Hash, Reach> ahead = new HashMap<>();
  private final Map<String, Later> keys = new HashMap<>();
  private final Map<UUID, Table> tables = new HashMap<>();
  private final Set<Hash> droppedStates = new HashSet<>();
  private int refs;

  TableFates(ObjectSource objects) {
    this.objects = objects;
  }

  /** Takes all stored commits, each before its parents. */
  void visit(Commit commit, boolean isTip) {
    Reach reach = requireNonNullElse(ahead.remove(commit.id()), Reach.UNREACHED);
    if (isTip) {
      var own = RoaringBitmap.bitmapOf(refs++);
      reach = reach.and(new Reach(own, own));
    }
    Hash parent = commit.ancestry().parent();
    List<Hash> merged = commit.ancestry().mergeParents();
    if (!reach.anyhow().isEmpty()) {
      ahead.merge(parent, reach, Reach::and);
      for (Hash source : merged) {
        ahead.merge(source, new Reach(NONE, reach.anyhow()), Reach::and);
      }
    }
    boolean purges =
        merged.isEmpty()
            && !parent.isEmpty()
            && "true".equals(commit.meta().getProperties().get(Tables.PURGE));
    for (IndexEntry change : changesOf(commit)) {
      IndexEntry gone =
          purges && change.isRemoval()
              ? new Index(objects, objects.load(parent, Commit.class).index()).find(change.key())
              : null;
      if (gone != null) {
        Table table = tables.computeIfAbsent(gone.contentId(), id -> new Table(true));
        table.purgedLater = union(table.purgedLater, reach.anyhow());
      } else if (change.type().equals(Content.Type.ICEBERG_TABLE)
          || change.type().equals(Content.Type.ICEBERG_VIEW)) {
        put(change, reach.directly());
      }
      noteChange(change.key(), reach.directly(), merged.isEmpty() && gone == null);
    }
  }

  /** Empty if no stored commit has the table. */
  Optional<Fate> of(UUID id) {
    return Optional.ofNullable(tables.get(id))
        .map(
            table ->
                table.held
                    ? Fate.HELD
                    : !table.dropped && (table.purged || table.lastWordIsPurge)
                        ? Fate.PURGED
                        : Fate.DROPPED);
  }

  /** The contents that refs dropped without a purge, though other refs may hold the tables. */
  Set<Hash> droppedStates() {
    return droppedStates;
  }

  private void put(IndexEntry put, RoaringBitmap reaching) {
    Table table = tables.computeIfAbsent(put.contentId(), id -> new Table(false));
    RoaringBitmap newest = RoaringBitmap.andNot(reaching, table.putLater);
    if (newest.isEmpty()) {
      return;
    }
    table.putLater = union(table.putLater, reaching);
    Later later = keys.getOrDefault(put.key(), Later.NOTHING);
    RoaringBitmap ended = RoaringBitmap.and(newest, later.changed());
    // A merge that drops the table is a purge if it brought one in.
    RoaringBitmap purged = RoaringBitmap.and(ended, table.purgedLater);
    purged.andNot(later.plainly());
    table.held |= ended.getCardinality() < newest.getCardinality();
    table.purged |= !purged.isEmpty();
    if (purged.getCardinality() < ended.getCardinality()) {
      table.dropped = true;
      droppedStates.add(put.target());
    }
  }

  private void noteChange(String key, RoaringBitmap reaching, boolean plain) {
    if (!reaching.isEmpty()) {
      Later later = keys.getOrDefault(key, Later.NOTHING);
      RoaringBitmap plainly =
          plain
              ? union(later.plainly(), reaching)
              : RoaringBitmap.andNot(later.plainly(), reaching);
      keys.put(
          key, new Later(union(later.changed(), reaching), plainly.isEmpty() ? NONE : plainly));
    }
  }

  /** The root of a history that was cut holds tables without an operation. */
  private Iterable<IndexEntry> changesOf(Commit commit) {
    Hash tree = commit.ancestry().parent().isEmpty() ? commit.index() : commit.operationTree();
    return tree.isEmpty() ? commit.operations() : () -> new Index(objects, tree).scan("", null);
  }

  private static RoaringBitmap union(RoaringBitmap one, RoaringBitmap other) {
    RoaringBitmap both = RoaringBitmap.or(one, other);
    if (both.getCardinality() == other.getCardinality()) {
      return other;
    } else if (both.getCardinality() == one.getCardinality()) {
      return one;
    }
    both.runOptimize();
    return both;
  }
}
