package io.refcache.repository;

import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefType;
import io.refcache.store.ObjectStore;
import io.refcache.store.RefStore;
import java.time.Clock;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.CommitResponse;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.DiffResponse.DiffEntry;
import org.projectnessie.model.EntriesResponse.Entry;
import org.projectnessie.model.LogResponse.LogEntry;
import org.projectnessie.model.MergeResponse;
import org.projectnessie.model.Operation;
import org.projectnessie.model.Reference;
import org.projectnessie.model.ReferenceHistoryResponse;
import org.projectnessie.model.ReferenceMetadata;

/**
 * The versioned catalog. Thread-safe; a node has one, so that its writes to a ref share a queue.
 *
 * <p>Every method, and every iterator that one returns, may block. A refusal is a {@link
 * RepositoryException}; {@link io.refcache.model.OverloadedException} also means that nothing was
 * changed; after {@link io.refcache.model.UnavailableException} a write may have been applied.
 * Iterators load as they go, in bounded memory.
 */
public final class Repository {
  public Repository(
      RefStore refs, ObjectStore objects, String defaultBranch, Clock clock, int maxQueuedWrites) {}

  /**
   * Reads the ref, if one is named, and follows the steps. The commit exists or is the empty hash;
   * it need not be reachable from the ref.
   *
   * @param role what an error calls the hash, such as "Expected hash"
   */
  public Resolved resolve(Revision revision, String role) {
    throw new UnsupportedOperationException();
  }

  /** As {@link #resolve(Revision, String)}, for a caller that has the named ref already. */
  public Resolved resolve(@Nullable Ref ref, Revision revision, String role) {
    throw new UnsupportedOperationException();
  }

  /** The contents of those keys that exist, in the order asked for. */
  public Map<ContentKey, Content> contents(Hash commit, Collection<ContentKey> keys) {
    throw new UnsupportedOperationException();
  }

  /** In key order. {@code filter} sees each entry before its content is loaded. */
  public Iterator<Entry> entries(
      Hash commit, KeyRange range, Predicate<Entry> filter, boolean withContent) {
    throw new UnsupportedOperationException();
  }

  /** In key order. {@code filter} sees each key before its contents are loaded. */
  public Iterator<DiffEntry> diff(
      Hash from, Hash to, KeyRange range, Predicate<ContentKey> filter) {
    throw new UnsupportedOperationException();
  }

  /**
   * The first-parent history, newest first. To resume, pass the hash of the next entry.
   *
   * @param oldest the last commit to return; null, or one that is not met, for all
   */
  public Iterator<LogEntry> history(Hash newest, @Nullable Hash oldest, boolean withOperations) {
    throw new UnsupportedOperationException();
  }

  /** What {@code fetch=ALL} adds to a ref; null if there is nothing to tell. */
  public @Nullable ReferenceMetadata metadata(Ref ref, Hash defaultBranchTip) {
    throw new UnsupportedOperationException();
  }

  /** The latest tips of a ref, and a check of its newest {@code commitsToScan} commits, if any. */
  public ReferenceHistoryResponse recentChanges(Ref ref, int commitsToScan) {
    throw new UnsupportedOperationException();
  }

  public Reference create(String name, RefType type, Revision source, WriteContext context) {
    throw new UnsupportedOperationException();
  }

  /**
   * Moves a ref that is at exactly the hash of {@code ref}.
   *
   * @param type the type that the ref must have; null for either
   */
  public Reference assign(
      Revision ref, @Nullable RefType type, Revision target, WriteContext context) {
    throw new UnsupportedOperationException();
  }

  /** Deletes a ref that is at exactly the hash of {@code ref}, and returns it as it was. */
  public Reference delete(Revision ref, @Nullable RefType type, WriteContext context) {
    throw new UnsupportedOperationException();
  }

  /** Commits unless a key of {@code operations} has changed since the hash of {@code branch}. */
  public CommitResponse commit(
      Revision branch, CommitMeta meta, List<Operation> operations, WriteContext context) {
    throw new UnsupportedOperationException();
  }

  /**
   * Applies what {@code source} changed since the merge base, as one commit.
   *
   * @param meta null, or with an empty message, for a message that names both sides
   */
  public MergeResponse merge(
      Revision branch,
      Revision source,
      @Nullable CommitMeta meta,
      MergeOptions options,
      WriteContext context) {
    throw new UnsupportedOperationException();
  }

  /**
   * Applies consecutive commits, oldest first, each as a commit of its own.
   *
   * @param message replaces the message if there is just one commit
   */
  public MergeResponse transplant(
      Revision branch,
      List<Revision> commits,
      @Nullable String message,
      MergeOptions options,
      WriteContext context) {
    throw new UnsupportedOperationException();
  }
}
