package io.refcache.catalog.writes;

import io.refcache.catalog.index.Index;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.catalog.reads.Workspace;
import io.refcache.model.Ancestry;
import io.refcache.model.Commit;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.codec.ObjectCodec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;

/** Makes commits in a workspace. Applies no rules. */
public final class CommitFactory {
  private static final int MOST_INLINE_OPERATIONS = 8;

  /**
   * The parents of a new commit.
   *
   * @param lowestMerged see {@code MergeBase.Result}
   */
  public record Parents(Hash first, List<Hash> merged, long lowestMerged) {
    public static Parents of(Hash parent) {
      return new Parents(parent, List.of(), Long.MAX_VALUE);
    }
  }

  private CommitFactory() {}

  /**
   * Adds a commit to the workspace.
   *
   * @param givenId null to derive a new id
   * @param operations of distinct keys, in key order; their contents are the caller's to store
   * @param index that of the first parent, with the operations applied
   */
  public static Hash create(
      Workspace workspace,
      @Nullable Hash givenId,
      Parents parents,
      List<IndexEntry> operations,
      Hash index,
      CommitMeta meta) {
    var graph = new CommitGraph(workspace);
    boolean inline = operations.size() <= MOST_INLINE_OPERATIONS;
    var draft =
        new Commit(
            givenId == null ? Hash.EMPTY : givenId,
            ancestry(graph, parents, Commit.timeOf(meta)),
            index,
            inline ? List.copyOf(operations) : List.of(),
            inline ? Hash.EMPTY : Index.build(operations, workspace::add),
            meta,
            givenId == null ? RandomIds.nonce() : Commit.IMPORTED);
    EncodedObject commit =
        givenId == null ? ObjectCodec.encodeNewCommit(draft) : ObjectCodec.encode(draft);
    workspace.add(commit);
    return commit.object().id();
  }

  private static Ancestry ancestry(CommitGraph graph, Parents parents, Instant time) {
    Ancestry parent = parents.first().isEmpty() ? null : graph.commit(parents.first()).ancestry();
    long generation =
        Math.max(1, TimeUnit.MICROSECONDS.convert(Duration.between(Instant.EPOCH, time)));
    if (parent != null) {
      generation = Math.max(generation, parent.generation() + 1);
    }
    for (Hash merged : parents.merged()) {
      generation = Math.max(generation, graph.commit(merged).ancestry().generation() + 1);
    }
    long depth = parent == null ? 1 : parent.depth() + 1;
    Hash jump = parents.first();
    Instant earliest = time;
    long lowest = Math.min(generation, parents.lowestMerged());
    if (parent != null && Ancestry.spanAt(depth) > 1) {
      // The new span is this commit and the two equal spans below it.
      for (Ancestry span : List.of(parent, graph.commit(parent.jump()).ancestry())) {
        jump = span.jump();
        earliest = span.earliestTime().isBefore(earliest) ? span.earliestTime() : earliest;
        lowest = Math.min(lowest, span.lowestGeneration());
      }
    }
    return new Ancestry(
        parents.first(), parents.merged(), jump, depth, generation, earliest, lowest);
  }
}
