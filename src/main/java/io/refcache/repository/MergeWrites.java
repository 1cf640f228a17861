package io.refcache.repository;

import static io.refcache.repository.RepositoryException.badRequest;

import io.refcache.index.Index;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.RefEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Conflict;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;
import org.projectnessie.model.ImmutableMergeResponse;
import org.projectnessie.model.MergeResponse;

/**
 * Merges, transplants and reverts on one branch. Each brings over the step from a base to a source.
 */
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
  private static final int KEYS_IN_MESSAGE = 20;

  /** What a write took, for the record. Its {@code commits} are adopted. */
  private record Origin(RefEvent.Kind kind, @Nullable String ref, List<Hash> commits) {}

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

  /** Brings over the step from a commit back to its first parent. */
  RefWrite<MergeResponse> revert(Revision revision, CommitMeta given) {
    CommitMeta meta = CommitMetadata.check(given);
    return write(
        (draft, merger) -> {
          Commit commit = draft.graph().commit(ancestor(draft, revision));
          String message =
              "Revert \"%s\"\n\nThis reverts commit %s."
                  .formatted(
                      commit.meta().getMessage().lines().findFirst().orElse(""), commit.id());
          return planUndo(
              draft,
              merger,
              new BaseIndex(draft.graph().index(commit.id())),
              commit.ancestry().parent(),
              RefEvent.Kind.REVERT,
              orElse(meta, message));
        });
  }

  /** Brings over one key's step from the expected commit back to an earlier one. */
  RefWrite<MergeResponse> restore(ContentKey contentKey, Revision revision, CommitMeta given) {
    CommitMeta meta = CommitMetadata.check(given);
    String key = PreparedContent.keyOf(contentKey);
    return write(
        (draft, merger) -> {
          Hash earlier = ancestor(draft, revision);
          IndexEntry wanted = draft.graph().index(earlier).find(key);
          if (wanted == null) {
            throw RepositoryException.contentNotFound(contentKey, earlier.toString());
          }
          // Another table that has since got the name is a conflict.
          IndexEntry seen = draft.graph().index(target.expected(draft)).find(key);
          var base = new BaseIndex(draft.graph().index(earlier));
          base.put(
              key,
              new BaseEntry.Known(
                  seen != null && seen.contentId().equals(wanted.contentId()) ? seen : null));
          return planUndo(
              draft,
              merger,
              base,
              earlier,
              RefEvent.Kind.RESTORE,
              orElse(meta, "Restore %s to commit %s".formatted(contentKey, earlier)));
        });
  }

  private Hash ancestor(PendingRef draft, Revision revision) {
    Hash commit = draft.resolver().resolve(draft.stored(), revision, "Hash").commit();
    if (commit.isEmpty()
        || !MergeBase.find(draft.graph(), draft.tip(), commit).newest().equals(commit)) {
      throw RepositoryException.notFound(
          "Could not find commit '" + commit + "' in reference '" + target.name() + "'.");
    }
    return commit;
  }

  private MergeResponse planUndo(
      PendingRef draft,
      KeyMerger merger,
      BaseIndex base,
      Hash earlier,
      RefEvent.Kind kind,
      CommitMeta meta) {
    var response = begin(draft);
    Hash tip = draft.tip();
    List<IndexEntry> edits = merger.merge(base, sides(draft, List.of(), earlier, tip));
    if (kind == RefEvent.Kind.REVERT) {
      requireSeen(draft, edits);
    }
    merger.refuseSecondNames(edits, draft.graph().index(earlier), draft.graph().index(tip));
    if (merger.conflicts().isEmpty() && !edits.isEmpty()) {
      tip =
          CommitFactory.create(
              draft.workspace(), null, CommitFactory.Parents.of(tip), edits, signer.sign(meta));
    }
    return finish(draft, merger, new Origin(kind, null, List.of(earlier)), tip, response);
  }

  /**
   * Force undoes later changes, but not those that came after the commit that the caller expects.
   */
  private void requireSeen(PendingRef draft, List<IndexEntry> edits) {
    Index seen = draft.graph().index(target.expected(draft));
    Index present = draft.graph().index(draft.tip());
    for (IndexEntry edit : edits) {
      if (!Objects.equals(seen.find(edit.key()), present.find(edit.key()))) {
        throw RepositoryException.conflict(
            List.of(
                Conflict.conflict(
                    Conflict.ConflictType.VALUE_DIFFERS,
                    edit.contentKey(),
                    "The key '" + edit.contentKey() + "' has changed since the expected commit.")));
      }
    }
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
          "Merged %s at %s into %s at %s".formatted(sourceName, from, target.name(), tip)
              + describe(edits);
      tip =
          CommitFactory.create(
              draft.workspace(),
              null,
              new CommitFactory.Parents(tip, List.of(from), base.lowestMerged()),
              edits,
              signer.sign(orElse(meta, message)));
    }
    return finish(
        draft,
        merger,
        new Origin(RefEvent.Kind.MERGE, source.name(), List.of(from)),
        tip,
        response.commonAncestor(base.newest().toString()));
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
        if (combinations.arePossible()
            && !commit.ancestry().mergeParents().isEmpty()
            && !meta.getAllProperties().containsKey(SharedCommits.COPIED_MERGE)) {
          meta =
              meta.toBuilder()
                  .putProperties(SharedCommits.COPIED_MERGE, commit.id().toString())
                  .build();
        }
        tip =
            CommitFactory.create(
                draft.workspace(), null, CommitFactory.Parents.of(tip), edits, signer.sign(meta));
      }
    }
    return finish(
        draft,
        merger,
        new Origin(
            RefEvent.Kind.TRANSPLANT,
            revisions.get(0).name(),
            commits.stream().map(Commit::id).toList()),
        tip,
        response);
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
      Origin origin,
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
      origin.commits().forEach(draft::adopt);
      draft.advanceTo(newTip, origin.kind(), origin.ref(), merger.changes());
      response.wasApplied(true);
    }
    return response.resultantTargetHash(newTip.toString()).build();
  }

  /** The rest of a merge's default message: a line for each key. */
  private String describe(List<IndexEntry> edits) {
    var text = new StringBuilder(edits.isEmpty() ? "" : "\n");
    for (IndexEntry edit : edits.subList(0, Math.min(edits.size(), KEYS_IN_MESSAGE))) {
      boolean combined = combinations.summaries().containsKey(edit.contentKey());
      text.append('\n')
          .append(edit.contentKey())
          .append(edit.isRemoval() ? " (dropped)" : combined ? " (combined)" : "");
    }
    return text
        + (edits.size() > KEYS_IN_MESSAGE
            ? "\nand " + (edits.size() - KEYS_IN_MESSAGE) + " more"
            : "");
  }

  private static CommitMeta orElse(CommitMeta meta, String defaultMessage) {
    return meta.getMessage().isEmpty() ? withMessage(meta, defaultMessage) : meta;
  }

  private static CommitMeta withMessage(CommitMeta meta, String message) {
    return meta.toBuilder().message(message).build();
  }
}
