package io.refcache.catalog;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.projectnessie.model.Content;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.Namespace;

/**
 * Git's recursive merge on plain maps and whole sets of ancestors, with none of the product's code.
 * Keys are written with dots.
 */
final class MergeModel {
  /** {@code ancestors} holds the positions of the commit and of all that it reaches. */
  record Commit(Map<String, Content> keys, BitSet ancestors, boolean isMerge) {}

  /**
   * {@code keys} counts only if there are no {@code conflicts}, and nothing is {@code orphaned}.
   */
  record Outcome(
      Map<String, Content> keys, Set<String> changed, Set<String> conflicts, boolean orphaned) {
    boolean succeeds() {
      return conflicts.isEmpty() && !orphaned;
    }
  }

  /** Stands where git would put conflict markers, and so equals nothing. */
  private record Markers(Set<String> ids) {}

  static final Commit ROOT = new Commit(Map.of(), new BitSet(), false);

  private final List<Commit> commits = new ArrayList<>();
  private final Set<String> cases;

  /** {@code cases} is told the kinds of merge that come up. */
  MergeModel(Set<String> cases) {
    this.cases = cases;
  }

  Commit commit(Map<String, Content> keys, Commit... parents) {
    var ancestors = new BitSet();
    ancestors.set(commits.size());
    Stream.of(parents).forEach(parent -> ancestors.or(parent.ancestors()));
    commits.add(new Commit(keys, ancestors, parents.length > 1));
    return commits.get(commits.size() - 1);
  }

  /** The common ancestors that no other common ancestor reaches, oldest first. */
  List<Commit> bases(BitSet one, BitSet other) {
    var common = (BitSet) one.clone();
    common.and(other);
    return common.stream()
        .filter(i -> common.stream().noneMatch(j -> j != i && commits.get(j).ancestors().get(i)))
        .mapToObj(commits::get)
        .toList();
  }

  boolean bringsOnlyMerges(Commit target, Commit source) {
    return source.ancestors().stream()
        .allMatch(i -> target.ancestors().get(i) || commits.get(i).isMerge());
  }

  Map<String, ?> base(Commit target, Commit source) {
    return virtualBase(bases(target.ancestors(), source.ancestors()), 1);
  }

  private Map<String, ?> virtualBase(List<Commit> bases, int level) {
    if (bases.isEmpty()) {
      return Map.of();
    }
    Map<String, ?> keys = bases.get(0).keys();
    var ancestors = (BitSet) bases.get(0).ancestors().clone();
    for (Commit next : bases.subList(1, bases.size())) {
      cases.addAll(List.of(bases.size() + " bases", level + " levels"));
      var inner = virtualBase(bases(ancestors, next.ancestors()), level + 1);
      keys = mergeWithMarkers(inner, keys, next.keys());
      ancestors.or(next.ancestors());
    }
    return keys;
  }

  private Map<String, ?> mergeWithMarkers(
      Map<String, ?> base, Map<String, ?> ours, Map<String, ?> theirs) {
    var contested = new HashSet<String>();
    base.forEach(
        (key, old) -> {
          if (!same(old, ours.get(key)) && !same(old, theirs.get(key))) {
            ids(old).stream()
                .filter(
                    id -> !ids(ours.get(key)).contains(id) || !ids(theirs.get(key)).contains(id))
                .forEach(contested::add);
          }
        });
    var merged = new TreeMap<String, Object>();
    for (String key : keysOf(ours, theirs)) {
      Object old = base.get(key);
      Object our = ours.get(key);
      Object their = theirs.get(key);
      List<Object> changes = Stream.of(our, their).filter(side -> !same(old, side)).toList();
      var markers = new Markers(new HashSet<>(ids(our)));
      markers.ids().addAll(ids(their));
      Object value;
      if (same(our, their)) {
        value = our;
      } else if (changes.stream()
          .flatMap(side -> ids(side).stream())
          .anyMatch(contested::contains)) {
        cases.add("bases that conflict over a rename");
        value = markers;
      } else if (changes.size() == 1) {
        value = changes.get(0);
      } else {
        value = bothAddANamespace(old, our, their) ? our : markers;
      }
      merged.compute(key, (any, absent) -> value);
    }
    return merged;
  }

  Outcome merge(
      Map<String, ?> base,
      Map<String, Content> ours,
      Map<String, Content> theirs,
      Function<String, MergeBehavior> modes) {
    var merged = new TreeMap<>(ours);
    SortedSet<String> changed = keysOf(base, theirs);
    changed.removeIf(key -> same(base.get(key), theirs.get(key)));
    var conflicts = new TreeSet<String>();
    for (String key : changed) {
      Object old = base.get(key);
      Content our = ours.get(key);
      Content their = theirs.get(key);
      MergeBehavior mode = modes.apply(key);
      if (mode == MergeBehavior.DROP) {
        continue;
      }
      if (mode == MergeBehavior.FORCE || same(old, our)) {
        merged.compute(key, (any, replaced) -> their);
      } else if (same(our, their)) {
        for (String id : ids(old)) {
          if (!ids(our).contains(id) && partWays(id, base, ours, theirs, modes)) {
            conflicts.add(key);
          }
        }
      } else if (!bothAddANamespace(old, our, their)) {
        cases.add(old instanceof Markers ? "conflict with an ambiguous base" : "conflict");
        conflicts.add(key);
      }
    }
    if (conflicts.isEmpty()) {
      // The target's own name for a content yields to a forced side, and else is one too many.
      for (String key : changed) {
        boolean forced = modes.apply(key) == MergeBehavior.FORCE;
        Set<String> concerned = new HashSet<>(ids(theirs.get(key)));
        concerned.retainAll(ids(merged.get(key)));
        if (forced) {
          ids(base.get(key)).stream()
              .filter(
                  id ->
                      theirs.values().stream().noneMatch(each -> each.getId().equals(id))
                          && changed.stream().noneMatch(each -> ids(ours.get(each)).contains(id)))
              .forEach(concerned::add);
        }
        for (String other : ours.keySet()) {
          if (!other.equals(key)
              && concerned.contains(ours.get(other).getId())
              && ours.get(other).equals(merged.get(other))) {
            cases.add("a second name");
            if (forced) {
              merged.remove(other);
            } else {
              conflicts.add(key);
            }
          }
        }
      }
    }
    boolean orphaned =
        merged.keySet().stream()
            .filter(key -> key.contains("."))
            .anyMatch(key -> !(merged.get(key.replaceFirst("\\.[^.]*$", "")) instanceof Namespace));
    return new Outcome(merged, changed, conflicts, orphaned);
  }

  /** The changed keys that the source's renames make one change with {@code key}. */
  static Set<String> renamedWith(
      String key, Set<String> changed, Map<String, ?> base, Map<String, Content> theirs) {
    Function<String, Set<String>> contents =
        each -> Sets.union(ids(base.get(each)), ids(theirs.get(each)));
    var joined = new TreeSet<>(Set.of(key));
    for (int round = 0; round < changed.size(); round++) {
      changed.stream()
          .filter(
              each ->
                  joined.stream()
                      .anyMatch(
                          other ->
                              !Collections.disjoint(contents.apply(each), contents.apply(other))))
          .toList()
          .forEach(joined::add);
    }
    return joined;
  }

  /** Whether a content that both sides took from its key has met different ends. */
  private boolean partWays(
      String id,
      Map<String, ?> base,
      Map<String, Content> ours,
      Map<String, Content> theirs,
      Function<String, MergeBehavior> modes) {
    List<String> ourNames = newNames(id, base, ours);
    List<String> theirNames = newNames(id, base, theirs);
    cases.add(
        (theirNames.isEmpty() ? "drop" : "rename")
            + " into "
            + (ourNames.isEmpty() ? "drop" : "rename"));
    return theirNames.isEmpty()
        ? !ourNames.isEmpty()
        : theirNames.stream()
            .anyMatch(key -> modes.apply(key) != MergeBehavior.DROP && !ourNames.contains(key));
  }

  private static List<String> newNames(String id, Map<String, ?> base, Map<String, Content> side) {
    return side.keySet().stream()
        .filter(key -> ids(side.get(key)).contains(id) && !ids(base.get(key)).contains(id))
        .toList();
  }

  private static boolean bothAddANamespace(Object old, Object our, Object their) {
    return old == null && our instanceof Namespace && their instanceof Namespace;
  }

  private static boolean same(Object one, Object other) {
    return !(one instanceof Markers) && Objects.equals(one, other);
  }

  private static Set<String> ids(Object value) {
    if (value instanceof Content content) {
      return Set.of(content.getId());
    }
    return value instanceof Markers markers ? markers.ids() : Set.of();
  }

  private static SortedSet<String> keysOf(Map<String, ?> one, Map<String, ?> other) {
    var keys = new TreeSet<>(one.keySet());
    keys.addAll(other.keySet());
    return keys;
  }
}
