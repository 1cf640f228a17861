package io.refcache.catalog.merge;

import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.support.MemoryAccount;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/** Follows contents by their ids between two commits, for a review. */
public record Trails(CommitGraph graph) {
  private static final int NEWEST_KEPT = 3;

  /** A content's keys at two commits; null where it is absent. */
  public record Move(@Nullable ContentKey from, @Nullable ContentKey to) {}

  /** How many commits there are, and the newest few. */
  public record Commits(int count, List<Hash> newest) {

    private Commits and(Commits older) {
      return new Commits(
          count + older.count,
          Stream.concat(newest.stream(), older.newest.stream()).limit(NEWEST_KEPT).toList());
    }
  }

  /**
   * Those of {@code ids} that differ. No index leads from an id to its key, so this reads the whole
   * difference.
   */
  public Map<UUID, Move> moves(Hash from, Hash to, Set<UUID> ids) {
    Map<UUID, ContentKey> before = new HashMap<>();
    Map<UUID, ContentKey> after = new HashMap<>();
    if (!ids.isEmpty()) {
      graph
          .index(from)
          .diff(graph.index(to), "", null)
          .forEachRemaining(
              each -> {
                note(each.from(), ids, before);
                note(each.to(), ids, after);
              });
    }
    return Maps.toMap(
        Sets.union(before.keySet(), after.keySet()), id -> new Move(before.get(id), after.get(id)));
  }

  private static void note(@Nullable IndexEntry entry, Set<UUID> ids, Map<UUID, ContentKey> keys) {
    if (entry != null && ids.contains(entry.contentId())) {
      keys.put(entry.contentId(), entry.contentKey());
    }
  }

  /**
   * For each subject, the commits that {@code tip} reaches and {@code other} does not, and that
   * change one of its keys. Merges are left out: the commits that they bring are counted.
   */
  public <T> Map<T, Commits> commits(Hash tip, Hash other, Multimap<ContentKey, T> subjects) {
    Map<T, Commits> found = new HashMap<>();
    if (subjects.isEmpty()) {
      return found;
    }
    try (var memory = MemoryAccount.current().scope()) {
      MergeBase.anyOnlyIn(
          graph,
          List.of(tip),
          List.of(other),
          commit -> {
            if (commit.ancestry().mergeParents().isEmpty()) {
              Streams.stream(graph.operations(commit))
                  .flatMap(operation -> subjects.get(operation.contentKey()).stream())
                  .distinct()
                  .forEach(
                      subject ->
                          found.merge(subject, new Commits(1, List.of(commit.id())), Commits::and));
            }
            return false;
          });
    }
    return found;
  }

  /**
   * For a source that the target reaches.
   *
   * @param combinable whether merges work within that content
   */
  public PastMerges pastMerges(Hash source, Hash target, Predicate<Content> combinable) {
    return new PastMerges(graph, source, target, combinable);
  }
}
