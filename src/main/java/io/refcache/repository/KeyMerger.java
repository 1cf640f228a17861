package io.refcache.repository;

import static io.refcache.repository.RepositoryException.badRequest;
import static java.util.stream.Collectors.toSet;

import io.refcache.index.Index;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.repository.BaseEntry.Known;
import io.refcache.repository.BaseIndex.Change;
import io.refcache.repository.KeyChange.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Conflict;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.ImmutableContentKeyDetails;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeKeyBehavior;
import org.projectnessie.model.MergeResponse.ContentKeyDetails;

/** Decides key by key what one attempt at a merge or transplant does, and keeps the record. */
final class KeyMerger {
  private final Workspace workspace;
  private final MergeLimits limits;
  private final Combinations combinations;
  private final MergeBehavior defaultMode;
  private final Map<String, MergeKeyBehavior> keyModes = new HashMap<>();
  private final SortedMap<String, ContentKeyDetails> details = new TreeMap<>();
  private final List<Conflict> conflicts = new ArrayList<>();
  private final List<KeyChange> changes = new ArrayList<>();

  KeyMerger(
      Workspace workspace, MergeOptions options, MergeLimits limits, Combinations combinations) {
    this.combinations = combinations;
    this.limits = limits;
    this.workspace = workspace;
    this.defaultMode = options.defaultMode();
    for (MergeKeyBehavior mode : options.keyModes()) {
      if (keyModes.put(PreparedContent.keyOf(mode.getKey()), mode) != null) {
        throw badRequest("Key '" + mode.getKey() + "' has more than one merge mode.");
      }
      if (mode.getResolvedContent() != null
          && (mode.getMergeBehavior() != MergeBehavior.NORMAL
              || mode.getExpectedTargetContent() == null)) {
        throw badRequest(
            "The resolvedContent of key '%s' needs mode NORMAL and an expectedTargetContent."
                .formatted(mode.getKey()));
      }
    }
  }

  /** The one base against which to merge, given all merge bases. */
  BaseIndex baseOf(List<Hash> commits) {
    return VirtualBase.of(new CommitGraph(workspace), commits, limits);
  }

  /** The edits, in key order, that bring the step from {@code base} to the source over. */
  List<IndexEntry> merge(BaseIndex base, SharedCommits sides) {
    var graph = new CommitGraph(workspace);
    Index source = graph.index(sides.source());
    Index target = graph.index(sides.target());
    List<Change> differences = base.listChangesTo(new BaseIndex(source), limits);
    Map<String, IndexEntry> current = target.find(differences.stream().map(Change::key).toList());
    var sourceChanges = new ArrayList<SourceChange>();
    for (Change difference : differences) {
      String key = difference.key();
      IndexEntry wanted = ((Known) difference.to()).entry();
      sourceChanges.add(new SourceChange(key, difference.from(), wanted, current.get(key)));
    }
    Set<String> renamedApart =
        RenameRules.conflictingKeys(base, target, sourceChanges, this::modeOf);
    var edits = new LinkedHashMap<String, IndexEntry>();
    var created = new ArrayList<String>();
    for (SourceChange change : sourceChanges) {
      String key = change.key();
      IndexEntry before = change.target();
      IndexEntry after = decide(change, renamedApart.contains(key), sides);
      if (Objects.equals(before, after)) {
        continue;
      }
      edits.put(key, after == null ? IndexEntry.removal(key) : after);
      if (before != null
          && after != null
          && before.contentId().equals(after.contentId())
          && before.type().equals(after.type())) {
        changes.add(new KeyChange(Kind.UPDATE, after.contentKey(), after.type()));
        continue;
      }
      if (before != null) {
        changes.add(new KeyChange(Kind.DELETE, before.contentKey(), before.type()));
      }
      if (after != null) {
        changes.add(new KeyChange(Kind.CREATE, after.contentKey(), after.type()));
        created.add(key);
      }
    }
    if (conflicts.isEmpty()) {
      for (Conflict conflict : NamespaceRules.check(target, edits, current, created)) {
        record(IndexEntry.keyOf(conflict.key()), conflict);
      }
    }
    return List.copyOf(edits.values());
  }

  /**
   * For edits that lead back to {@code earlier}: a table that has been renamed since must not
   * return under its old name too.
   */
  void refuseSecondNames(List<IndexEntry> edits, Index earlier, Index target) {
    Map<UUID, String> returning = new HashMap<>();
    Set<String> edited = edits.stream().map(IndexEntry::key).collect(toSet());
    Map<String, IndexEntry> present = target.find(edited);
    for (IndexEntry edit : edits) {
      IndexEntry before = present.get(edit.key());
      if (!edit.isRemoval() && (before == null || !before.contentId().equals(edit.contentId()))) {
        returning.put(edit.contentId(), edit.key());
      }
    }
    for (var since = earlier.diff(target, "", null); !returning.isEmpty() && since.hasNext(); ) {
      IndexEntry now = since.next().to();
      String key =
          now == null || edited.contains(now.key()) ? null : returning.remove(now.contentId());
      if (key != null) {
        record(
            key,
            KeyConflicts.explained(
                KeyConflicts.of(Conflict.ConflictType.KEY_DOES_NOT_EXIST, key),
                "Its content has since been renamed. Rename it back first."));
      }
    }
  }

  /** What the key is to hold. */
  private @Nullable IndexEntry decide(
      SourceChange change, boolean renamedApart, SharedCommits sides) {
    String key = change.key();
    IndexEntry current = change.target();
    MergeKeyBehavior keyMode = keyModes.get(key);
    Content expected = keyMode == null ? null : keyMode.getExpectedTargetContent();
    Content resolved = keyMode == null ? null : keyMode.getResolvedContent();
    MergeBehavior mode = modeOf(key);
    IndexEntry wanted = mode == MergeBehavior.DROP ? current : change.source();
    Conflict conflict = null;
    if (expected != null) {
      // At a key's later uses in a transplant, the target holds what the transplant gave it.
      if (!details.containsKey(key)) {
        conflict = KeyConflicts.compare(key, PreparedContent.of(key, expected).entry(), current);
      }
    } else if (renamedApart) {
      conflict = KeyConflicts.renamedApart(key, current);
    } else if (mode == MergeBehavior.NORMAL && !Objects.equals(wanted, current)) {
      if (change.base().becameNamespaceIn(new Known(wanted), new Known(current))) {
        wanted = current;
      } else if (change.base() instanceof Known base) {
        conflict = KeyConflicts.compare(key, base.entry(), current);
        ContentMerger.Outcome outcome =
            conflict == null ? null : combine(base.entry(), wanted, current, sides);
        if (outcome instanceof ContentMerger.Combined combined) {
          conflict = null;
          resolved = combined.content();
        } else if (conflict != null && outcome instanceof ContentMerger.Refused refused) {
          conflict = KeyConflicts.explained(conflict, refused.reason());
        }
      } else {
        conflict = KeyConflicts.ambiguous(key, wanted, current);
      }
    }
    record(key, conflict);
    if (conflict != null) {
      return current;
    }
    if (resolved == null || current == null) {
      return wanted;
    }
    PreparedContent value =
        PreparedContent.of(
            key,
            resolved.getId() == null ? resolved.withId(current.contentId().toString()) : resolved);
    if (!value.entry().equals(current)) {
      workspace.add(value.object());
    }
    return value.entry();
  }

  /** Null unless both sides changed the same table in place. */
  private ContentMerger.@Nullable Outcome combine(
      @Nullable IndexEntry base,
      @Nullable IndexEntry source,
      @Nullable IndexEntry target,
      SharedCommits sides) {
    if (base == null
        || source == null
        || target == null
        || !Stream.of(base, source, target)
            .allMatch(
                each ->
                    each.type().equals(Content.Type.ICEBERG_TABLE)
                        && each.contentId().equals(base.contentId()))) {
      return null;
    }
    var contents = LoadedContents.load(workspace, List.of(base, source, target));
    return combinations.find(
        new ContentMerger.Sides(
            base.contentKey(), contents.of(base), contents.of(source), contents.of(target)),
        () -> sides.exist(base.key()));
  }

  private MergeBehavior modeOf(String key) {
    MergeKeyBehavior keyMode = keyModes.get(key);
    return keyMode == null ? defaultMode : keyMode.getMergeBehavior();
  }

  private void record(String key, @Nullable Conflict conflict) {
    ContentKey contentKey = IndexEntry.contentKeyOf(key);
    var detail = ImmutableContentKeyDetails.builder().key(contentKey).mergeBehavior(modeOf(key));
    details.put(key, detail.conflict(conflict).build());
    if (conflict != null) {
      conflicts.add(conflict);
    }
  }

  /** A mode for a key that the source did not change is most likely a mistake. */
  void requireAllModesUsed() {
    keyModes.forEach(
        (key, mode) -> {
          if (!details.containsKey(key)) {
            throw badRequest(
                "Key '" + mode.getKey() + "' has a merge mode, but the source does not change it.");
          }
        });
  }

  boolean sourceChangedKeys() {
    return !details.isEmpty();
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
