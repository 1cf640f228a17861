package io.refcache.catalog.merge;

import io.refcache.catalog.merge.BaseEntry.Ambiguous;
import io.refcache.catalog.merge.BaseIndex.Change;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.model.Hash;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/**
 * Merges several merge bases into one, in memory, as git's recursive strategy does: oldest first,
 * each against the virtual base of its own merge bases. A key over which they conflict becomes
 * {@link Ambiguous}.
 */
final class VirtualBase {
  /**
   * How many levels of bases of bases are merged. Those of the next level are {@link #infer}red.
   */
  private static final int MOST_LEVELS = 16;

  /** More bases than this are merged in halves: one by one, the time would be quadratic. */
  private static final int MOST_IN_A_ROW = 8;

  private final CommitGraph graph;
  private final MergeLimits limits;

  /** Three branches that keep merging each other meet the same bases twice on every level. */
  private final Map<List<Hash>, BaseIndex> innerBases = new HashMap<>();

  private VirtualBase(CommitGraph graph, MergeLimits limits) {
    this.graph = graph;
    this.limits = limits;
  }

  /** {@code bases} are as {@link MergeBase} gives them. */
  static BaseIndex of(CommitGraph graph, List<Hash> bases, MergeLimits limits) {
    return new VirtualBase(graph, limits).combine(bases, 1);
  }

  private BaseIndex combine(List<Hash> bases, int level) {
    if (bases.size() == 1) {
      return new BaseIndex(graph.index(bases.get(0)));
    }
    limits.addKey();
    int split = bases.size() <= MOST_IN_A_ROW ? bases.size() - 1 : bases.size() / 2;
    List<Hash> first = bases.subList(0, split);
    List<Hash> rest = bases.subList(split, bases.size());
    BaseIndex older = combine(first, level);
    BaseIndex newer = combine(rest, level);
    List<Hash> inner = MergeBase.find(graph, first, rest).commits();
    if (level == MOST_LEVELS) {
      return merge(infer(inner, older, newer), older, newer);
    }
    BaseIndex base = innerBases.get(inner);
    if (base == null) {
      base = combine(inner, level + 1);
      innerBases.put(inner, base);
    }
    return merge(base, older, newer);
  }

  /**
   * Ends the recursion. Where bases disagree, it takes the one entry that the sides have kept, and
   * if they kept several the key is ambiguous. To call every disagreement ambiguous would stop two
   * branches that always merge each other at once, as soon as a table changes in every round.
   */
  private BaseIndex infer(List<Hash> bases, BaseIndex older, BaseIndex newer) {
    var base = new BaseIndex(graph.index(bases.get(0)));
    for (Hash next : bases.subList(1, bases.size())) {
      List<Change> changes = base.listChangesTo(new BaseIndex(graph.index(next)), limits);
      List<String> keys = changes.stream().map(Change::key).toList();
      var sides = List.of(older.find(keys), newer.find(keys));
      for (Change change : changes) {
        List<BaseEntry> kept = sides.stream().map(side -> side.apply(change.key())).toList();
        if (kept.contains(change.to())) {
          boolean both = change.from() instanceof Ambiguous || kept.contains(change.from());
          base.put(
              change.key(), both ? Ambiguous.between(change.from(), change.to()) : change.to());
        }
      }
    }
    return base;
  }

  /**
   * Applies the changes of the side that has fewer to the other side, and returns that. One base is
   * often a small branch, and the other a main line that has changed most keys since they parted.
   */
  private BaseIndex merge(BaseIndex base, BaseIndex older, BaseIndex newer) {
    Iterator<Change> olderDiff = base.changesTo(older).iterator();
    Iterator<Change> newerDiff = base.changesTo(newer).iterator();
    var olderChanges = new ArrayList<Change>();
    var newerChanges = new ArrayList<Change>();
    while (olderDiff.hasNext() && newerDiff.hasNext()) {
      limits.addKey();
      olderChanges.add(olderDiff.next());
      newerChanges.add(newerDiff.next());
    }
    return olderDiff.hasNext()
        ? apply(base, newerChanges, older, true)
        : apply(base, olderChanges, newer, false);
  }

  private BaseIndex apply(BaseIndex base, List<Change> changes, BaseIndex onto, boolean isOlder) {
    Function<String, BaseEntry> current = onto.find(changes.stream().map(Change::key).toList());
    Set<UUID> contested = contested(changes, current);
    var merged = new HashMap<String, BaseEntry>();
    if (!contested.isEmpty()) {
      base.changesTo(onto)
          .filter(change -> holdsAny(change.to(), contested))
          .forEach(
              change -> {
                limits.addKey();
                merged.put(change.key(), Ambiguous.between(change.from(), change.to()));
              });
    }
    for (Change change : changes) {
      BaseEntry present = current.apply(change.key());
      boolean isContested = merged.containsKey(change.key()) || holdsAny(change.to(), contested);
      BaseEntry result = Ambiguous.between(present, change.to());
      if (present.matches(change.to()) || (!isContested && present.matches(change.from()))) {
        result = change.to();
      } else if (!isContested && change.from().becameNamespaceIn(present, change.to())) {
        result = isOlder ? present : change.to();
      }
      merged.put(change.key(), result);
    }
    merged.forEach(onto::put);
    return onto;
  }

  /**
   * The contents that one side took from a key that the other side changed too. Their new keys are
   * ambiguous: were both names of a twice renamed table in the base, two sides that each kept one
   * would seem to have each deleted the other, and the table would be lost.
   */
  private static Set<UUID> contested(List<Change> changes, Function<String, BaseEntry> current) {
    var contested = new HashSet<UUID>();
    for (Change change : changes) {
      BaseEntry present = current.apply(change.key());
      if (!present.matches(change.from())) {
        for (UUID id : change.from().contentIds()) {
          if (!present.contentIds().contains(id) || !change.to().contentIds().contains(id)) {
            contested.add(id);
          }
        }
      }
    }
    return contested;
  }

  private static boolean holdsAny(BaseEntry entry, Set<UUID> ids) {
    return !Collections.disjoint(ids, entry.contentIds());
  }
}
