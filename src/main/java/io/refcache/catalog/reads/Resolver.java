package io.refcache.catalog.reads;

import io.refcache.model.Ancestry;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RepositoryException;
import io.refcache.store.RefReader;
import org.jspecify.annotations.Nullable;

/** Turns revisions into commits. */
public record Resolver(RefReader refs, CommitGraph graph) {
  public Resolved resolve(Revision revision, String role) {
    return resolve(named(revision), revision, role);
  }

  public Resolved resolve(@Nullable Ref ref, Revision revision, String role) {
    Hash start = ref != null && revision.start() == null ? ref.tip() : revision.requireStart(role);
    boolean surelyExists = ref != null && start.equals(ref.tip()) && revision.steps().isEmpty();
    return new Resolved(ref, surelyExists ? start : walk(start, revision));
  }

  /** For the source of a write: the hash must be given, and the name, if any, must exist. */
  public Hash resolveSource(Revision revision, String role) {
    revision.requireStart(role);
    return resolve(revision, role).commit();
  }

  /** Checks that {@code start} exists, and takes the steps of {@code revision} from it. */
  public Hash walk(Hash start, Revision revision) {
    if (!start.isEmpty()) {
      graph.commit(start);
    }
    Hash current = start;
    for (Revision.Step step : revision.steps()) {
      current = current.isEmpty() ? current : take(current, step);
    }
    return current;
  }

  private Hash take(Hash commit, Revision.Step step) {
    if (step instanceof Revision.AsOf asOf) {
      return graph.asOf(commit, asOf.time());
    }
    Ancestry ancestry = graph.commit(commit).ancestry();
    if (step instanceof Revision.Ancestor ancestor) {
      return graph.ancestorAt(commit, ancestry.depth() - ancestor.distance());
    }
    long position = ((Revision.Parent) step).position();
    if (position - 1 > ancestry.mergeParents().size()) {
      return Hash.EMPTY;
    }
    return position == 1 ? ancestry.parent() : ancestry.mergeParents().get((int) position - 2);
  }

  private @Nullable Ref named(Revision revision) {
    String name = revision.name();
    return name == null
        ? null
        : refs.find(name).orElseThrow(() -> RepositoryException.refNotFound(name));
  }
}
