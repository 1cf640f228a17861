package io.refcache.tools.nessie;

import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.store.ObjectStore;
import io.refcache.tools.CommitEntry;
import io.refcache.tools.Progress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/**
 * Checks that commits hold the same keys and contents here as at the source. The oldest is listed
 * whole. Each further one is compared by its difference from the one before, so that many tags cost
 * what changed between them.
 */
final class ContentComparison {
  private final ObjectStore objects;
  private final NessieSource source;
  private final Repository repository;
  private long keysAtSource;
  private boolean valuesMatch;

  ContentComparison(Repository repository, ObjectStore objects, NessieSource source) {
    this.objects = objects;
    this.source = source;
    this.repository = repository;
  }

  /** Returns those that differ, and stops at {@code most} of them. */
  Set<Hash> findDiffering(Collection<Hash> commits, int most, Progress progress) {
    var oldestFirst = new ArrayList<CommitEntry>();
    for (Hash id : new HashSet<>(commits)) {
      objects.find(id).ifPresent(commit -> oldestFirst.add(CommitEntry.of((Commit) commit, 0)));
    }
    oldestFirst.sort(CommitEntry.PARENTS_FIRST);
    var differing = new HashSet<Hash>();
    Hash base = Hash.EMPTY;
    long compared = 0;
    for (Hash commit : oldestFirst.stream().map(CommitEntry::id).toList()) {
      if (isEqual(base, commit)) {
        base = commit;
      } else {
        differing.add(commit);
      }
      progress.report(++compared, "tips compared");
      if (differing.size() == most) {
        break;
      }
    }
    return differing;
  }

  /** The sides may order keys differently, so theirs are looked up here, and ours are counted. */
  private boolean isEqual(Hash base, Hash commit) {
    keysAtSource = 0;
    valuesMatch = true;
    if (base.isEmpty()) {
      source.contents(commit, page -> check(commit, Maps.transformValues(page, Optional::of)));
    } else {
      source.changes(base, commit, page -> check(commit, page));
    }
    var graph = new CommitGraph(objects::findAll);
    int keysHere = Iterators.size(graph.index(base).diff(graph.index(commit), "", null));
    return valuesMatch && keysHere == keysAtSource;
  }

  private void check(Hash commit, Map<ContentKey, Optional<Content>> theirs) {
    Map<ContentKey, Content> ours = repository.contents(commit, theirs.keySet());
    keysAtSource += theirs.size();
    theirs.forEach((key, value) -> valuesMatch &= value.equals(Optional.ofNullable(ours.get(key))));
  }
}
