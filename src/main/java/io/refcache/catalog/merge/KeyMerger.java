package io.refcache.catalog.merge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import io.refcache.catalog.index.Index;
import io.refcache.catalog.index.ObjectSource;
import io.refcache.catalog.merge.BaseEntry.Known;
import io.refcache.catalog.merge.ContentMerger.Applied;
import io.refcache.catalog.merge.ContentMerger.Purpose;
import io.refcache.catalog.merge.ContentMerger.Refused;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.catalog.reads.Workspace;
import io.refcache.catalog.writes.KeyChange;
import io.refcache.catalog.writes.KeyChange.Kind;
import io.refcache.catalog.writes.KeyChange.Role;
import io.refcache.catalog.writes.KeyConflicts;
import io.refcache.catalog.writes.NamespaceRules;
import io.refcache.catalog.writes.PreparedContent;
import io.refcache.model.IndexEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Conflict;
import org.projectnessie.model.Conflict.ConflictType;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.ImmutableContentKeyDetails;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeResponse.ContentKeyDetails;

/**
 * Decides key by key what one attempt at a merge, transplant or undo does, and keeps the record.
 */
final class KeyMerger {
  private final Workspace workspace;
  private final MergeLimits limits;
  private final Combinations combinations;
  private final Choices choices;
  private final boolean brief;
  private final Index seen;
  private final Index present;
  private final SortedMap<String, ContentKeyDetails> details = new TreeMap<>();
  private final List<Conflict> conflicts = new ArrayList<>();
  private final List<KeyChange> changes = new ArrayList<>();
  private final Set<UUID> chosen = new HashSet<>();
  private final Set<UUID> uncompacted = new HashSet<>();
  private boolean sourceChangedKeys;

  /** {@code seen} is the target as the client expects it, and {@code present} as it is. */
  KeyMerger(
      Workspace workspace,
      MergeOptions options,
      MergeLimits limits,
      Combinations combinations,
      Index seen,
      Index present) {
    this.combinations = combinations;
    this.limits = limits;
    this.workspace = workspace;
    this.choices = new Choices(options);
    this.brief = options.brief();
    this.seen = seen;
    this.present = present;
  }

  /** The edits, in key order, that bring the step from its bases to its source over. */
  List<IndexEntry> merge(MergeStep step) {
    var graph = new CommitGraph(workspace);
    BaseIndex base = VirtualBase.of(graph, step.bases(), limits);
    List<BaseIndex.Change> differences =
        base.listChangesTo(new BaseIndex(graph.index(step.source())), limits);
    Map<String, IndexEntry> current =
        graph.index(step.target()).find(differences.stream().map(BaseIndex.Change::key).toList());
    return merge(
        step,
        base,
        UnaryOperator.identity(),
        differences.stream()
            .map(
                each ->
                    new SourceChange(
                        each.key(),
                        each.from(),
                        ((Known) each.to()).entry(),
                        current.get(each.key())))
            .toList());
  }

  /**
   * The same for given changes. A content that the target has moved is sought since {@code base}.
   *
   * @param sourceKeys gives the name that the source really has for a key of the changes
   */
  List<IndexEntry> merge(
      MergeStep step,
      BaseIndex base,
      UnaryOperator<ContentKey> sourceKeys,
      List<SourceChange> sourceChanges) {
    Index target = new CommitGraph(workspace).index(step.target());
    ObjectSource passing = workspace.passing();
    var where =
        new Whereabouts(
            sourceChanges,
            () -> base.readFrom(passing).changesTo(new BaseIndex(target).readFrom(passing)));
    choices.follow(sourceChanges);
    var tables = new TableStates(workspace, combinations, choices, step, sourceChanges, where);
    chosen.addAll(tables.chosen());

    var result = new Result();
    for (SourceChange change : sourceChanges) {
      result.set(change.key(), change.target(), decide(change, step.purpose(), where, tables));
    }
    if (conflicts.isEmpty()) {
      sourceChanges.forEach(change -> followRename(change, step, where, tables, result));
    }
    requireChoicesHold(sourceChanges, where, result);
    List<String> created =
        recordChanges(
            result,
            step.purpose() == Purpose.MERGE ? inherited(sourceChanges, tables) : Set.of(),
            edit ->
                sourceKeys.apply(
                    requireNonNullElse(where.inSource(edit.contentId()), edit).contentKey()));
    if (step.purpose() == Purpose.MERGE) {
      recordLeftOut(sourceChanges, result);
    }
    if (conflicts.isEmpty()) {
      for (Conflict conflict : NamespaceRules.check(target, result.edits, result.before, created)) {
        record(IndexEntry.keyOf(conflict.key()), conflict);
      }
    }
    return List.copyOf(result.edits.values());
  }

  /** The edits of one step, and what they replace. */
  private static final class Result {
    final SortedMap<String, IndexEntry> edits = new TreeMap<>();
    final Map<String, IndexEntry> before = new HashMap<>();

    /** The keys that are edited for what the target has moved there. */
    final Set<String> followed = new HashSet<>();

    void set(String key, @Nullable IndexEntry current, @Nullable IndexEntry next) {
      if (current != null) {
        before.put(key, current);
      }
      if (!Objects.equals(current, next)) {
        edits.put(key, next == null ? IndexEntry.removal(key) : next);
      }
    }
  }

  /** What the key is to hold. */
  private @Nullable IndexEntry decide(
      SourceChange change, Purpose purpose, Whereabouts where, TableStates tables) {
    String key = change.key();
    IndexEntry current = change.target();
    IndexEntry source = change.source();
    MergeBehavior mode = choices.modeOf(key);
    Content expected = choices.expected(key);
    IndexEntry wanted = mode == MergeBehavior.DROP ? current : source;
    Conflict conflict = null;
    if (expected != null) {
      // At a key's later uses in a transplant, the target holds what the transplant gave it.
      if (!details.containsKey(key)) {
        conflict = KeyConflicts.compare(key, PreparedContent.of(key, expected).entry(), current);
      }
    } else if (mode != MergeBehavior.NORMAL) {
      if (source == null
          && current != null
          && choices.isImplied(key)
          && !change.base().contentIds().contains(current.contentId())) {
        // The choice was about a rename, not about what has since got the old name.
        wanted = current;
      } else if (current != null
          && change.base() instanceof Known base
          && isOneTable(base.entry(), source, tables)
          && !isOneTable(source, current, tables)) {
        // Another table has its name now, so it takes the source's state under its new one.
        wanted = current;
      }
    } else if (where.isRenamedApart(key)) {
      conflict = KeyConflicts.renamedApart(key, current);
    } else if (Objects.equals(source, current)) {
      wanted = current;
    } else if (change.base().becameNamespaceIn(new Known(source), new Known(current))) {
      wanted = current;
    } else if (!(change.base() instanceof Known base)) {
      conflict = KeyConflicts.ambiguous(key, source, current);
    } else if (isOneTable(base.entry(), source, tables)) {
      // It changed in place, and stays wherever the target has it.
      wanted = isOneTable(source, current, tables) ? source : current;
    } else if (!isOneTable(base.entry(), current, tables) && !isOneTable(source, current, tables)) {
      conflict = KeyConflicts.compare(key, base.entry(), current);
      if (conflict != null && !purpose.undoes()) {
        conflict = KeyConflicts.ofTwoSides(conflict, base.entry(), source, current);
      }
    }
    ContentMerger.Outcome outcome = tables.of(source);
    if (conflict == null && outcome instanceof Refused refused) {
      conflict =
          KeyConflicts.explained(
              KeyConflicts.of(ConflictType.VALUE_DIFFERS, key),
              brief ? refused.reason() : refused.reason() + " " + refused.advice());
    }
    record(key, conflict);
    if (conflict != null) {
      return current;
    }
    Content resolved = choices.resolved(key);
    if (resolved != null && current != null) {
      wanted =
          store(
              key,
              resolved.getId() == null ? resolved.withId(current.contentId().toString()) : resolved,
              current);
    } else if (source != null && outcome instanceof Applied applied) {
      wanted = isOneTable(source, wanted, tables) ? store(key, applied.content(), current) : wanted;
      if (applied.summary() != null) {
        combinations.describe(source.contentKey(), applied.summary());
      }
      if (applied.leftOutCompaction()) {
        uncompacted.add(source.contentId());
      }
    }
    // Two lineages of one table differ for good, which is no news.
    sourceChangedKeys |= outcome == null || !Objects.equals(wanted, current);
    return wanted;
  }

  /** Settles what becomes of the key to which the target has moved a content of this change. */
  private void followRename(
      SourceChange change, MergeStep step, Whereabouts where, TableStates tables, Result result) {
    boolean forced =
        choices.decides(change.key())
            && choices.modeOf(change.key()) != MergeBehavior.DROP
            && !step.purpose().undoes();
    IndexEntry source = change.source();
    for (UUID id : change.base().contentIds()) {
      IndexEntry moved = where.inTarget(id);
      if (forced
          && where.inSource(id) == null
          && moved != null
          && !result.before.containsKey(moved.key())) {
        move(moved, null, result);
      }
    }
    IndexEntry moved = source == null ? null : where.inTarget(source.contentId());
    if (source == null
        || moved == null
        || moved.key().equals(source.key())
        || result.edits.containsKey(moved.key())) {
      return;
    }
    if (!result.edits.containsKey(source.key()) || result.followed.contains(source.key())) {
      if (tables.of(source) instanceof Applied applied) {
        move(moved, store(moved.key(), applied.content(), moved), result);
      }
    } else if (forced) {
      move(moved, null, result);
    } else {
      record(
          source.key(),
          KeyConflicts.explained(
              KeyConflicts.of(ConflictType.KEY_DOES_NOT_EXIST, source.key()),
              "Its content has since been renamed, and cannot have two names."));
    }
  }

  private void move(IndexEntry current, @Nullable IndexEntry next, Result result) {
    if (!current.equals(next)) {
      result.set(current.key(), current, next);
      result.followed.add(current.key());
      sourceChangedKeys = true;
      details.computeIfAbsent(current.key(), key -> detail(key, null));
    }
  }

  /** A choice of sides holds only for the target that the client has seen. */
  private void requireChoicesHold(
      List<SourceChange> sourceChanges, Whereabouts where, Result result) {
    if (seen.root().equals(present.root())) {
      return;
    }
    Multimap<String, String> affected = LinkedHashMultimap.create();
    for (SourceChange change : sourceChanges) {
      if (choices.modeOf(change.key()) == MergeBehavior.NORMAL) {
        continue;
      }
      if (choices.expected(change.key()) == null
          && !Objects.equals(change.source(), change.target())) {
        affected.put(change.key(), change.key());
      }
      Stream.concat(
              change.base().contentIds().stream(),
              Stream.ofNullable(change.source()).map(IndexEntry::contentId))
          .map(where::inTarget)
          .filter(
              moved ->
                  moved != null
                      && !moved.key().equals(change.key())
                      && result.edits.containsKey(moved.key()))
          .forEach(moved -> affected.put(change.key(), moved.key()));
    }
    Map<String, IndexEntry> then = seen.find(Set.copyOf(affected.values()));
    Map<String, IndexEntry> now = present.find(Set.copyOf(affected.values()));
    affected
        .asMap()
        .forEach(
            (key, keys) -> {
              if (requireNonNull(details.get(key)).getConflict() == null
                  && keys.stream()
                      .anyMatch(each -> !Objects.equals(then.get(each), now.get(each)))) {
                record(key, KeyConflicts.changedUnseen(key));
              }
            });
  }

  /** Returns the keys that get a new content. */
  private List<String> recordChanges(
      Result result, Set<String> inherited, Function<IndexEntry, ContentKey> sourceKeyOf) {
    var created = new ArrayList<String>();
    result.edits.forEach(
        (key, after) -> {
          for (KeyChange change :
              KeyChange.between(
                  result.before.get(key),
                  after.isRemoval() ? null : after,
                  inherited.contains(key) ? Role.INHERITED : Role.MADE)) {
            changes.add(
                change.kind() == Kind.DELETE ? change : change.takenFrom(sourceKeyOf.apply(after)));
            if (change.kind() == Kind.CREATE) {
              created.add(key);
            }
          }
        });
    return created;
  }

  private Set<String> inherited(List<SourceChange> sourceChanges, TableStates tables) {
    Set<String> keys = new HashSet<>();
    for (SourceChange change : sourceChanges) {
      IndexEntry current = change.target();
      boolean untouched =
          change.base().matches(new Known(current))
              || (current != null
                  && tables.of(current) != null
                  && change.base().contentIds().contains(current.contentId()));
      if (untouched
          && !choices.decides(change.key())
          && Stream.of(change.source(), current)
              .map(tables::of)
              .allMatch(
                  outcome ->
                      outcome == null
                          || (outcome instanceof Applied applied && applied.summary() == null))) {
        keys.add(change.key());
      }
    }
    return keys;
  }

  private void recordLeftOut(List<SourceChange> sourceChanges, Result result) {
    for (SourceChange change : sourceChanges) {
      if (choices.decides(change.key()) && !result.edits.containsKey(change.key())) {
        changes.addAll(KeyChange.between(change.target(), change.source(), Role.LEFT_OUT));
      }
    }
  }

  /** Whether both are states of a table whose next state is worked out apart from its key. */
  private static boolean isOneTable(
      @Nullable IndexEntry one, @Nullable IndexEntry other, TableStates tables) {
    return one != null
        && other != null
        && one.contentId().equals(other.contentId())
        && tables.of(one) != null;
  }

  private IndexEntry store(String key, Content content, @Nullable IndexEntry current) {
    PreparedContent value = PreparedContent.of(key, content);
    if (!value.entry().equals(current)) {
      workspace.add(value.object());
    }
    return value.entry();
  }

  private void record(String key, @Nullable Conflict conflict) {
    details.put(key, detail(key, conflict));
    if (conflict != null) {
      conflicts.add(conflict);
    }
  }

  private ContentKeyDetails detail(String key, @Nullable Conflict conflict) {
    return ImmutableContentKeyDetails.builder()
        .key(IndexEntry.contentKeyOf(key))
        .mergeBehavior(choices.modeOf(key))
        .conflict(conflict)
        .build();
  }

  /** Notes a key that only a copied message brings along. */
  void quote(ContentKey key) {
    changes.add(new KeyChange(Kind.READ, key, Content.Type.UNKNOWN, Role.QUOTED, key));
  }

  void requireAllModesUsed() {
    choices.requireAllAmong(details.keySet());
  }

  /** With what later merges must know of this one. */
  CommitMeta withNotes(CommitMeta meta) {
    return CommitNotes.withTables(
        CommitNotes.withTables(meta, CommitNotes.UNCOMPACTED, uncompacted),
        CommitNotes.CHOSEN,
        chosen);
  }

  boolean sourceChangedKeys() {
    return sourceChangedKeys;
  }

  List<ContentKeyDetails> details() {
    return List.copyOf(details.values());
  }

  List<Conflict> conflicts() {
    return conflicts;
  }

  List<KeyChange> changes() {
    return changes;
  }
}
