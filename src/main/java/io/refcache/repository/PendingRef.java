package io.refcache.repository;

import io.refcache.index.ObjectSource;
import io.refcache.model.Change;
import io.refcache.model.Hash;
import io.refcache.model.Receipt;
import io.refcache.model.Ref;
import io.refcache.model.RefType;
import io.refcache.model.RefUpdate;
import io.refcache.store.RefReader;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A ref as the writes of a batch have left it so far, and the objects that they made. */
final class PendingRef {
  private final String name;
  private final @Nullable Ref stored;
  private final Map<Hash, RepositoryException> refused;
  private final Workspace workspace;
  private final Resolver resolver;
  private final Set<Hash> adopted = new HashSet<>();
  private final List<MemoryAccount.Scope> scopes = new ArrayList<>();
  private @Nullable RefUpdate update;
  private int changes;

  /**
   * {@code refused} has the commits that can still be read, but that the database would not let a
   * ref adopt.
   */
  PendingRef(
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

  Workspace workspace() {
    return workspace;
  }

  Resolver resolver() {
    return resolver;
  }

  CommitGraph graph() {
    return resolver.graph();
  }

  boolean exists() {
    return stored != null;
  }

  /** The ref before the batch. */
  Ref stored() {
    if (stored == null) {
      throw RepositoryException.refNotFound(name);
    }
    return stored;
  }

  Hash tip() {
    return update == null ? stored().tip() : Objects.requireNonNull(update.tip());
  }

  /** Declares that the next change depends on a commit that the ref may not have reached. */
  void adopt(Hash commit) {
    if (refused.containsKey(commit)) {
      throw refused.get(commit);
    }
    if (!commit.isEmpty()) {
      adopted.add(commit);
    }
  }

  void create(RefType type, Hash tip) {
    change(RefUpdate.create(name, type, tip));
  }

  void moveTo(Hash tip) {
    change(RefUpdate.move(stored(), tip));
  }

  void delete() {
    change(RefUpdate.delete(stored()));
  }

  /** How many writes have changed the ref. */
  int changes() {
    return changes;
  }

  Change toChange(List<Receipt> receipts) {
    return new Change(List.of(Objects.requireNonNull(update)), workspace.made(), adopted, receipts);
  }

  /** Releases what the account is charged from now on, if the draft is discarded. */
  void chargeTo(MemoryAccount memory) {
    scopes.add(memory.scope());
  }

  /** A draft that stands is not discarded: its answers are still to be sent. */
  void discard() {
    scopes.forEach(MemoryAccount.Scope::close);
  }

  private void change(RefUpdate next) {
    update = next;
    changes++;
  }
}
