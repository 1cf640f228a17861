package io.refcache.catalog.index;

import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.IndexNode;
import io.refcache.model.StoredObject;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Walks two trees side by side. Each side is a queue of what is left of it, in key order: contents,
 * and subtrees that are not opened yet. A subtree that heads both queues is skipped unread.
 */
final class TreeDiff implements Iterator<Difference> {
  private static final int MOST_READ_AHEAD = 32;

  /** An entry and the level of the node that held it. */
  private record Item(IndexEntry entry, int level) {}

  private final ObjectSource objects;
  private final String from;
  private final @Nullable String until;
  private final Deque<Item> left = new ArrayDeque<>();
  private final Deque<Item> right = new ArrayDeque<>();
  private final Map<Hash, IndexNode> readAhead = new HashMap<>();
  private int opened;
  private @Nullable Difference next;

  TreeDiff(
      ObjectSource objects, Hash leftRoot, Hash rightRoot, String from, @Nullable String until) {
    this.objects = objects;
    this.from = from;
    this.until = until;
    // A root's level and lowest key are unknown until it is read; these make it be opened first.
    if (!leftRoot.isEmpty()) {
      left.add(new Item(IndexEntry.pointer("", leftRoot), Integer.MAX_VALUE));
    }
    if (!rightRoot.isEmpty()) {
      right.add(new Item(IndexEntry.pointer("", rightRoot), Integer.MAX_VALUE));
    }
  }

  @Override
  public boolean hasNext() {
    while (next == null && !(left.isEmpty() && right.isEmpty())) {
      next = step();
    }
    return next != null;
  }

  @Override
  public Difference next() {
    Difference difference = hasNext() ? next : null;
    if (difference == null) {
      throw new NoSuchElementException();
    }
    next = null;
    return difference;
  }

  private @Nullable Difference step() {
    int order =
        left.isEmpty() || right.isEmpty()
            ? Boolean.compare(left.isEmpty(), right.isEmpty())
            : left.element().entry().key().compareTo(right.element().entry().key());
    if (order != 0) {
      Deque<Item> first = order < 0 ? left : right;
      if (first.element().level() > 0) {
        open(first);
        return null;
      }
      IndexEntry entry = first.remove().entry();
      return new Difference(entry.key(), order < 0 ? entry : null, order < 0 ? null : entry);
    }
    Item before = left.element();
    Item after = right.element();
    if (before.entry().target().equals(after.entry().target())) {
      readAhead.remove(left.remove().entry().target());
      right.remove();
    } else if (before.level() == 0 && after.level() == 0) {
      return new Difference(before.entry().key(), left.remove().entry(), right.remove().entry());
    } else {
      if (before.level() >= after.level()) {
        open(left);
      }
      if (after.level() >= before.level()) {
        open(right);
      }
    }
    return null;
  }

  /** Replaces the subtree at the head of a side by those of its children that touch the range. */
  private void open(Deque<Item> side) {
    IndexNode node = take(side.element().entry().target(), side.element().level());
    side.remove();
    List<IndexEntry> entries = node.entries();
    int first = Math.max(0, node.floor(from));
    for (int i = entries.size() - 1; i >= first; i--) {
      String key = entries.get(i).key();
      if ((until == null || key.compareTo(until) < 0)
          && (node.level() > 0 || key.compareTo(from) >= 0)) {
        side.push(new Item(entries.get(i), node.level()));
      }
    }
  }

  private IndexNode take(Hash id, int level) {
    opened++;
    IndexNode node = readAhead.remove(id);
    if (node != null) {
      return node;
    }
    var wanted = new HashSet<Hash>();
    addUnshared(left, right, level, wanted);
    addUnshared(right, left, level, wanted);
    wanted.add(id);
    Map<Hash, StoredObject> loaded = objects.findAll(wanted);
    wanted.remove(id);
    wanted.forEach(
        other -> readAhead.put(other, ObjectSource.pick(loaded, other, IndexNode.class)));
    return ObjectSource.pick(loaded, id, IndexNode.class);
  }

  /** Picks the next siblings that will need opening: the further the walk has come, the more. */
  private void addUnshared(Deque<Item> side, Deque<Item> other, int level, Set<Hash> wanted) {
    var shared = new HashSet<Hash>();
    other.forEach(item -> shared.add(item.entry().target()));
    int room = Math.min(MOST_READ_AHEAD, opened);
    for (Item item : side) {
      Hash id = item.entry().target();
      if (item.level() == level && !shared.contains(id) && !readAhead.containsKey(id)) {
        wanted.add(id);
        if (--room == 0) {
          return;
        }
      }
    }
  }
}
