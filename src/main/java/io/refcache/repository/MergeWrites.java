package io.refcache.repository;

import static io.refcache.repository.RepositoryException.badRequest;

import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Detached;
import org.projectnessie.model.ImmutableMergeResponse;
import org.projectnessie.model.MergeResponse;

/** Merges and transplants into one branch. */
record MergeWrites(
    TargetBranch target,
    MergeOptions options,
    int maxKeys,
    Combinations combinations,
    CommitMetadata signer,
    Consumer<List<KeyChange>> check) {

  /** The size of a merge is unknown until it is planned. */
  private static final int WEIGHT = RefWrite.WHOLE_BATCH / 10;

  private static final int COMMITS_PER_LOAD = 1000;

  RefWrite<MergeResponse> merge(Revision source, @Nullable CommitMeta given) {
    CommitMeta meta = given == null ? CommitMeta.fromMessage("") : CommitMetadata.check(given);
    return write((draft, merger) -> planMerge(draft, merger, source, meta));
  }

  RefWrite<MergeResponse> transplant(List<Revision> commits, @Nullable String message) {
    if (commits.isEmpty()) {
      throw badRequest("A transplant needs at least one hash.");
    }
    String newMessage = message != null && commits.size() == 1 ? message : "";
    PreparedContent.requireUnicode(newMessage, "The message");
    return write((draft, merger) -> planTransplant(draft, merger, commits, newMessage));
  }

  private RefWrite<MergeResponse> write(BiFunction<PendingRef, KeyMerger, MergeResponse> plan) {
    return new RefWrite<>(
        MergeResponse.class,
        WEIGHT,
        draft -> {
          var limits = new MergeLimits(maxKeys);
          var merger = new KeyMerger(draft.workspace(), options, limits, combinations);
          combinations.beginAttempt();
          return limits.apply(() -> plan.apply(draft, merger));
        });
  }

  private MergeResponse planMerge(
      PendingRef draft, KeyMerger merger, Revision source, CommitMeta meta) {
    var response = begin(draft);
    Hash from = draft.resolver().resolveSource(source, "Source hash");
    CommitGraph graph = draft.graph();
    Hash tip = draft.tip();
    MergeBase.Result base = MergeBase.find(graph, tip, from);
    List<IndexEntry> edits =
        merger.merge(merger.baseOf(base.commits()), sides(draft, base.commits(), from, tip));
    // The retry of a merge that has landed uses none of its modes, and must still succeed.
    if (!base.newest().equals(from) && merger.conflicts().isEmpty()) {
      merger.requireAllModesUsed();
    }
    // Even without edits, the commit keeps later merges from bringing the same changes again. Left
    // out is only one that would record nothing but other merges, or a sync would never end.
    if (merger.conflicts().isEmpty()
        && (merger.sourceChangedKeys() || !MergeBase.bringsOnlyMerges(graph, tip, from))) {
      String sourceName = Objects.requireNonNullElse(source.name(), Detached.REF_NAME);
      String message =
          "Merged %s at %s into %s at %s".formatted(sourceName, from, target.name(), tip);
      tip =
          CommitFactory.create(
              draft.workspace(),
              null,
              new CommitFactory.Parents(tip, List.of(from), base.lowestMerged()),
              edits,
              signer.sign(meta.getMessage().isEmpty() ? withMessage(meta, message) : meta));
    }
    return finish(
        draft, merger, List.of(from), tip, response.commonAncestor(base.newest().toString()));
  }

  /** Unlike a merge, and as in Nessie, it ignores the modes of keys that it does not meet. */
  private MergeResponse planTransplant(
      PendingRef draft, KeyMerger merger, List<Revision> revisions, String message) {
    var response = begin(draft);
    List<Commit> commits = sequence(draft, revisions);
    CommitGraph graph = draft.graph();
    Hash tip = draft.tip();
    for (Commit commit : commits) {
      Hash parent = commit.ancestry().parent();
      List<IndexEntry> edits =
          merger.merge(
              new BaseIndex(graph.index(parent)), sides(draft, List.of(parent), commit.id(), tip));
      if (!merger.conflicts().isEmpty()) {
        break;
      }
      if (!edits.isEmpty()) {
        CommitMeta meta = message.isEmpty() ? commit.meta() : withMessage(commit.meta(), message);
        tip =
            CommitFactory.create(
                draft.workspace(), null, CommitFactory.Parents.of(tip), edits, signer.sign(meta));
      }
    }
    return finish(draft, merger, commits.stream().map(Commit::id).toList(), tip, response);
  }

  private static SharedCommits sides(PendingRef draft, List<Hash> bases, Hash source, Hash target) {
    return new SharedCommits(new CommitGraph(draft.workspace().passing()), bases, source, target);
  }

  private static List<Commit> sequence(PendingRef draft, List<Revision> revisions) {
    String role = "Hash to transplant";
    List<Hash> starts = revisions.stream().map(revision -> revision.requireStart(role)).toList();
    for (int from = 0; from < starts.size(); from += COMMITS_PER_LOAD) {
      int until = Math.min(starts.size(), from + COMMITS_PER_LOAD);
      draft.workspace().findAll(starts.subList(from, until));
    }
    // All of them name the same ref, so once is enough to see that it exists.
    draft.resolver().resolveSource(revisions.get(0), role);
    var commits = new ArrayList<Commit>();
    for (Revision revision : revisions) {
      Hash id = draft.resolver().walk(revision.requireStart(role), revision);
      Commit commit = draft.graph().commit(id);
      if (!commits.isEmpty()
          && !commit.ancestry().parent().equals(commits.get(commits.size() - 1).id())) {
        throw badRequest("The hashes to transplant must be contiguous commits, oldest first.");
      }
      commits.add(commit);
    }
    return commits;
  }

  private ImmutableMergeResponse.Builder begin(PendingRef draft) {
    return ImmutableMergeResponse.builder()
        .targetBranch(target.name())
        .expectedHash(target.expected(draft).toString())
        .effectiveTargetHash(draft.tip().toString());
  }

  private MergeResponse finish(
      PendingRef draft,
      KeyMerger merger,
      List<Hash> sources,
      Hash newTip,
      ImmutableMergeResponse.Builder response) {
    check.accept(merger.changes());
    response.details(merger.details());
    if (!merger.conflicts().isEmpty()) {
      if (!options.conflictAsResult()) {
        throw RepositoryException.conflict(merger.conflicts());
      }
      return response.wasSuccessful(false).build();
    }
    response.wasSuccessful(true);
    if (options.dryRun()) {
      return response.build();
    }
    if (!newTip.equals(draft.tip())) {
      combinations.requireSaved();
      sources.forEach(draft::adopt);
      draft.moveTo(newTip);
      response.wasApplied(true);
    }
    return response.resultantTargetHash(newTip.toString()).build();
  }

  private static CommitMeta withMessage(CommitMeta meta, String message) {
    return meta.toBuilder().message(message).build();
  }
}
