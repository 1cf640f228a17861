package io.refcache.catalog.writes;

import static java.util.Objects.requireNonNullElse;

import io.refcache.catalog.index.ObjectSource;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.catalog.reads.ContentReader;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.catalog.reads.Resolver;
import io.refcache.catalog.reads.Workspace;
import io.refcache.model.Change;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.Receipt;
import io.refcache.model.Ref;
import io.refcache.model.RefEvent;
import io.refcache.model.RefType;
import io.refcache.model.RefUpdate;
import io.refcache.model.RepositoryException;
import io.refcache.store.RefReader;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;

/** A ref as the writes of a batch have left it so far, and the objects that they made. */
public final class PendingRef {
  private final String name;
  private final @Nullable Ref stored;
  private final Map<Hash, RepositoryException> refused;
  private final Workspace workspace;
  private final Resolver resolver;
  private final Set<Hash> adopted = new HashSet<>();
  private final List<MemoryAccount.Scope> scopes = new ArrayList<>();
  private @Nullable RefUpdate update;
  private final List<RefEvent> events = new ArrayList<>();
  private String caller = "";
  private boolean onlyAdvanced = true;

  /**
   * {@code refused} has the commits that can still be read, but that the database would not let a
   * ref adopt.
   */
  public PendingRef(
      String name,
      @Nullable Ref stored,
      Map<Hash, RepositoryException> refused,
      RefReader refs,
      ObjectSource objects) {
    this.name = name;
    this.stored = stored;
    this.refused = refused;
    this.workspace = new Workspace(objects);
    this.resolver = new Resolver(refs, new CommitGraph(workspace));
  }

  public Workspace workspace() {
    return workspace;
  }

  public Resolver resolver() {
    return resolver;
  }

  public CommitGraph graph() {
    return resolver.graph();
  }

  boolean exists() {
    return stored != null;
  }

  /** The ref before the batch. */
  public Ref stored() {
    if (stored == null) {
      throw RepositoryException.refNotFound(name);
    }
    return stored;
  }

  public Hash tip() {
    return update == null ? stored().tip() : Objects.requireNonNull(update.tip());
  }

  /** Declares that the next change depends on a commit that the ref may not have reached. */
  public void adopt(Hash commit) {
    if (refused.containsKey(commit)) {
      throw refused.get(commit);
    }
    if (!commit.isEmpty()) {
      adopted.add(commit);
    }
  }

  /** Makes a commit and its index nodes, but does not move the ref. */
  public Hash newCommit(CommitFactory.Parents parents, List<IndexEntry> edits, CommitMeta meta) {
    Hash index = graph().index(parents.first()).edit(edits, workspace::add);
    return CommitFactory.create(workspace, null, parents, edits, index, meta);
  }

  /** Who makes the changes from now on. */
  void actFor(String name) {
    caller = name;
  }

  /** Creates the ref, or gives it any type and tip. */
  void set(RefType type, Hash tip, RefEvent.Kind kind, @Nullable String source) {
    onlyAdvanced = false;
    record(
        new RefUpdate(name, stored, type, tip),
        kind,
        source,
        stored == null ? List.of() : differences(tip(), tip));
  }

  /** Moves the ref to a commit that this write has made. */
  public void advanceTo(
      Hash tip, RefEvent.Kind kind, @Nullable String source, List<KeyChange> changes) {
    record(
        RefUpdate.move(stored(), tip),
        kind,
        source,
        changes.stream()
            .filter(KeyChange::changesKey)
            .map(change -> new RefEvent.Key(change.key(), change.type()))
            .distinct()
            .limit(RefEvent.MOST_KEYS + 1L)
            .toList());
  }

  void delete() {
    onlyAdvanced = false;
    record(RefUpdate.delete(stored()), RefEvent.Kind.DELETE, null, List.of());
  }

  /** How many writes have changed the ref. */
  public int changes() {
    return events.size();
  }

  Change toChange(List<Receipt> receipts) {
    return new Change(
        List.of(Objects.requireNonNull(update)),
        workspace.made(),
        adopted,
        receipts,
        List.copyOf(events),
        null,
        changedKeys());
  }

  /** Freshness rests on them, so they come from the two trees, and not from what the writes say. */
  private @Nullable List<Integer> changedKeys() {
    if (!onlyAdvanced
        || events.stream().mapToInt(event -> event.keys().size()).sum() >= Change.MOST_KEYS) {
      return null;
    }
    List<Integer> keys =
        new ContentReader(graph())
            .changedKeys(stored().tip(), tip(), KeyRange.ALL)
            .limit(Change.MOST_KEYS + 1L)
            .map(changed -> Change.hashOf(changed.key()))
            .toList();
    return keys.size() > Change.MOST_KEYS ? null : keys;
  }

  /** Releases what the account is charged from now on, if the draft is discarded. */
  void chargeTo(MemoryAccount memory) {
    scopes.add(memory.scope());
  }

  /** A draft that stands is not discarded: its answers are still to be sent. */
  void discard() {
    scopes.forEach(MemoryAccount.Scope::close);
  }

  /** {@code keys} is null if they are not known. */
  private void record(
      RefUpdate next,
      RefEvent.Kind kind,
      @Nullable String source,
      @Nullable List<RefEvent.Key> keys) {
    update = next;
    events.add(
        new RefEvent(
            kind,
            caller,
            next.tip(),
            requireNonNullElse(source, ""),
            keys == null ? List.of() : keys.subList(0, Math.min(keys.size(), RefEvent.MOST_KEYS)),
            keys != null && keys.size() <= RefEvent.MOST_KEYS));
  }

  /**
   * Null if they cannot be found: a reset is how a damaged branch is mended, so it must not fail
   * for this.
   */
  private @Nullable List<RefEvent.Key> differences(Hash from, Hash to) {
    try {
      return new ContentReader(new CommitGraph(workspace.passing()))
          .changedKeys(from, to, KeyRange.ALL)
          .limit(RefEvent.MOST_KEYS + 1L)
          .toList();
    } catch (RepositoryException | IllegalStateException e) {
      return null;
    }
  }
}
