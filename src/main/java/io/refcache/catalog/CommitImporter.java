package io.refcache.catalog;

import com.google.common.collect.Lists;
import io.refcache.catalog.index.Index;
import io.refcache.catalog.index.ObjectSource;
import io.refcache.catalog.merge.MergeBase;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.catalog.reads.Workspace;
import io.refcache.catalog.writes.CommitFactory;
import io.refcache.catalog.writes.PreparedContent;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.TooLargeException;
import io.refcache.support.MemoryAccount;
import io.refcache.support.MemoryBudget;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Operation;

/**
 * Rebuilds commits that were made elsewhere, under their own ids and without the commit rules. Add
 * parents before their children, and call {@link #flush} before a ref is pointed at a commit.
 * Beyond the commit being added, memory is bounded. Not thread-safe.
 */
public final class CommitImporter {
  private static final int OBJECTS_PER_FLUSH = 2000;
  private static final int HEAP_BYTES_PER_FLUSH = 16 << 20;

  /** Each edit may load and replace a leaf of its own. */
  private static final int EDITS_PER_PASS = 1000;

  private static final int HEAP_BYTES_PER_SEARCH = 36 << 20;

  private final ObjectSource source;
  private final Consumer<List<EncodedObject>> store;
  private final Set<Hash> pending = new HashSet<>();
  private Workspace workspace;
  private Hash inherited = Hash.EMPTY;

  /** What {@code store} has taken, {@code source} must find. */
  public CommitImporter(ObjectSource source, Consumer<List<EncodedObject>> store) {
    this.source = source;
    this.store = store;
    this.workspace = new Workspace(source);
  }

  /** Whether the commit was added, and is not stored yet. */
  public boolean isPending(Hash commit) {
    return pending.contains(commit);
  }

  /**
   * Adds keys that the next commit, a root, holds without an operation. So does the commit at which
   * a history was cut.
   */
  public void inherit(Map<ContentKey, Content> contents) {
    var edits = new TreeMap<String, IndexEntry>();
    contents.forEach((key, content) -> put(key, content, edits));
    inherited = edit(inherited, List.copyOf(edits.values()));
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
    for (Operation operation : operations) {
      if (operation instanceof Operation.Put put) {
        put(put.getKey(), put.getContent(), edits);
      } else if (operation instanceof Operation.Delete) {
        String key = PreparedContent.keyOf(operation.getKey());
        edits.putIfAbsent(key, IndexEntry.removal(key));
      }
    }
    Hash first = parents.isEmpty() ? Hash.EMPTY : parents.get(0);
    List<Hash> merged = parents.stream().skip(1).filter(parent -> !parent.isEmpty()).toList();
    long lowestMerged = Long.MAX_VALUE;
    for (Hash parent : merged) {
      lowestMerged = Math.min(lowestMerged, lowestMerged(first, parent));
    }
    var ancestry = new CommitFactory.Parents(first, merged, lowestMerged);
    List<IndexEntry> entries = List.copyOf(edits.values());
    Hash index =
        edit(first.isEmpty() ? inherited : new CommitGraph(workspace).index(first).root(), entries);
    inherited = Hash.EMPTY;
    CommitMeta own = meta.toBuilder().hash(null).parentCommitHashes(List.of()).build();
    pending.add(CommitFactory.create(workspace, id, ancestry, entries, index, own));
    flushIfFull();
  }

  /** Stores what was added. Each object comes after all that it refers to. */
  public void flush() {
    if (workspace.mark() > 0) {
      store.accept(workspace.made());
    }
    workspace = new Workspace(source);
    pending.clear();
  }

  private void put(ContentKey key, Content content, Map<String, IndexEntry> edits) {
    PreparedContent value = PreparedContent.of(PreparedContent.keyOf(key), content);
    workspace.add(value.object());
    flushIfFull();
    edits.put(value.entry().key(), value.entry());
  }

  /** The few nodes that a later pass replaces are stored too, and left to a cleanup. */
  private Hash edit(Hash root, List<IndexEntry> edits) {
    Hash edited = root;
    for (List<IndexEntry> pass : Lists.partition(edits, EDITS_PER_PASS)) {
      var index = new Index(workspace, edited);
      // Loads the nodes to be edited level by level, rather than one by one.
      index.find(pass.stream().map(IndexEntry::key).toList());
      edited = index.edit(pass, workspace::add);
      flushIfFull();
    }
    return edited;
  }

  /** A lower bound. Zero is always one, and only keeps later searches from skipping this merge. */
  private long lowestMerged(Hash first, Hash merged) {
    var graph = new CommitGraph(workspace);
    var lowest = new AtomicLong();
    try (var memory = new MemoryAccount(new MemoryBudget(HEAP_BYTES_PER_SEARCH), () -> false)) {
      memory.run(() -> lowest.set(MergeBase.find(graph, first, merged).lowestMerged()));
      return lowest.get();
    } catch (TooLargeException e) {
      return 0;
    } finally {
      flushIfFull();
    }
  }

  private void flushIfFull() {
    if (workspace.mark() >= OBJECTS_PER_FLUSH || workspace.heapBytes() >= HEAP_BYTES_PER_FLUSH) {
      flush();
    }
  }
}
