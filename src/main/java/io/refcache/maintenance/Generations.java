package io.refcache.maintenance;

import io.refcache.model.Commit;
import io.refcache.model.Hash;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Collects commits, and puts parents before their children. */
final class Generations {
  private record Place(Hash id, long generation) {}

  private final List<Place> places = new ArrayList<>();

  void add(Commit commit) {
    places.add(new Place(commit.id(), commit.ancestry().generation()));
  }

  /** Adds a commit that cannot be read, as the newest. */
  void addUnreadable(Hash id) {
    places.add(new Place(id, Long.MAX_VALUE));
  }

  int size() {
    return places.size();
  }

  List<Hash> oldestFirst() {
    return places.stream()
        .sorted(Comparator.comparingLong(Place::generation))
        .map(Place::id)
        .toList();
  }

  List<Hash> newestFirst() {
    return places.stream()
        .sorted(Comparator.comparingLong(Place::generation).reversed())
        .map(Place::id)
        .toList();
  }
}
