package io.refcache.catalog.merge;

import static io.refcache.catalog.merge.MergeBase.isAncestor;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.refcache.catalog.merge.ContentMerger.Step;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.catalog.reads.LoadedContents;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.projectnessie.model.Content;
import org.projectnessie.model.IcebergTable;

/**
 * What the commits between a base and its two sides say of some tables. Snapshots expire and
 * commits do not, so this is how a merge knows what each side did. Each walk is made once, when it
 * is first asked for.
 */
final class Histories {
  private final CommitGraph graph;
  private final List<Hash> bases;
  private final Hash sourceTip;
  private final Hash targetTip;
  private final Way source;
  private final Way target;

  /** From the base to one side. Unless the side reaches the base, part of it runs backwards. */
  private record Way(Supplier<TableLog> forwards, Supplier<TableLog> backwards) {}

  Histories(CommitGraph graph, List<Hash> bases, Hash source, Hash target, Set<UUID> tables) {
    this.graph = graph;
    this.bases = bases;
    this.sourceTip = source;
    this.targetTip = target;
    this.source = way(source, tables);
    this.target = way(target, tables);
  }

  private Way way(Hash side, Set<UUID> tables) {
    return new Way(
        Suppliers.memoize(() -> new TableLog(graph, List.of(side), bases, tables)),
        Suppliers.memoize(() -> new TableLog(graph, bases, List.of(side), tables)));
  }

  ContentMerger.History of(UUID table) {
    return new ContentMerger.History() {
      @Override
      public List<Step> ofSource() {
        return steps(source, table);
      }

      @Override
      public List<Step> ofTarget() {
        return steps(target, table);
      }

      @Override
      public List<Hash> sourceCommits() {
        return Stream.concat(commits(source.forwards(), table), commits(source.backwards(), table))
            .toList();
      }

      @Override
      public List<Hash> targetCommits() {
        return commits(target.forwards(), table).toList();
      }

      @Override
      public List<Hash> missingCommits() {
        return commits(target.backwards(), table).toList();
      }

      @Override
      public boolean sourceGrewFromBase() {
        return bases.size() == 1 && graph.isOnChain(bases.get(0), sourceTip);
      }

      @Override
      public boolean sharesCommits() {
        Set<Object> one = marks(source.forwards().get().of(table));
        Set<Object> other = one.isEmpty() ? one : marks(target.forwards().get().of(table));
        return !other.isEmpty()
            && (one.contains(CommitNotes.COPIED_MERGE)
                || other.contains(CommitNotes.COPIED_MERGE)
                || !Collections.disjoint(one, other));
      }

      @Override
      public boolean targetUndidMerge() {
        return undidMerge(table);
      }
    };
  }

  private static Stream<Hash> commits(Supplier<TableLog> log, UUID table) {
    return log.get().of(table).stream()
        .filter(entry -> entry.put() != null && entry.merged().isEmpty())
        .map(TableLog.Entry::commit);
  }

  private List<Step> steps(Way way, UUID table) {
    TableLog forwards = way.forwards().get();
    TableLog backwards = way.backwards().get();
    // A commit that only the base has, and its copy that only the side has, cancel out.
    Set<Object> copied =
        Sets.intersection(origins(forwards.of(table)), origins(backwards.of(table)));
    List<Step> steps = steps(forwards, table, copied, false);
    steps.addAll(steps(backwards, table, copied, true));
    return steps;
  }

  private List<Step> steps(TableLog log, UUID table, Set<Object> without, boolean backwards) {
    Map<Hash, IndexEntry> before = log.statesBefore(table);
    Function<IndexEntry, Content> contents = contents(log, table, before);
    List<Step> steps = new ArrayList<>();
    for (TableLog.Entry entry : log.of(table)) {
      IndexEntry found = before.get(entry.commit());
      if (entry.uncompacted()) {
        steps.add(new Step.Uncompacted());
      }
      // A merge does nothing of its own: the commits that it brings are in the log, or in the base.
      if (entry.chosen() || (entry.put() != null && found == null)) {
        steps.add(new Step.Chosen());
      } else if (entry.put() != null
          && found != null
          && entry.merged().isEmpty()
          && !without.contains(entry.origin())) {
        steps.add(
            new Step.Commit(
                contents.apply(found),
                contents.apply(entry.put()),
                backwards,
                () -> bases.stream().allMatch(base -> isAncestor(graph, base, entry.commit()))));
      }
    }
    return steps;
  }

  /** By a revert, or by going back to a snapshot from before the merge. An undo can be undone. */
  private boolean undidMerge(UUID table) {
    TableLog log = target.forwards().get();
    if (log.of(table).stream().allMatch(entry -> entry.merged().isEmpty())) {
      return false;
    }
    Map<Hash, List<Hash>> passedOver = passedOver(log, table);
    Set<String> undone = new HashSet<>();
    for (TableLog.Entry entry : log.of(table)) {
      boolean ofSource =
          (entry.chosen() || undone.contains(entry.commit().toString()))
              && entry.merged().stream().anyMatch(merged -> isAncestor(graph, merged, sourceTip));
      if (ofSource) {
        // A later choice of sides has settled it.
        return undone.contains(entry.commit().toString());
      } else if (!undone.contains(entry.commit().toString())) {
        undone.add(entry.notes().getOrDefault(CommitNotes.REVERTS, ""));
        passedOver
            .getOrDefault(entry.commit(), List.of())
            .forEach(commit -> undone.add(commit.toString()));
      }
    }
    return false;
  }

  /** For each commit that returns to an earlier snapshot, the commits in between. */
  private Map<Hash, List<Hash>> passedOver(TableLog log, UUID table) {
    Map<Hash, IndexEntry> before = log.statesBefore(table);
    Function<IndexEntry, Content> contents = contents(log, table, before);
    Function<IndexEntry, String> snapshot =
        state ->
            contents.apply(state) instanceof IcebergTable pointer
                ? Long.toString(pointer.getSnapshotId())
                : "";
    List<TableLog.Entry> chain = Lists.reverse(log.onChain(targetTip, table));
    Map<String, Integer> leftAt = new HashMap<>();
    Map<Hash, List<Hash>> passedOver = new HashMap<>();
    for (int i = 0; i < chain.size(); i++) {
      TableLog.Entry entry = chain.get(i);
      IndexEntry found = before.get(entry.commit());
      if (entry.put() != null && found != null) {
        leftAt.put(snapshot.apply(found), i);
        int since =
            leftAt.getOrDefault(
                entry.notes().getOrDefault(CommitNotes.RESTORES, snapshot.apply(entry.put())), i);
        passedOver.put(
            entry.commit(), Lists.transform(chain.subList(since, i), TableLog.Entry::commit));
      }
    }
    return passedOver;
  }

  private Function<IndexEntry, Content> contents(
      TableLog log, UUID table, Map<Hash, IndexEntry> before) {
    List<IndexEntry> states = new ArrayList<>(before.values());
    log.of(table).stream().map(TableLog.Entry::put).filter(Objects::nonNull).forEach(states::add);
    return LoadedContents.load(graph.objects(), states)::of;
  }

  private static Set<Object> origins(List<TableLog.Entry> entries) {
    return entries.stream().map(TableLog.Entry::origin).collect(toSet());
  }

  /** A copy by hand has the same content. So has a merge, but only of what both sides reach. */
  private static Set<Object> marks(List<TableLog.Entry> entries) {
    Set<Object> marks = new HashSet<>();
    for (TableLog.Entry entry : entries) {
      if (entry.put() != null && entry.merged().isEmpty()) {
        marks.addAll(
            entry.notes().containsKey(CommitNotes.COPIED_MERGE)
                ? List.of(CommitNotes.COPIED_MERGE)
                : List.of(entry.put().target(), entry.origin()));
      }
    }
    return marks;
  }
}
