package io.refcache.catalog.merge;

import static io.refcache.model.RepositoryException.badRequest;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.refcache.catalog.NamedKeys;
import io.refcache.catalog.index.Difference;
import io.refcache.catalog.index.Index;
import io.refcache.catalog.merge.ContentMerger.Purpose;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.catalog.reads.LoadedContents;
import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.CommitFactory.Parents;
import io.refcache.catalog.writes.CommitMetadata;
import io.refcache.catalog.writes.KeyChange;
import io.refcache.catalog.writes.PendingRef;
import io.refcache.catalog.writes.PreparedContent;
import io.refcache.catalog.writes.RefWrite;
import io.refcache.catalog.writes.TargetBranch;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.RefEvent;
import io.refcache.model.RepositoryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.ImmutableMergeResponse;
import org.projectnessie.model.MergeResponse;

/**
 * Merges, transplants and reverts on one branch. Each brings over the step from a base to a source.
 */
public record MergeWrites(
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

  public RefWrite<MergeResponse> merge(Revision source, @Nullable CommitMeta given) {
    CommitMeta meta = given == null ? CommitMeta.fromMessage("") : CommitMetadata.check(given);
    return write((draft, merger) -> planMerge(draft, merger, source, meta));
  }

  public RefWrite<MergeResponse> transplant(List<Revision> commits, @Nullable String message) {
    if (commits.isEmpty()) {
      throw badRequest("A transplant needs at least one hash.");
    }
    String newMessage = message != null && commits.size() == 1 ? message : "";
    PreparedContent.requireUnicode(newMessage, "The message");
    return write((draft, merger) -> planTransplant(draft, merger, commits, newMessage));
  }

  /** Brings over the step from a commit back to its first parent. */
  public RefWrite<MergeResponse> revert(Revision revision, CommitMeta given) {
    CommitMeta meta = CommitMetadata.check(given);
    return write(
        (draft, merger) -> {
          Commit commit = draft.graph().commit(ancestor(draft, revision));
          String message =
              "Revert \"%s\"\n\nThis reverts commit %s."
                  .formatted(
                      commit.meta().getMessage().lines().findFirst().orElse(""), commit.id());
          Hash parent = commit.ancestry().parent();
          List<IndexEntry> edits =
              merger.merge(
                  new MergeStep(Purpose.REVERT, List.of(commit.id()), parent, draft.tip()));
          CommitMeta described = orElse(meta, message);
          Set<ContentKey> named =
              NamedKeys.beyond(edits, draft.graph(), commit, described.getMessage());
          return commitUndo(
              draft,
              merger,
              edits,
              new Origin(RefEvent.Kind.REVERT, null, List.of(parent)),
              CommitNotes.with(
                  NamedKeys.withNote(described, named),
                  CommitNotes.REVERTS,
                  commit.id().toString()));
        });
  }

  /** Brings over one key's step from the expected commit back to an earlier one. */
  public RefWrite<MergeResponse> restore(
      ContentKey contentKey, Revision revision, CommitMeta given) {
    CommitMeta meta = CommitMetadata.check(given);
    String key = PreparedContent.keyOf(contentKey);
    return write(
        (draft, merger) -> {
          Hash earlier = ancestor(draft, revision);
          Index then = draft.graph().index(earlier);
          Index expected = draft.graph().index(target.expected(draft));
          IndexEntry seen = expected.find(key);
          IndexEntry former = then.find(key);
          if (former == null && seen != null) {
            former = formerState(seen, then, expected);
          }
          if (former == null) {
            throw RepositoryException.contentNotFound(contentKey, earlier.toString());
          }
          ContentKey formerKey = former.contentKey();
          var wanted = new IndexEntry(key, former.target(), former.type(), former.contentId());
          // Another table that has since got the name is a conflict.
          IndexEntry base =
              seen != null && seen.contentId().equals(wanted.contentId()) ? seen : null;
          var change =
              new SourceChange(
                  key,
                  new BaseEntry.Known(base),
                  wanted,
                  draft.graph().index(draft.tip()).find(key));
          List<IndexEntry> edits =
              merger.merge(
                  new MergeStep(Purpose.RESTORE, List.of(draft.tip()), earlier, draft.tip()),
                  new BaseIndex(then),
                  any -> formerKey,
                  wanted.equals(base) ? List.of() : List.of(change));
          CommitMeta described =
              orElse(meta, "Restore %s to commit %s".formatted(contentKey, earlier.abbreviated()));
          if (LoadedContents.load(draft.workspace(), List.of(wanted)).of(wanted)
              instanceof IcebergTable table) {
            described = noted(described, CommitNotes.RESTORES, table.getSnapshotId());
          }
          return commitUndo(
              draft,
              merger,
              edits,
              new Origin(RefEvent.Kind.RESTORE, null, List.of(earlier)),
              described);
        });
  }

  /** What a renamed content was under its former name. */
  private static @Nullable IndexEntry formerState(IndexEntry entry, Index then, Index now) {
    return Streams.stream(then.diff(now, "", null))
        .map(Difference::from)
        .filter(former -> former != null && former.contentId().equals(entry.contentId()))
        .findAny()
        .orElse(null);
  }

  private Hash ancestor(PendingRef draft, Revision revision) {
    Hash commit = draft.resolver().resolve(draft.stored(), revision, "Hash").commit();
    if (commit.isEmpty() || !MergeBase.isAncestor(draft.graph(), commit, draft.tip())) {
      throw RepositoryException.commitNotIn(target.name(), commit);
    }
    return commit;
  }

  private MergeResponse commitUndo(
      PendingRef draft, KeyMerger merger, List<IndexEntry> edits, Origin origin, CommitMeta meta) {
    Hash tip = draft.tip();
    if (merger.conflicts().isEmpty() && !edits.isEmpty()) {
      tip = draft.newCommit(Parents.of(tip), edits, signer.sign(meta));
    }
    return finish(draft, merger, origin, tip, begin(draft));
  }

  /** Only merges of tables read notes. */
  private CommitMeta noted(CommitMeta meta, String name, Object value) {
    return combinations.arePossible() ? CommitNotes.with(meta, name, value.toString()) : meta;
  }

  private RefWrite<MergeResponse> write(BiFunction<PendingRef, KeyMerger, MergeResponse> plan) {
    return new RefWrite<>(
        MergeResponse.class,
        WEIGHT,
        draft -> {
          var limits = new MergeLimits(maxKeys);
          var merger =
              new KeyMerger(
                  draft.workspace(),
                  options,
                  limits,
                  combinations,
                  draft.graph().index(target.expected(draft)),
                  draft.graph().index(draft.tip()));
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
    List<IndexEntry> edits = merger.merge(new MergeStep(Purpose.MERGE, base.commits(), from, tip));
    // The retry of a merge that has landed uses none of its modes, and must still succeed.
    if (!base.newest().equals(from) && merger.conflicts().isEmpty()) {
      merger.requireAllModesUsed();
    }
    // Even without edits, the commit keeps later merges from bringing the same changes again. Left
    // out is only one that would record nothing but other merges, or a sync would never end.
    if (merger.conflicts().isEmpty()
        && (merger.sourceChangedKeys() || !MergeBase.bringsOnlyMerges(graph, tip, from))) {
      // The API finds the names of the refs by this form, to hide them.
      String message =
          "Merged %s at %s into %s at %s"
                  .formatted(
                      source.nameOrDetached(),
                      options.brief() ? from.abbreviated() : from,
                      target.name(),
                      options.brief() ? tip.abbreviated() : tip)
              + describe(edits);
      tip =
          draft.newCommit(
              new Parents(tip, List.of(from), base.lowestMerged()),
              edits,
              signer.sign(merger.withNotes(orElse(meta, message))));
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
    Hash tip = draft.tip();
    for (Commit commit : commits) {
      Hash parent = commit.ancestry().parent();
      List<IndexEntry> edits =
          merger.merge(new MergeStep(Purpose.TRANSPLANT, List.of(parent), commit.id(), tip));
      if (!merger.conflicts().isEmpty()) {
        break;
      }
      if (!edits.isEmpty()) {
        CommitMeta meta =
            CommitNotes.without(
                message.isEmpty() ? commit.meta() : withMessage(commit.meta(), message));
        Set<ContentKey> named = NamedKeys.beyond(edits, draft.graph(), commit, meta.getMessage());
        meta = NamedKeys.withNote(meta, named);
        if (message.isEmpty()) {
          named.forEach(merger::quote);
        }
        if (!commit.ancestry().mergeParents().isEmpty()) {
          meta = noted(meta, CommitNotes.COPIED_MERGE, commit.id());
        }
        tip = draft.newCommit(Parents.of(tip), edits, signer.sign(meta));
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

  private static List<Commit> sequence(PendingRef draft, List<Revision> revisions) {
    String role = "Hash to transplant";
    List<Hash> starts = revisions.stream().map(revision -> revision.requireStart(role)).toList();
    Lists.partition(starts, COMMITS_PER_LOAD).forEach(draft.workspace()::findAll);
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
