package io.refcache.maintenance;

import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.StoredObject;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Checks that the objects of an export lack nothing, which its checksum cannot tell. */
final class Completeness {
  private final Set<Hash> commits = new HashSet<>(Set.of(Hash.EMPTY));
  private final Set<Hash> others = new HashSet<>();
  private final Set<Hash> wanted = new HashSet<>();

  /** Takes the next object. For a commit, gives an id that should have come before and has not. */
  Optional<Hash> add(StoredObject object) {
    (object instanceof Commit ? commits : others).add(object.id());
    wanted.remove(object.id());
    for (Hash link : Walk.allLinks(object)) {
      if (!others.contains(link) && !commits.contains(link)) {
        wanted.add(link);
      }
    }
    // A search of an empty set still goes through its whole table.
    return object instanceof Commit && !wanted.isEmpty()
        ? wanted.stream().findAny()
        : Optional.empty();
  }

  boolean hasCommit(Hash id) {
    return commits.contains(id);
  }
}
