package io.refcache.maintenance;

import io.refcache.model.Commit;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.ObjectCodec;
import io.refcache.model.StoredObject;
import io.refcache.store.ObjectRows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Visits stored objects, each once over all calls, and checks them. It asks the database, never a
 * cache, and keeps nothing but ids.
 */
final class Walk {
  private static final int OBJECTS_PER_LOAD = 1000;
  private static final int BYTES_PER_LOAD = 8 << 20;

  private record Step(Hash id, @Nullable Hash namedBy) {}

  private final ObjectRows rows;
  private final Function<StoredObject, List<Hash>> links;
  private final Consumer<Damage> onDamage;
  private final Set<Hash> reached = new HashSet<>();
  private final Deque<Step> waiting = new ArrayDeque<>();

  Walk(ObjectRows rows, Function<StoredObject, List<Hash>> links, Consumer<Damage> onDamage) {
    this.rows = rows;
    this.links = links;
    this.onDamage = onDamage;
  }

  static Walk refusingDamage(ObjectRows rows, Function<StoredObject, List<Hash>> links) {
    return new Walk(
        rows,
        links,
        damage -> {
          throw damage.refusal();
        });
  }

  /** All that an object refers to. Jumps let one load fetch many commits of a chain. */
  static List<Hash> allLinks(StoredObject object) {
    if (object instanceof Commit commit) {
      var links = new ArrayList<>(commit.references());
      links.add(commit.ancestry().jump());
      return links;
    }
    return object.references();
  }

  /** Adds to what the next {@link #visit} starts from. */
  void add(Collection<Hash> ids, @Nullable Hash namedBy) {
    for (Hash id : ids) {
      if (!id.isEmpty() && reached.add(id)) {
        waiting.add(new Step(id, namedBy));
      }
    }
  }

  /** Goes breadth first, until all that was added and all that it leads to has been visited. */
  void visit(Consumer<EncodedObject> visitor) {
    while (!waiting.isEmpty()) {
      var steps = new ArrayList<Step>();
      while (steps.size() < OBJECTS_PER_LOAD && !waiting.isEmpty()) {
        steps.add(waiting.remove());
      }
      var portion = rows.findSome(steps.stream().map(Step::id).toList(), BYTES_PER_LOAD);
      for (Step step : steps) {
        byte[] bytes = portion.found().get(step.id());
        if (bytes != null) {
          visit(step, bytes, visitor);
        } else if (portion.postponed().contains(step.id())) {
          waiting.add(step);
        } else {
          onDamage.accept(new Damage(Damage.Kind.MISSING, step.id(), step.namedBy()));
        }
      }
    }
  }

  boolean hasReached(Hash id) {
    return reached.contains(id);
  }

  int reached() {
    return reached.size();
  }

  /** The object, unless its bytes are damaged or of an unknown format. */
  static Optional<StoredObject> decodeIntact(Hash id, byte[] bytes) {
    try {
      return Optional.of(ObjectCodec.decode(id, bytes))
          .filter(object -> ObjectCodec.isIntact(object, bytes));
    } catch (IllegalStateException unreadable) {
      return Optional.empty();
    }
  }

  private void visit(Step step, byte[] bytes, Consumer<EncodedObject> visitor) {
    decodeIntact(step.id(), bytes)
        .ifPresentOrElse(
            object -> {
              add(links.apply(object), step.id());
              visitor.accept(new EncodedObject(object, bytes));
            },
            () -> onDamage.accept(new Damage(Damage.Kind.DAMAGED, step.id(), step.namedBy())));
  }
}
