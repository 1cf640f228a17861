package io.refcache.catalog;

import static java.util.Objects.requireNonNull;

import io.refcache.catalog.merge.Combinations;
import io.refcache.catalog.merge.MergeBase;
import io.refcache.catalog.merge.MergeOptions;
import io.refcache.catalog.merge.MergeWrites;
import io.refcache.catalog.merge.Trails;
import io.refcache.catalog.reads.ChunkedIterator;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.catalog.reads.ContentReader;
import io.refcache.catalog.reads.HistoryReader;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.catalog.reads.KeysOfHistory;
import io.refcache.catalog.reads.RefReports;
import io.refcache.catalog.reads.Resolved;
import io.refcache.catalog.reads.Resolver;
import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.CommitMetadata;
import io.refcache.catalog.writes.CommitWrite;
import io.refcache.catalog.writes.PendingRef;
import io.refcache.catalog.writes.RefLifecycle;
import io.refcache.catalog.writes.RefWrite;
import io.refcache.catalog.writes.RestoredRef;
import io.refcache.catalog.writes.TargetBranch;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.catalog.writes.WriteQueues;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefEvent;
import io.refcache.model.RefType;
import io.refcache.model.RepositoryException;
import io.refcache.model.StoredContent;
import io.refcache.store.ChangeLog;
import io.refcache.store.Horizon;
import io.refcache.store.ObjectStore;
import io.refcache.store.RefStore;
import io.refcache.support.MemoryAccount;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.error.ErrorCode;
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

/**
 * The versioned catalog. Thread-safe; a node has one, so that its writes to a ref share a queue.
 *
 * <p>Every method, and every iterator that one returns, may block. A refusal is a {@link
 * RepositoryException}; {@link io.refcache.model.OverloadedException} also means that nothing was
 * changed; after {@link io.refcache.model.OutcomeUnknownException} a write may have been applied.
 * Iterators load as they go, in bounded memory.
 */
public final class Repository {
  private final RefStore refs;
  private final CommitGraph graph;
  private final Resolver resolver;
  private final ContentReader contents;
  private final RefReports refReports;
  private final KeysOfHistory keysOfHistory;
  private final RefLifecycle refWrites;
  private final WriteQueues queues;
  private final Clock clock;
  private final int maxMergeKeys;

  /** A repository in which only memory limits a merge. */
  public Repository(
      RefStore refs, ObjectStore objects, String defaultBranch, Clock clock, int maxQueuedWrites) {
    this(refs, objects, defaultBranch, clock, maxQueuedWrites, Integer.MAX_VALUE);
  }

  public Repository(
      RefStore refs,
      ObjectStore objects,
      String defaultBranch,
      Clock clock,
      int maxQueuedWrites,
      int maxMergeKeys) {
    this.graph =
        new CommitGraph(
            ids -> {
              // Every long piece of work comes by here, cached or not.
              MemoryAccount.current().requireWanted();
              return objects.findAll(ids);
            });
    this.refs = refs;
    this.resolver = new Resolver(refs, graph);
    this.contents = new ContentReader(graph);
    this.refReports = new RefReports(refs, graph, defaultBranch);
    this.keysOfHistory = new KeysOfHistory(graph);
    this.refWrites = new RefLifecycle(defaultBranch);
    this.queues = new WriteQueues(refs, graph.objects(), maxQueuedWrites);
    this.clock = clock;
    this.maxMergeKeys = maxMergeKeys;
  }

  /**
   * Reads the ref, if one is named, and follows the steps. The commit exists or is the empty hash;
   * it need not be reachable from the ref.
   *
   * @param role what an error calls the hash, such as "Expected hash"
   */
  public Resolved resolve(Revision revision, String role) {
    return resolver.resolve(revision, role);
  }

  /** As {@link #resolve(Revision, String)}, for a caller that has the named ref already. */
  public Resolved resolve(@Nullable Ref ref, Revision revision, String role) {
    return resolver.resolve(ref, revision, role);
  }

  /** Whether {@code commit} is in the first-parent history of {@code tip}. */
  public boolean isInHistory(Hash commit, Hash tip) {
    return graph.isOnChain(commit, tip);
  }

  /** The newest commit that both reach, through merges too. */
  public Hash mergeBase(Hash one, Hash other) {
    try (var memory = MemoryAccount.current().scope()) {
      return MergeBase.find(graph, one, other).newest();
    }
  }

  /**
   * How many commits {@code tip} reaches and {@code other} does not, but no more than {@code most}.
   */
  public int countOnlyIn(Hash tip, Hash other, int most) {
    var count = new AtomicInteger();
    try (var memory = MemoryAccount.current().scope()) {
      MergeBase.anyOnlyIn(
          graph, List.of(tip), List.of(other), commit -> count.incrementAndGet() == most);
    }
    return count.get();
  }

  public Trails trails() {
    return new Trails(graph);
  }

  /** The keys that differ, in order and without their contents. */
  public Stream<RefEvent.Key> changedKeys(Hash from, Hash to, KeyRange range) {
    return contents.changedKeys(from, to, range);
  }

  /** The keys that a commit's message may name. The type is null unless the commit puts the key. */
  public void forEachNamedKey(Hash commit, BiConsumer<ContentKey, Content.@Nullable Type> action) {
    var named = graph.commit(commit);
    NamedKeys.forEach(graph, named, named.meta().getMessage(), action);
  }

  /** All keys that the first-parent history of {@code tip} shows, some more than once. */
  public void forEachKeyOfHistory(Hash tip, BiConsumer<ContentKey, Content.Type> action) {
    keysOfHistory.forEach(tip, action);
  }

  /** Refuses a commit whose tables' files may be gone. Those of a tip never are. */
  public void requireFiles(Resolved at, Horizon horizon) {
    Ref ref = at.ref();
    if ((ref == null || !ref.tip().equals(at.commit()))
        && horizon.isExpired(graph.commit(at.commit()))) {
      throw RepositoryException.commitExpired(at.commit());
    }
  }

  /** Null if the key does not exist. The id stays the same until the content changes. */
  public @Nullable StoredContent content(Hash commit, ContentKey key) {
    return contents.find(commit, key);
  }

  /** The contents of those keys that exist, in the order asked for. */
  public Map<ContentKey, Content> contents(Hash commit, Collection<ContentKey> keys) {
    return contents.find(commit, keys);
  }

  /** As {@link #contents}, but loaded as they are taken. */
  public Iterator<Entry> entries(Hash commit, Collection<ContentKey> keys) {
    return contents.entries(commit, keys);
  }

  /** In key order. {@code filter} sees each entry before its content is loaded. */
  public Iterator<Entry> entries(
      Hash commit, KeyRange range, Predicate<Entry> filter, boolean withContent) {
    return contents.entries(commit, range, filter, withContent);
  }

  /**
   * The entries one level below {@code parent}, in key order and without contents, from the name
   * {@code first} on.
   */
  public Iterator<Entry> children(Hash commit, ContentKey parent, String first) {
    return contents.children(commit, parent, first);
  }

  /** In key order. {@code filter} sees each key before its contents are loaded. */
  public Iterator<DiffEntry> diff(
      Hash from, Hash to, KeyRange range, Predicate<ContentKey> filter) {
    return contents.diff(from, to, range, filter);
  }

  /**
   * The first-parent history, newest first. To resume, pass the hash of the next entry.
   *
   * @param oldest the last commit to return; null, or one that is not met, for all
   */
  public Iterator<LogEntry> history(Hash newest, @Nullable Hash oldest, boolean withOperations) {
    return HistoryReader.read(graph, newest, oldest, withOperations);
  }

  /** The refs with what {@code fetch=ALL} adds, for those that {@code wanted} accepts. */
  public Iterator<Reference> describe(
      Iterator<Ref> refs, Hash defaultBranchTip, Predicate<Ref> wanted) {
    return ChunkedIterator.convert(
        refs, ref -> true, some -> refReports.describe(some, defaultBranchTip, wanted));
  }

  /** The latest tips of a ref, and a check of its newest {@code commitsToScan} commits, if any. */
  public ReferenceHistoryResponse recentChanges(Ref ref, int commitsToScan) {
    return refReports.recentChanges(ref, commitsToScan);
  }

  public Reference create(String name, RefType type, Revision source, WriteContext context) {
    return queues.submit(name, refWrites.create(name, type, source), context);
  }

  /**
   * Moves a ref that is at exactly the hash of {@code ref}.
   *
   * @param type the type that the ref must have; null for either
   */
  public Reference assign(
      Revision ref, @Nullable RefType type, Revision target, WriteContext context) {
    String name = nameOf(ref, "Assignment target must be a branch or a tag.");
    return queues.submit(name, refWrites.assign(ref, type, target), context);
  }

  /** Deletes a ref that is at exactly the hash of {@code ref}, and returns it as it was. */
  public Reference delete(Revision ref, @Nullable RefType type, WriteContext context) {
    String name = nameOf(ref, "Only a branch or a tag can be deleted.");
    return queues.submit(name, refWrites.delete(ref, type), context);
  }

  /** Commits unless a key of {@code operations} has changed since the hash of {@code branch}. */
  public CommitResponse commit(
      Revision branch, CommitMeta meta, List<Operation> operations, WriteContext context) {
    var target = new TargetBranch(branch, "commit");
    var commit = new CommitWrite(target, meta, operations, Map.of(), clock, context);
    return queues.submit(target.name(), commit.toWrite(), context);
  }

  /**
   * A commit of a protocol that has its answer before the commit is made.
   *
   * @param basis the commit that it was planned against
   * @param newIds for contents that are put without an id. No other content may have them.
   * @param operations none if there is nothing to commit
   */
  public record Planned(
      Hash basis,
      CommitMeta meta,
      List<Operation> operations,
      Map<ContentKey, UUID> newIds,
      String receipt) {}

  /** Returns its receipt, or that of an earlier write with the same idempotency key. */
  public String commit(String branch, Planned planned, WriteContext context) {
    return queues.submit(branch, toWrite(branch, planned, context), context);
  }

  /**
   * As the other, but planned inside the branch's queue, anew for each attempt. All other writes
   * wait for that, and so cannot starve it.
   */
  public String commitInTurn(String branch, Function<Hash, Planned> planner, WriteContext context) {
    return queues.submit(
        branch,
        new RefWrite<>(
            String.class,
            RefWrite.WHOLE_BATCH,
            draft -> {
              Planned planned = planner.apply(draft.tip());
              return planned.operations().isEmpty()
                  ? planned.receipt()
                  : toWrite(branch, planned, context).plan().apply(draft);
            }),
        context);
  }

  private RefWrite<String> toWrite(String branch, Planned planned, WriteContext context) {
    var target = new TargetBranch(new Revision(branch, planned.basis(), List.of()), "commit");
    var write =
        new CommitWrite(
                target, planned.meta(), planned.operations(), planned.newIds(), clock, context)
            .toWrite();
    return new RefWrite<>(
        String.class, write.weight(), write.plan().andThen(response -> planned.receipt()));
  }

  /** What was stored for a write that has been applied, if this is a retry of one. */
  public Optional<String> findReceipt(String refName, WriteContext.Idempotency request) {
    return Optional.ofNullable(refs.findReceipts(refName, Set.of(request.key())).get(request.key()))
        .map(request::resultOf);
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
      Combinations combinations,
      WriteContext context) {
    MergeWrites writes = writes(branch, "merge", options, combinations, context);
    return submit(writes, writes.merge(source, meta), context);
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
      Combinations combinations,
      WriteContext context) {
    MergeWrites writes = writes(branch, "transplant", options, combinations, context);
    return submit(writes, writes.transplant(commits, message), context);
  }

  /**
   * Undoes a commit of the branch, by a new one. Later changes stay, unless the options force it;
   * those that cannot stay are conflicts.
   *
   * @param meta with an empty message, for one that names the commit
   */
  public MergeResponse revert(
      Revision branch,
      Revision commit,
      CommitMeta meta,
      MergeOptions options,
      Combinations combinations,
      WriteContext context) {
    MergeWrites writes = writes(branch, TargetBranch.UNDO, options, combinations, context);
    return submit(writes, writes.revert(commit, meta), context);
  }

  /**
   * Gives a key the content that it had in an earlier commit. A change since the hash of {@code
   * branch}, if it has one, is a conflict.
   */
  public MergeResponse restore(
      Revision branch,
      ContentKey key,
      Revision commit,
      CommitMeta meta,
      MergeOptions options,
      Combinations combinations,
      WriteContext context) {
    MergeWrites writes = writes(branch, TargetBranch.UNDO, options, combinations, context);
    return submit(writes, writes.restore(key, commit, meta), context);
  }

  /**
   * Undoes the latest deletion or assignment of a ref. {@code check} is told whether the ref
   * exists, and refuses by throwing.
   */
  public RestoredRef restoreRef(
      String name, ChangeLog log, boolean force, Consumer<Boolean> check, WriteContext context) {
    return queues.submit(
        name, refWrites.restore(name, () -> log.lastReset(name), force, check), context);
  }

  private MergeWrites writes(
      Revision branch,
      String verb,
      MergeOptions options,
      Combinations combinations,
      WriteContext context) {
    return new MergeWrites(
        new TargetBranch(branch, verb),
        options,
        maxMergeKeys,
        combinations,
        new CommitMetadata(clock, context.committer()),
        context.check());
  }

  private MergeResponse submit(
      MergeWrites writes, RefWrite<MergeResponse> write, WriteContext context) {
    String name = writes.target().name();
    WriteContext left = context;
    while (true) {
      long began = System.nanoTime();
      try {
        // Alone, so that no failure of the storage is another write's too.
        return queues.submit(
            name,
            writes.combinations().worksInQueue()
                ? new RefWrite<>(write.answerType(), RefWrite.WHOLE_BATCH, write.plan())
                : write,
            left);
      } catch (Combinations.TrialNeeded e) {
        left = left.after(Duration.ofNanos(System.nanoTime() - began));
        writes.combinations().runTrial(() -> wouldChange(name, write));
      }
    }
  }

  /** Plans against the tip, outside the queue. A refusal is left to the attempt that counts. */
  private boolean wouldChange(String name, RefWrite<?> write) {
    var draft = new PendingRef(name, refs.find(name).orElse(null), Map.of(), refs, graph.objects());
    try {
      requireNonNull(write.plan().apply(draft));
    } catch (RepositoryException e) {
      if (e.code() != ErrorCode.REFERENCE_CONFLICT) {
        throw e;
      }
    }
    return draft.changes() > 0;
  }

  private static String nameOf(Revision ref, String refusal) {
    String name = ref.name();
    if (name == null) {
      throw RepositoryException.badRequest(refusal);
    }
    return name;
  }
}
