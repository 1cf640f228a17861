package io.refcache.maintenance.nessie;

import io.refcache.index.Index;
import io.refcache.index.ObjectSource;
import io.refcache.maintenance.CommitEntry;
import io.refcache.maintenance.Progress;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.repository.Repository;
import io.refcache.store.postgres.Stores;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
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
  private final Stores stores;
  private final NessieSource source;
  private final Repository repository;
  private long keysAtSource;
  private boolean valuesMatch;

  ContentComparison(Stores stores, NessieSource source) {
    this.stores = stores;
    this.source = source;
    this.repository =
        new Repository(
            stores.refs(),
            stores.objects(),
            stores.description().defaultBranch(),
            Clock.systemUTC(),
            1);
  }

  /** Returns those that differ. */
  Set<Hash> findDiffering(Collection<Hash> commits, Progress progress) {
    var oldestFirst = new ArrayList<CommitEntry>();
    for (Hash id : new HashSet<>(commits)) {
      stores
          .objects()
          .find(id)
          .ifPresent(commit -> oldestFirst.add(CommitEntry.of((Commit) commit, 0)));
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
    }
    return differing;
  }

  /** The sides may order keys differently, so theirs are looked up here, and ours are counted. */
  private boolean isEqual(Hash base, Hash commit) {
    keysAtSource = 0;
    valuesMatch = true;
    if (base.isEmpty()) {
      source.entries(
          commit,
          page -> {
            var values = new HashMap<ContentKey, Optional<Content>>();
            page.forEach(
                entry -> values.put(entry.getName(), Optional.ofNullable(entry.getContent())));
            check(commit, values);
          });
    } else {
      source.diff(
          base,
          commit,
          page -> {
            var values = new HashMap<ContentKey, Optional<Content>>();
            page.stream()
                .filter(entry -> !Objects.equals(entry.getFrom(), entry.getTo()))
                .forEach(entry -> values.put(entry.getKey(), Optional.ofNullable(entry.getTo())));
            check(commit, values);
          });
    }
    long keysHere = 0;
    Iterator<?> changes = index(base).diff(index(commit), "", null);
    for (; changes.hasNext(); changes.next()) {
      keysHere++;
    }
    return valuesMatch && keysHere == keysAtSource;
  }

  private Index index(Hash commit) {
    ObjectSource objects = stores.objects()::findAll;
    return new Index(
        objects, commit.isEmpty() ? Hash.EMPTY : objects.load(commit, Commit.class).index());
  }

  private void check(Hash commit, Map<ContentKey, Optional<Content>> theirs) {
    Map<ContentKey, Content> ours = repository.contents(commit, theirs.keySet());
    keysAtSource += theirs.size();
    theirs.forEach((key, value) -> valuesMatch &= value.equals(Optional.ofNullable(ours.get(key))));
  }
}
