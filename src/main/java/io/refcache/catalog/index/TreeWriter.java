package io.refcache.catalog.index;

import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.IndexNode;
import io.refcache.model.codec.ObjectCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Makes one new tree, from left to right.
 *
 * <p>Each level has a run of entries that are not in a node yet; the runs of higher levels hold
 * lower keys. Edited leaves are poured into the lowest run. A subtree without edits joins a run as
 * one pointer, once the runs below it have been cut into nodes. If one of those is too light to be
 * a node, the subtree is opened and fills it up instead. So every node, except the last of its
 * level, has at least two entries, which bounds the depth whatever the keys and the order of edits.
 */
final class TreeWriter {
  /** An entry weighs as much as its key is long, but at least this. */
  private static final int LEAST_ENTRY_WEIGHT = 80;

  private static final int FULL_NODE = 32 * LEAST_ENTRY_WEIGHT;

  /** More than the longest key: 500 characters and 19 separators. */
  private static final int LIGHTEST_NODE = FULL_NODE / 4;

  private final ObjectSource objects;
  private final Consumer<EncodedObject> newNodes;
  private final List<List<IndexEntry>> runs = new ArrayList<>();

  TreeWriter(ObjectSource objects, Consumer<EncodedObject> newNodes) {
    this.objects = objects;
    this.newNodes = newNodes;
  }

  Hash build(List<IndexEntry> entries) {
    run(0).addAll(entries);
    return finish();
  }

  Hash edit(Hash root, List<IndexEntry> edits) {
    if (root.isEmpty()) {
      editLeaf(List.of(), edits);
    } else {
      editNode(objects.load(root, IndexNode.class), edits);
    }
    return finish();
  }

  private void editNode(IndexNode node, List<IndexEntry> edits) {
    List<IndexEntry> entries = node.entries();
    if (node.level() == 0) {
      editLeaf(entries, edits);
      return;
    }
    int start = 0;
    for (int child = 0; child < entries.size(); child++) {
      int end = child + 1 == entries.size() ? edits.size() : start;
      while (end < edits.size() && isBefore(edits.get(end), entries.get(child + 1))) {
        end++;
      }
      if (end == start) {
        keep(entries.get(child), node.level());
      } else {
        editNode(open(entries.get(child)), edits.subList(start, end));
      }
      start = end;
    }
  }

  private void editLeaf(List<IndexEntry> entries, List<IndexEntry> edits) {
    List<IndexEntry> run = run(0);
    int next = 0;
    for (IndexEntry edit : edits) {
      while (next < entries.size() && isBefore(entries.get(next), edit)) {
        run.add(entries.get(next++));
      }
      if (next < entries.size() && entries.get(next).key().equals(edit.key())) {
        next++;
      }
      if (!edit.isRemoval()) {
        run.add(edit);
      }
    }
    run.addAll(entries.subList(next, entries.size()));
  }

  /** Carries over an entry of an old node of {@code level}. */
  private void keep(IndexEntry entry, int level) {
    for (int below = 0; below < level; below++) {
      List<IndexEntry> run = run(below);
      if (!run.isEmpty() && weight(run) < LIGHTEST_NODE) {
        open(entry).entries().forEach(child -> keep(child, level - 1));
        return;
      }
      cut(below);
    }
    run(level).add(entry);
  }

  private Hash finish() {
    for (int level = 0; level < runs.size(); level++) {
      List<IndexEntry> run = run(level);
      boolean isTop = runs.subList(level + 1, runs.size()).stream().allMatch(List::isEmpty);
      if (level > 0 && isTop && run.size() == 1) {
        return run.get(0).target();
      }
      cut(level);
    }
    return Hash.EMPTY;
  }

  /** Turns a run into nodes of about equal weight. */
  private void cut(int level) {
    List<IndexEntry> run = run(level);
    if (run.isEmpty()) {
      return;
    }
    long total = weight(run);
    long pieces = (total + FULL_NODE - 1) / FULL_NODE;
    long piece = 1;
    long passed = 0;
    int start = 0;
    for (int end = 1; end <= run.size(); end++) {
      passed += weight(run.get(end - 1));
      if (passed * pieces >= total * piece) {
        EncodedObject node = ObjectCodec.encodeNode(level, run.subList(start, end));
        newNodes.accept(node);
        run(level + 1).add(IndexEntry.pointer(run.get(start).key(), node.object().id()));
        start = end;
        piece++;
      }
    }
    run.clear();
  }

  private IndexNode open(IndexEntry pointer) {
    return objects.load(pointer.target(), IndexNode.class);
  }

  private List<IndexEntry> run(int level) {
    while (runs.size() <= level) {
      runs.add(new ArrayList<>(40));
    }
    return runs.get(level);
  }

  private static boolean isBefore(IndexEntry left, IndexEntry right) {
    return left.key().compareTo(right.key()) < 0;
  }

  private static long weight(List<IndexEntry> entries) {
    long weight = 0;
    for (IndexEntry entry : entries) {
      weight += weight(entry);
    }
    return weight;
  }

  private static int weight(IndexEntry entry) {
    return Math.max(LEAST_ENTRY_WEIGHT, entry.key().length());
  }
}
