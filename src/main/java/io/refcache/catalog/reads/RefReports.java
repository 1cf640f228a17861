package io.refcache.catalog.reads;

import static org.projectnessie.model.CommitConsistency.COMMIT_CONSISTENT;
import static org.projectnessie.model.CommitConsistency.COMMIT_CONTENT_INCONSISTENT;
import static org.projectnessie.model.CommitConsistency.COMMIT_INCONSISTENT;
import static org.projectnessie.model.CommitConsistency.NOT_CHECKED;

import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefLogEntry;
import io.refcache.model.RefType;
import io.refcache.model.StoredObject;
import io.refcache.store.RefReader;
import io.refcache.support.MemoryAccount;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Branch;
import org.projectnessie.model.CommitConsistency;
import org.projectnessie.model.ImmutableReferenceMetadata;
import org.projectnessie.model.Reference;
import org.projectnessie.model.ReferenceHistoryResponse;
import org.projectnessie.model.ReferenceHistoryState;
import org.projectnessie.model.ReferenceMetadata;
import org.projectnessie.model.Tag;

/** What can be told about a ref besides its tip. */
public record RefReports(RefReader refs, CommitGraph graph, String defaultBranch) {
  private static final int RECENT_TIPS = 20;
  private static final int MOST_COMMITS_TO_SCAN = 1000;

  /** Ends an attempt that needs a commit which is not loaded yet. */
  private static final class NotLoaded extends RuntimeException {
    NotLoaded() {
      super(null, null, false, false);
    }
  }

  /** Walks the histories of all refs in step, so that each step is one query for all of them. */
  public ChunkedIterator.Chunk<Reference> describe(
      List<Ref> some, Hash defaultBranchTip, Predicate<Ref> wanted) {
    var workspace = new Workspace(graph.objects());
    Map<Hash, StoredObject> loaded = workspace.findAll(List.of());
    Set<Hash> asked = new HashSet<>();
    Set<Hash> lacking = new HashSet<>();
    var commits =
        new CommitGraph(
            ids -> {
              if (asked.containsAll(ids)) {
                return loaded;
              }
              lacking.addAll(ids);
              throw new NotLoaded();
            });
    var described = new Reference[some.size()];
    try (var scope = MemoryAccount.current().scope()) {
      do {
        workspace.findAll(lacking);
        asked.addAll(lacking);
        lacking.clear();
        for (int i = 0; i < described.length; i++) {
          if (described[i] == null) {
            described[i] = tryToDescribe(commits, some.get(i), defaultBranchTip, wanted);
          }
        }
      } while (!lacking.isEmpty());
    }
    return new ChunkedIterator.Chunk<>(
        List.of(described).iterator(), new LoadedContents(loaded).heapBytes());
  }

  private @Nullable Reference tryToDescribe(
      CommitGraph commits, Ref ref, Hash defaultBranchTip, Predicate<Ref> wanted) {
    try {
      ReferenceMetadata metadata =
          wanted.test(ref) ? metadata(commits, ref, defaultBranchTip) : null;
      String tip = ref.tip().toString();
      return ref.type() == RefType.BRANCH
          ? Branch.of(ref.name(), tip, metadata)
          : Tag.of(ref.name(), tip, metadata);
    } catch (NotLoaded e) {
      return null;
    }
  }

  private @Nullable ReferenceMetadata metadata(
      CommitGraph commits, Ref ref, Hash defaultBranchTip) {
    boolean compared = ref.type() == RefType.BRANCH && !ref.name().equals(defaultBranch);
    if (ref.tip().isEmpty() && !compared) {
      return null;
    }

    var metadata = ImmutableReferenceMetadata.builder();
    long depth = commits.depth(ref.tip());
    if (depth > 0) {
      metadata.numTotalCommits(depth).commitMetaOfHEAD(commits.commit(ref.tip()).fullMeta());
    }
    if (compared) {
      Hash fork = commits.forkPoint(ref.tip(), defaultBranchTip);
      metadata
          .commonAncestorHash(fork.toString())
          .numCommitsAhead(Math.toIntExact(depth - commits.depth(fork)))
          .numCommitsBehind(Math.toIntExact(commits.depth(defaultBranchTip) - commits.depth(fork)));
    }
    return metadata.build();
  }

  public ReferenceHistoryResponse recentChanges(Ref ref, int commitsToScan) {
    var response =
        ReferenceHistoryResponse.builder()
            .reference(Resolved.reference(ref.name(), ref.type(), ref.tip()))
            .current(state(ref.tip()))
            .commitLogConsistency(scan(ref.tip(), Math.min(commitsToScan, MOST_COMMITS_TO_SCAN)));
    for (RefLogEntry entry : refs.log(ref.name(), RECENT_TIPS)) {
      Ref before = entry.before();
      Ref after = entry.after();
      // The log may have grown since the ref was read, and it goes on past the ref's creation.
      if (after != null && after.version() <= ref.version()) {
        if (before == null) {
          break;
        }
        response.addPrevious(state(before.tip()));
      }
    }
    return response.build();
  }

  private ReferenceHistoryState state(Hash id) {
    Commit commit = find(id);
    MemoryAccount.current().charge(commit == null ? 0 : commit.heapBytes());
    return ReferenceHistoryState.referenceHistoryElement(
        id.toString(), scan(id, 1), commit == null ? null : commit.fullMeta());
  }

  /** Checks that commits exist, with their index roots and the contents that they name. */
  private CommitConsistency scan(Hash newest, int count) {
    CommitConsistency consistency = count > 0 ? COMMIT_CONSISTENT : NOT_CHECKED;
    Hash next = newest;
    for (int scanned = 0; scanned < count && !next.isEmpty(); scanned++) {
      Commit commit = find(next);
      if (commit == null) {
        return COMMIT_INCONSISTENT;
      }
      var references = new HashSet<>(commit.references());
      var present = graph.objects().findAll(references).keySet();
      if (!commit.index().isEmpty() && !present.contains(commit.index())) {
        return COMMIT_INCONSISTENT;
      }
      if (!present.containsAll(references)) {
        consistency = COMMIT_CONTENT_INCONSISTENT;
      }
      next = commit.ancestry().parent();
    }
    return consistency;
  }

  private @Nullable Commit find(Hash id) {
    return !id.isEmpty() && graph.objects().findAll(List.of(id)).get(id) instanceof Commit commit
        ? commit
        : null;
  }
}
