package io.refcache.repository;

import static java.util.Objects.requireNonNullElse;

import io.refcache.index.Index;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.support.MemoryAccount;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds changes that reached both sides of a merge although its base lacks them. */
record SharedCommits(CommitGraph graph, List<Hash> bases, Hash source, Hash target) {
  /** Marks the copy of a merge commit, whose changes may be those of any other commit. */
  static final String COPIED_MERGE = "refcache.copied-merge";

  /**
   * Whether both sides have the same change of {@code key}. A transplant keeps the author's time,
   * and a copy by hand the content.
   */
  boolean exist(String key) {
    try (var memory = MemoryAccount.current().scope()) {
      Set<Object> ofSource = new HashSet<>();
      MergeBase.anyOnlyIn(
          graph,
          source,
          bases,
          id -> {
            ofSource.addAll(marks(id, key));
            return false;
          });
      return MergeBase.anyOnlyIn(
          graph,
          target,
          bases,
          id -> {
            List<Object> marks = marks(id, key);
            return !marks.isEmpty()
                && (marks.contains(COPIED_MERGE)
                    || ofSource.contains(COPIED_MERGE)
                    || !Collections.disjoint(ofSource, marks));
          });
    }
  }

  private List<Object> marks(Hash id, String key) {
    Commit commit = graph.commit(id);
    IndexEntry put =
        commit.operations().stream()
            .filter(operation -> operation.key().equals(key))
            .findAny()
            .orElseGet(() -> new Index(graph.objects(), commit.operationTree()).find(key));
    if (put == null || put.isRemoval()) {
      return List.of();
    }
    return commit.meta().getAllProperties().containsKey(COPIED_MERGE)
        ? List.of(COPIED_MERGE)
        : List.of(put.target(), requireNonNullElse(commit.meta().getAuthorTime(), id));
  }
}
