package io.refcache.catalog.index;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.IndexNode;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One version of a copy-on-write B+ tree. Keys are those of {@link IndexEntry}; ranges include
 * {@code from} and exclude {@code until}, which is null for no bound.
 *
 * @param root the empty hash for a tree without keys
 */
public record Index(ObjectSource objects, Hash root) {
  /** Bounds the nodes that a look-up holds at once. */
  private static final int KEYS_PER_DESCENT = 1024;

  /** The entry of one key, or null. */
  public @Nullable IndexEntry find(String key) {
    for (Hash id = root; !id.isEmpty(); ) {
      IndexNode node = objects.load(id, IndexNode.class);
      int floor = node.floor(key);
      if (floor < 0) {
        return null;
      }
      IndexEntry entry = node.entries().get(floor);
      if (node.level() == 0) {
        return entry.key().equals(key) ? entry : null;
      }
      id = entry.target();
    }
    return null;
  }

  /** The entries of those keys that exist, with one load for each level of the tree. */
  public Map<String, IndexEntry> find(Collection<String> keys) {
    var found = new HashMap<String, IndexEntry>();
    if (!root.isEmpty()) {
      Lists.partition(List.copyOf(keys), KEYS_PER_DESCENT).forEach(some -> descend(some, found));
    }
    return found;
  }

  private void descend(List<String> keys, Map<String, IndexEntry> found) {
    // The node that each key has reached, or the empty hash once its search is over.
    var positions = new Hash[keys.size()];
    Arrays.fill(positions, root);
    Set<Hash> level = Set.of(root);
    while (!level.isEmpty()) {
      var loaded = objects.findAll(level);
      level = new HashSet<>();
      for (int i = 0; i < positions.length; i++) {
        if (positions[i].isEmpty()) {
          continue;
        }
        IndexNode node = ObjectSource.pick(loaded, positions[i], IndexNode.class);
        positions[i] = Hash.EMPTY;
        int floor = node.floor(keys.get(i));
        if (floor < 0) {
          continue;
        }
        IndexEntry entry = node.entries().get(floor);
        if (node.level() > 0) {
          positions[i] = entry.target();
          level.add(entry.target());
        } else if (entry.key().equals(keys.get(i))) {
          found.put(entry.key(), entry);
        }
      }
    }
  }

  /** The entries of a range, lazily and in key order. */
  public Iterator<IndexEntry> scan(String from, @Nullable String until) {
    return Iterators.transform(
        new TreeDiff(objects, Hash.EMPTY, root, from, until),
        added -> Objects.requireNonNull(added.to()));
  }

  /** What leads from this tree to {@code other}, lazily and in key order. */
  public Iterator<Difference> diff(Index other, String from, @Nullable String until) {
    return new TreeDiff(objects, root, other.root, from, until);
  }

  /**
   * Applies edits in one pass, and returns the new root.
   *
   * @param edits puts and removals of distinct keys, in key order
   * @param newNodes receives every node that was made; the new root reaches them all
   */
  public Hash edit(List<IndexEntry> edits, Consumer<EncodedObject> newNodes) {
    return edits.isEmpty() ? root : new TreeWriter(objects, newNodes).edit(root, edits);
  }

  /** Makes a tree of just these entries, in which removals are entries like any other. */
  public static Hash build(List<IndexEntry> entries, Consumer<EncodedObject> newNodes) {
    return new TreeWriter(ids -> Map.of(), newNodes).build(entries);
  }
}
