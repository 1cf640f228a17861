package io.refcache.catalog.merge;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;

/**
 * The commits that one tip reaches and others do not, as far as they concern some tables. One walk
 * serves all tables of a request.
 */
final class TableLog {
  private static final int BYTES_PER_ENTRY = 600;

  /**
   * One commit's part in one table.
   *
   * @param put null if the commit only has a note on the table
   * @param origin the same in a commit and its copies, since a transplant keeps the author's time
   */
  record Entry(
      Hash commit,
      Hash parent,
      List<Hash> merged,
      @Nullable IndexEntry put,
      Object origin,
      Map<String, String> notes,
      boolean chosen,
      boolean uncompacted) {}

  private final CommitGraph graph;
  private final Map<Hash, Hash> parents = new HashMap<>();
  private final Map<UUID, List<Entry>> entries = new HashMap<>();

  TableLog(CommitGraph graph, List<Hash> tips, List<Hash> others, Set<UUID> tables) {
    this.graph = graph;
    MergeBase.anyOnlyIn(
        graph,
        tips,
        others,
        commit -> {
          add(commit, tables);
          return false;
        });
  }

  /** Newest first. */
  List<Entry> of(UUID table) {
    return entries.getOrDefault(table, List.of());
  }

  /** Those on the way from {@code tip} along first parents. */
  List<Entry> onChain(Hash tip, UUID table) {
    Map<Hash, Entry> byCommit = Maps.uniqueIndex(of(table), Entry::commit);
    return Stream.iterate(tip, parents::containsKey, parents::get)
        .map(byCommit::get)
        .filter(Objects::nonNull)
        .toList();
  }

  /** The table as each commit that puts it found it. None where the commit brought it back. */
  Map<Hash, IndexEntry> statesBefore(UUID table) {
    Map<Hash, IndexEntry> after = new HashMap<>();
    Map<Hash, IndexEntry> before = new HashMap<>();
    for (Entry entry : Lists.reverse(of(table))) {
      if (entry.put() != null) {
        // Cheaper than an index look-up for each of many commits.
        Hash at = entry.parent();
        while (parents.containsKey(at) && !after.containsKey(at)) {
          at = parents.get(at);
        }
        IndexEntry found = after.containsKey(at) ? after.get(at) : find(at, entry.put());
        if (found != null) {
          before.put(entry.commit(), found);
        }
        after.put(entry.commit(), entry.put());
      }
    }
    return before;
  }

  private @Nullable IndexEntry find(Hash commit, IndexEntry later) {
    IndexEntry same = graph.index(commit).find(later.key());
    if (same != null && same.contentId().equals(later.contentId())) {
      return same;
    }
    // It may have been renamed, in a commit that removes its former key.
    for (Entry entry : of(later.contentId())) {
      if (later.equals(entry.put())) {
        for (IndexEntry operation : graph.operations(graph.commit(entry.commit()))) {
          IndexEntry former = graph.index(commit).find(operation.key());
          if (former != null && former.contentId().equals(later.contentId())) {
            return former;
          }
        }
      }
    }
    return null;
  }

  private void add(Commit commit, Set<UUID> tables) {
    parents.put(commit.id(), commit.ancestry().parent());
    Map<UUID, IndexEntry> puts = new HashMap<>();
    for (IndexEntry operation : graph.operations(commit)) {
      if (tables.contains(operation.contentId())) {
        puts.put(operation.contentId(), operation);
      }
    }
    CommitMeta meta = commit.meta();
    Set<UUID> chosen = CommitNotes.tables(meta, CommitNotes.CHOSEN, tables);
    Set<UUID> uncompacted = CommitNotes.tables(meta, CommitNotes.UNCOMPACTED, tables);
    for (UUID table : Sets.union(puts.keySet(), Sets.union(chosen, uncompacted))) {
      MemoryAccount.current().charge(BYTES_PER_ENTRY);
      entries
          .computeIfAbsent(table, unused -> new ArrayList<>())
          .add(
              new Entry(
                  commit.id(),
                  commit.ancestry().parent(),
                  commit.ancestry().mergeParents(),
                  puts.get(table),
                  requireNonNullElse(meta.getAuthorTime(), commit.id()),
                  Map.copyOf(
                      Maps.filterKeys(
                          meta.getProperties(),
                          Set.of(
                                  CommitNotes.COPIED_MERGE,
                                  CommitNotes.REVERTS,
                                  CommitNotes.RESTORES)
                              ::contains)),
                  chosen.contains(table),
                  uncompacted.contains(table)));
    }
  }
}
