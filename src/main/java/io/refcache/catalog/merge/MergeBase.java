package io.refcache.catalog.merge;

import io.refcache.catalog.reads.CommitGraph;
import io.refcache.model.Ancestry;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Finds the merge bases of two histories: the common ancestors, through merge parents too, that no
 * other common ancestor reaches.
 *
 * <p>Each side has a frontier, and the commit of the highest generation in either is replaced by
 * its parents, until the two meet. If all that a commit's span brought in is newer than the other
 * frontier, the other side cannot reach any of it, and the whole span is skipped, merges and all.
 * Spans that cannot be skipped are read in batches that grow with the length of the walk.
 */
public final class MergeBase {
  private static final int MOST_READ_AHEAD = 4096;
  private static final int BYTES_PER_VISIT = 384;

  /**
   * The outcome.
   *
   * @param commits oldest first; just the empty hash if the two histories share nothing
   * @param lowestMerged no commit that only the source reaches has a lower generation
   */
  public record Result(List<Hash> commits, long lowestMerged) {
    public Hash newest() {
      return commits.get(commits.size() - 1);
    }
  }

  private record Visit(Hash id, long generation) {}

  private static final Comparator<Visit> NEWEST_FIRST =
      Comparator.comparingLong(Visit::generation).reversed().thenComparing(Visit::id);

  private final CommitGraph graph;
  private final boolean looksAtCommits;
  private final Map<Hash, Ancestry> loaded = new HashMap<>();

  /** Commits that loaded ones point to, under the generation of the one that points. */
  private final Queue<Visit> links = new PriorityQueue<>(NEWEST_FIRST);

  /** The latest loads, so that a walk that looks at each commit does not ask for each again. */
  private final Map<Hash, Commit> readAhead =
      new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Hash, Commit> eldest) {
          return size() > 2 * MOST_READ_AHEAD;
        }
      };

  private long steps;

  private MergeBase(CommitGraph graph, boolean looksAtCommits) {
    this.looksAtCommits = looksAtCommits;
    this.graph = graph;
  }

  public static Result find(CommitGraph graph, Hash target, Hash source) {
    return find(graph, List.of(target), List.of(source));
  }

  /** Each side is all that its commits reach. */
  public static Result find(CommitGraph graph, List<Hash> targets, List<Hash> sources) {
    return new MergeBase(graph, false).walk(targets, sources);
  }

  static boolean isAncestor(CommitGraph graph, Hash commit, Hash tip) {
    return find(graph, tip, commit).newest().equals(commit);
  }

  /** Whether every commit that only the source reaches is a merge. */
  static boolean bringsOnlyMerges(CommitGraph graph, Hash targetTip, Hash sourceTip) {
    return !anyOnlyIn(
        graph,
        List.of(sourceTip),
        List.of(targetTip),
        commit -> commit.ancestry().mergeParents().isEmpty());
  }

  /**
   * Whether any commit that {@code tips} reach, and {@code others} do not, passes the test. Newest
   * first.
   */
  public static boolean anyOnlyIn(
      CommitGraph graph, List<Hash> tips, List<Hash> others, Predicate<Commit> test) {
    var search = new MergeBase(graph, true);
    NavigableSet<Visit> excluded = search.frontier(others);
    NavigableSet<Visit> side = search.frontier(tips);
    while (!side.isEmpty()) {
      if (search.reaches(excluded, side.first())) {
        side.pollFirst();
      } else if (test.test(search.commit(side.first().id()))) {
        return true;
      } else {
        MemoryAccount.current().charge(BYTES_PER_VISIT);
        search.advance(side, Long.MAX_VALUE);
      }
    }
    return false;
  }

  private Result walk(List<Hash> targets, List<Hash> sources) {
    NavigableSet<Visit> target = frontier(targets);
    NavigableSet<Visit> source = frontier(sources);
    var common = new ArrayList<Visit>();
    long lowestMerged = Long.MAX_VALUE;
    while (!source.isEmpty() && !target.isEmpty()) {
      int order = NEWEST_FIRST.compare(source.first(), target.first());
      if (order == 0) {
        common.add(source.pollFirst());
      } else if (order < 0) {
        lowestMerged = Math.min(lowestMerged, advance(source, target.first().generation()));
      } else {
        advance(target, source.first().generation());
      }
    }
    return new Result(independent(common), source.isEmpty() ? lowestMerged : 0);
  }

  /** Those of the commits, given newest first, that none of the others reaches. */
  private List<Hash> independent(List<Visit> commits) {
    var kept = new ArrayList<Hash>();
    NavigableSet<Visit> reached = frontier(List.of());
    for (Visit commit : commits) {
      if (!reaches(reached, commit)) {
        kept.add(commit.id());
        reached.add(commit);
      }
    }
    Collections.reverse(kept);
    return kept.isEmpty() ? List.of(Hash.EMPTY) : kept;
  }

  /** Moves a frontier down to a commit, so it can be asked only about older ones afterwards. */
  private boolean reaches(NavigableSet<Visit> frontier, Visit commit) {
    while (frontier.lower(commit) != null) {
      advance(frontier, commit.generation());
    }
    return frontier.contains(commit);
  }

  private NavigableSet<Visit> frontier(List<Hash> tips) {
    var frontier = new TreeSet<>(NEWEST_FIRST);
    tips.forEach(tip -> enter(frontier, tip));
    return frontier;
  }

  /** Moves a frontier past its newest commit, and returns the lowest generation that it passed. */
  private long advance(NavigableSet<Visit> frontier, long otherGeneration) {
    steps++;
    Ancestry ancestry = ancestry(Objects.requireNonNull(frontier.pollFirst()).id());
    if (ancestry.lowestGeneration() > otherGeneration) {
      enter(frontier, ancestry.jump());
      return ancestry.lowestGeneration();
    }
    enter(frontier, ancestry.parent());
    ancestry.mergeParents().forEach(parent -> enter(frontier, parent));
    return ancestry.generation();
  }

  private void enter(NavigableSet<Visit> frontier, Hash id) {
    if (!id.isEmpty()) {
      frontier.add(new Visit(id, ancestry(id).generation()));
    }
  }

  private Commit commit(Hash id) {
    Commit recent = readAhead.remove(id);
    return recent != null ? recent : graph.commit(id);
  }

  private Ancestry ancestry(Hash id) {
    if (!loaded.containsKey(id)) {
      loadWithOthers(id);
    }
    return Objects.requireNonNull(loaded.get(id));
  }

  private void loadWithOthers(Hash id) {
    // A walk that skips takes a few dozen steps, and so reads next to nothing ahead.
    long room = Math.min(MOST_READ_AHEAD, steps * steps / 256);
    var wanted = new HashSet<Hash>();
    while (wanted.size() < room && !links.isEmpty()) {
      Hash link = links.remove().id();
      if (!link.isEmpty() && !loaded.containsKey(link)) {
        wanted.add(link);
      }
    }
    wanted.add(id);
    for (Commit commit : graph.loadAll(wanted)) {
      Ancestry ancestry = commit.ancestry();
      loaded.put(commit.id(), ancestry);
      if (looksAtCommits) {
        readAhead.put(commit.id(), commit);
      }
      links.add(new Visit(ancestry.parent(), ancestry.generation()));
      links.add(new Visit(ancestry.jump(), ancestry.generation()));
      ancestry.mergeParents().forEach(link -> links.add(new Visit(link, ancestry.generation())));
    }
  }
}
