package io.refcache.catalog.merge;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.refcache.catalog.merge.ContentMerger.Outcome;
import io.refcache.catalog.merge.ContentMerger.Purpose;
import io.refcache.catalog.merge.ContentMerger.Sides;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.catalog.reads.LoadedContents;
import io.refcache.catalog.reads.Workspace;
import io.refcache.model.IndexEntry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.MergeBehavior;

/**
 * The next state of each table that both the source and the target of one step have, under whatever
 * names. The {@link ContentMerger} works them out together.
 */
final class TableStates {
  private final Map<UUID, Outcome> outcomes = new HashMap<>();
  private final Set<UUID> chosen = new HashSet<>();

  TableStates(
      Workspace workspace,
      Combinations combinations,
      Choices choices,
      MergeStep step,
      List<SourceChange> changes,
      Whereabouts where) {
    List<IndexEntry> tables =
        changes.stream()
            .map(SourceChange::source)
            .filter(
                entry ->
                    combinations.arePossible()
                        && isTable(entry)
                        && isTable(where.inTarget(entry.contentId())))
            .toList();
    var contents =
        LoadedContents.load(
            workspace,
            tables.stream()
                .flatMap(
                    table ->
                        Stream.of(
                            table,
                            where.inBase(table.contentId()),
                            where.inTarget(table.contentId())))
                .filter(Objects::nonNull)
                .toList());
    Map<UUID, Sides> work = new LinkedHashMap<>();
    for (IndexEntry table : tables) {
      UUID id = table.contentId();
      IndexEntry base = where.inBase(id);
      IndexEntry present = requireNonNull(where.inTarget(id));
      Content source = contents.of(table);
      Content target = contents.of(present);
      BiFunction<Purpose, Content, Sides> since =
          (purpose, from) ->
              new Sides(table.contentKey(), present.contentKey(), purpose, from, source, target);
      if (!combinations.takes(source) || !combinations.takes(target)) {
        continue;
      }
      if (choices.decides(table.key())) {
        if (!source.equals(target)) {
          chosen.add(id);
          if (choices.modeOf(table.key()) != MergeBehavior.DROP
              && choices.resolved(table.key()) == null) {
            work.put(
                id, since.apply(step.purpose().undoes() ? Purpose.RESTORE : Purpose.TAKE, target));
          }
        }
      } else if (base != null && isTable(base)) {
        if (source.equals(target) || source.equals(contents.of(base))) {
          outcomes.put(id, new ContentMerger.Applied(target, null, false));
        } else if (step.purpose() != Purpose.RESTORE || target.equals(contents.of(base))) {
          work.put(id, since.apply(step.purpose(), contents.of(base)));
        }
      }
    }
    var histories =
        new Histories(
            new CommitGraph(workspace.passing()),
            step.bases(),
            step.source(),
            step.target(),
            work.keySet());
    List<Outcome> found =
        combinations.findAll(
            work.entrySet().stream()
                .map(each -> new ContentMerger.Job(each.getValue(), histories.of(each.getKey())))
                .toList());
    if (found.stream().anyMatch(ContentMerger.Refused.class::isInstance)) {
      combinations.requireFiles(new CommitGraph(workspace).commit(step.source()));
    }
    Streams.forEachPair(work.keySet().stream(), found.stream(), outcomes::put);
  }

  /** Null if the entry is a value like any other. */
  @Nullable Outcome of(@Nullable IndexEntry entry) {
    return entry == null ? null : outcomes.get(entry.contentId());
  }

  /** Those for which the request chose a side. */
  Set<UUID> chosen() {
    return chosen;
  }

  private static boolean isTable(@Nullable IndexEntry entry) {
    return entry != null && entry.type().equals(Content.Type.ICEBERG_TABLE);
  }
}
