package io.refcache.repository;

import io.refcache.index.ObjectSource;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Operation;

/**
 * Rebuilds commits that were made elsewhere, under their own ids and without the commit rules. Add
 * parents before their children, and call {@link #flush} before a ref is pointed at a commit.
 * Memory is bounded. Not thread-safe.
 */
public final class CommitImporter {
  private static final int OBJECTS_PER_FLUSH = 2000;
  private static final int MOST_OBJECTS_IN_MEMORY = 10_000;

  private final ObjectSource source;
  private final Consumer<List<EncodedObject>> store;
  private Workspace workspace;

  /** What {@code store} has taken, {@code source} must find. */
  public CommitImporter(ObjectSource source, Consumer<List<EncodedObject>> store) {
    this.source = source;
    this.store = store;
    this.workspace = new Workspace(source);
  }

  /** Those of the commits that are neither stored nor added. */
  public Set<Hash> lacking(Collection<Hash> commits) {
    var lacking = new HashSet<>(commits);
    lacking.remove(Hash.EMPTY);
    var known = workspace.findAll(lacking);
    lacking.removeIf(known::containsKey);
    if (known.size() >= MOST_OBJECTS_IN_MEMORY) {
      flush();
    }
    return lacking;
  }

  /**
   * Builds a commit, which is stored by a later call of this method or of {@link #flush}.
   *
   * @param parents the first parent and then any merged ones; none, or the empty hash, for a root
   * @param meta its hash and parents are ignored
   * @param operations what changes against the first parent; contents must carry their ids. Of two
   *     operations on one key, the put counts.
   */
  public void add(Hash id, List<Hash> parents, CommitMeta meta, List<Operation> operations) {
    var edits = new TreeMap<String, IndexEntry>();
    var contents = new ArrayList<EncodedObject>();
    for (Operation operation : operations) {
      String key = Value.keyOf(operation.getKey());
      if (operation instanceof Operation.Put put) {
        Value value = Value.of(key, put.getContent());
        contents.add(value.object());
        edits.put(key, value.entry());
      } else if (operation instanceof Operation.Delete) {
        edits.putIfAbsent(key, IndexEntry.removal(key));
      }
    }
    var graph = new CommitGraph(workspace);
    Hash first = parents.isEmpty() ? Hash.EMPTY : parents.get(0);
    // Loads the nodes to be edited level by level, rather than one by one.
    graph.index(first).find(edits.keySet());
    List<Hash> merged = parents.stream().skip(1).filter(parent -> !parent.isEmpty()).toList();
    long lowestMerged = Long.MAX_VALUE;
    for (Hash parent : merged) {
      graph.commit(parent);
      lowestMerged = Math.min(lowestMerged, MergeBase.find(graph, first, parent).lowestMerged());
    }
    contents.forEach(workspace::add);
    CommitFactory.create(
        workspace,
        id,
        new CommitFactory.Parents(first, merged, lowestMerged),
        List.copyOf(edits.values()),
        meta.toBuilder().hash(null).parentCommitHashes(List.of()).build());
    if (workspace.mark() >= OBJECTS_PER_FLUSH) {
      flush();
    }
  }

  /** Stores what was added. Each object comes after all that it refers to. */
  public void flush() {
    if (workspace.mark() > 0) {
      store.accept(workspace.made());
    }
    workspace = new Workspace(source);
  }
}
