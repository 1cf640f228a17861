package io.refcache.catalog.reads;

import io.refcache.catalog.index.Index;
import io.refcache.catalog.index.ObjectSource;
import io.refcache.model.Ancestry;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.RepositoryException;
import io.refcache.model.StoredObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Questions about first-parent history, each answered with a logarithmic number of loads. The empty
 * hash counts as a commit at depth 0, without keys.
 */
public record CommitGraph(ObjectSource objects) {
  public Commit commit(Hash id) {
    return pick(objects.findAll(List.of(id)), id);
  }

  /** An ancestor can be missing too: a cleanup may be deleting the commit that a client named. */
  private static Commit pick(Map<Hash, StoredObject> loaded, Hash id) {
    if (loaded.get(id) instanceof Commit commit) {
      return commit;
    }
    throw RepositoryException.commitNotFound(id);
  }

  public Index index(Hash id) {
    return new Index(objects, id.isEmpty() ? Hash.EMPTY : commit(id).index());
  }

  public Iterable<IndexEntry> operations(Commit commit) {
    return commit.operationTree().isEmpty()
        ? commit.operations()
        : () -> new Index(objects, commit.operationTree()).scan("", null);
  }

  long depth(Hash id) {
    return id.isEmpty() ? 0 : commit(id).ancestry().depth();
  }

  /** The ancestor at {@code depth}; the commit itself if it is not deeper than that. */
  public Hash ancestorAt(Hash id, long depth) {
    if (depth <= 0) {
      return Hash.EMPTY;
    }
    Hash current = id;
    for (long at = depth(id); at > depth; ) {
      Ancestry ancestry = commit(current).ancestry();
      boolean jumps = ancestry.jumpDepth() >= depth;
      current = jumps ? ancestry.jump() : ancestry.parent();
      at = jumps ? ancestry.jumpDepth() : at - 1;
    }
    return current;
  }

  public boolean isOnChain(Hash ancestor, Hash tip) {
    return ancestor.equals(tip) || ancestorAt(tip, depth(ancestor)).equals(ancestor);
  }

  /** The nearest commit that is not later than {@code time}, even if times are out of order. */
  public Hash asOf(Hash id, Instant time) {
    Hash current = id;
    while (!current.isEmpty()) {
      Commit commit = commit(current);
      if (!Commit.timeOf(commit.meta()).isAfter(time)) {
        break;
      }
      Ancestry ancestry = commit.ancestry();
      current = ancestry.earliestTime().isAfter(time) ? ancestry.jump() : ancestry.parent();
    }
    return current;
  }

  /** The last commit that two first-parent chains share. */
  public Hash forkPoint(Hash one, Hash other) {
    long depth = Math.min(depth(one), depth(other));
    Hash left = ancestorAt(one, depth);
    Hash right = ancestorAt(other, depth);
    while (!left.equals(right)) {
      var loaded = objects.findAll(List.of(left, right));
      Ancestry leftAncestry = pick(loaded, left).ancestry();
      Ancestry rightAncestry = pick(loaded, right).ancestry();
      // Equal depths have equal spans, so the two sides stay level.
      boolean jumps = !leftAncestry.jump().equals(rightAncestry.jump());
      left = jumps ? leftAncestry.jump() : leftAncestry.parent();
      right = jumps ? rightAncestry.jump() : rightAncestry.parent();
    }
    return left;
  }

  /** Up to {@code count} commits of a chain, newest first. Jumps let each load fetch many. */
  public List<Commit> chain(Hash newest, int count) {
    Commit first = commit(newest);
    long top = first.ancestry().depth();
    long bottom = Math.max(1, top - count + 1);
    var byDepth = new HashMap<Long, Commit>();
    List<Commit> latest = List.of(first);
    while (!latest.isEmpty()) {
      latest.forEach(commit -> byDepth.put(commit.ancestry().depth(), commit));
      Set<Hash> wanted = new HashSet<>();
      for (Commit commit : latest) {
        Ancestry ancestry = commit.ancestry();
        if (ancestry.depth() > bottom && !byDepth.containsKey(ancestry.depth() - 1)) {
          wanted.add(ancestry.parent());
        }
        if (ancestry.jumpDepth() >= bottom && !byDepth.containsKey(ancestry.jumpDepth())) {
          wanted.add(ancestry.jump());
        }
      }
      latest = loadAll(wanted);
    }
    var chain = new ArrayList<Commit>();
    for (long depth = top; depth >= bottom; depth--) {
      chain.add(byDepth.get(depth));
    }
    return chain;
  }

  public List<Commit> loadAll(Set<Hash> ids) {
    if (ids.isEmpty()) {
      return List.of();
    }
    var loaded = objects.findAll(ids);
    return ids.stream().map(id -> pick(loaded, id)).toList();
  }
}
