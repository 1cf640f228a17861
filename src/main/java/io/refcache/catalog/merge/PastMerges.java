package io.refcache.catalog.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.refcache.catalog.index.Difference;
import io.refcache.catalog.index.Index;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.catalog.reads.LoadedContents;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/** What became of the changes of a branch that counts as merged. Its commits alone do not tell. */
public final class PastMerges {
  public enum Fate {
    MERGED,
    /** A merge kept the target's side. */
    LEFT_OUT,
    /** By a revert, a restore, a rollback, or a later choice of another side. */
    REVERTED,
    DROPPED
  }

  private static final int BYTES_PER_KEY = 200;

  /** {@code merge} has brought the source's commits after {@code had}, up to {@code brought}. */
  private record Step(Commit merge, Hash had, Hash brought, boolean reverted) {}

  private final CommitGraph graph;
  private final Predicate<Content> combinable;
  private final Map<String, Fate> lacking = new TreeMap<>();
  private Hash fork;
  private @Nullable Hash newest;

  PastMerges(CommitGraph graph, Hash source, Hash target, Predicate<Content> combinable) {
    this.graph = graph;
    this.combinable = combinable;
    this.fork = target;
    if (graph.isOnChain(source, target)) {
      fork = source;
      return;
    }
    Lists.reverse(steps(source, target)).forEach(this::judge);
    judgeLaterChanges(source, target);
  }

  /** The newest commit of the target's own line that the source has. */
  public Hash fork() {
    return fork;
  }

  /** The last merge on the target's own line that brought some of the source. */
  public @Nullable Hash newest() {
    return newest;
  }

  public boolean keptAll() {
    return lacking.isEmpty();
  }

  public Fate of(ContentKey key) {
    return lacking.getOrDefault(IndexEntry.keyOf(key), Fate.MERGED);
  }

  /** Newest first, also those of other branches that the source came through. */
  private List<Step> steps(Hash source, Hash target) {
    List<Step> steps = new ArrayList<>();
    Set<String> undone = new HashSet<>();
    MergeBase.anyOnlyIn(
        graph,
        List.of(target),
        List.of(source),
        commit -> {
          Hash parent = commit.ancestry().parent();
          boolean ownLine = commit.id().equals(fork);
          fork = ownLine ? parent : fork;
          boolean reverted = undone.contains(commit.id().toString());
          if (!reverted) {
            undone.add(commit.meta().getProperties().getOrDefault(CommitNotes.REVERTS, ""));
          }
          for (Hash merged : commit.ancestry().mergeParents()) {
            Hash brought = MergeBase.find(graph, merged, source).newest();
            Hash had = MergeBase.find(graph, parent, brought).newest();
            if (!had.equals(brought)) {
              steps.add(new Step(commit, had, brought, reverted));
              newest = newest == null && ownLine ? commit.id() : newest;
            }
          }
          return false;
        });
    return steps;
  }

  private void judge(Step step) {
    Index result = graph.index(step.merge().id());
    Set<UUID> put =
        Streams.stream(graph.operations(step.merge())).map(IndexEntry::contentId).collect(toSet());
    Index before = graph.index(step.merge().ancestry().parent());
    graph
        .index(step.had())
        .diff(graph.index(step.brought()), "", null)
        .forEachRemaining(
            change -> {
              IndexEntry wanted = change.to();
              IndexEntry got = result.find(change.key());
              boolean changed =
                  !Objects.equals(got, before.find(change.key()))
                      || (wanted != null && put.contains(wanted.contentId()));
              boolean same = wanted == null ? !haveOneId(got, change.from()) : wanted.equals(got);
              boolean chosen =
                  wanted != null
                      && !CommitNotes.tables(
                              step.merge().meta(), CommitNotes.CHOSEN, Set.of(wanted.contentId()))
                          .isEmpty();
              if (changed && step.reverted()) {
                lack(change.key(), Fate.REVERTED);
              } else if (same || (changed && chosen)) {
                lacking.remove(change.key());
              } else if (!changed && (chosen || !needsNoChange(change, got))) {
                lack(change.key(), Fate.LEFT_OUT);
              }
            });
  }

  /** Both sides made the namespace, or the target's own state of the table had it all. */
  private boolean needsNoChange(Difference change, @Nullable IndexEntry got) {
    IndexEntry wanted = change.to();
    if (wanted == null || got == null) {
      return false;
    }
    return haveOneId(wanted, got)
        ? combinable.test(LoadedContents.load(graph.objects(), List.of(got)).of(got))
        : wanted.isNamespace() && got.isNamespace();
  }

  private void judgeLaterChanges(Hash source, Hash target) {
    Map<UUID, String> merged = new HashMap<>();
    graph
        .index(fork)
        .diff(graph.index(source), "", null)
        .forEachRemaining(
            change -> {
              if (change.to() != null
                  && !change.to().isNamespace()
                  && !lacking.containsKey(change.key())) {
                MemoryAccount.current().charge(BYTES_PER_KEY + 2L * change.key().length());
                merged.put(change.to().contentId(), change.key());
              }
            });
    var histories = new Histories(graph, List.of(source), source, target, merged.keySet());
    var own = new TableLog(graph, List.of(source), List.of(fork), merged.keySet());
    var later = new TableLog(graph, List.of(target), List.of(source), merged.keySet());
    new Trails(graph)
        .moves(source, target, merged.keySet())
        .forEach(
            (id, move) -> {
              if (move.to() == null) {
                lack(requireNonNull(merged.get(id)), Fate.DROPPED);
              } else if (histories.of(id).targetUndidMerge()
                  || undidPart(own.of(id), later.of(id), source)) {
                lack(requireNonNull(merged.get(id)), Fate.REVERTED);
              }
            });
  }

  /**
   * By a revert of one of the source's own commits, or by a choice against a side that had some.
   */
  private boolean undidPart(List<TableLog.Entry> own, List<TableLog.Entry> later, Hash source) {
    Set<String> undone = new HashSet<>();
    for (TableLog.Entry entry : later) {
      if (!undone.contains(entry.commit().toString())) {
        undone.add(entry.notes().getOrDefault(CommitNotes.REVERTS, ""));
        if (entry.chosen() && choseAgainst(entry, own, source)) {
          return true;
        }
      }
    }
    return own.stream().anyMatch(entry -> undone.contains(entry.commit().toString()));
  }

  private boolean choseAgainst(TableLog.Entry choice, List<TableLog.Entry> own, Hash source) {
    // Those are judged as steps, since they bring the source or leave it out.
    if (choice.put() == null
        || choice.merged().stream()
            .anyMatch(merged -> MergeBase.isAncestor(graph, merged, source))) {
      return false;
    }
    Set<Hash> commits = own.stream().map(TableLog.Entry::commit).collect(toSet());
    return MergeBase.anyOnlyIn(
        graph,
        List.of(choice.parent()),
        Stream.concat(choice.merged().stream(), Stream.of(fork)).toList(),
        commit -> commits.contains(commit.id()));
  }

  private void lack(String key, Fate fate) {
    MemoryAccount.current().charge(BYTES_PER_KEY + 2L * key.length());
    lacking.put(key, fate);
  }

  private static boolean haveOneId(@Nullable IndexEntry one, @Nullable IndexEntry other) {
    return one != null && other != null && one.contentId().equals(other.contentId());
  }
}
