package io.refcache.catalog.merge;

import io.refcache.model.IndexEntry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the contents that the source of a merge changed, by their ids, from key to key. */
final class Whereabouts {
  private final Map<UUID, IndexEntry> inBase = new HashMap<>();
  private final Map<UUID, IndexEntry> inSource = new HashMap<>();
  private final Map<UUID, IndexEntry> inTarget = new HashMap<>();
  private final Set<String> renamedApart = new HashSet<>();

  /** {@code targetChanges} are those since the base. They are read only if need be. */
  Whereabouts(List<SourceChange> changes, Supplier<Stream<BaseIndex.Change>> targetChanges) {
    Set<UUID> sought = new HashSet<>();
    for (SourceChange change : changes) {
      note(inBase, change.base() instanceof BaseEntry.Known known ? known.entry() : null);
      note(inSource, change.source());
      note(inTarget, change.target());
      sought.addAll(change.base().contentIds());
    }
    // A new content can be on the target already, through a transplant.
    inSource.values().stream()
        .filter(entry -> !entry.isNamespace())
        .forEach(entry -> sought.add(entry.contentId()));
    sought.removeAll(inTarget.keySet());
    if (!sought.isEmpty()) {
      // No index leads from an id to its key, so this reads all that the target has changed.
      targetChanges
          .get()
          .forEach(
              change -> {
                if (change.to() instanceof BaseEntry.Known known
                    && known.entry() != null
                    && sought.contains(known.entry().contentId())) {
                  note(inTarget, known.entry());
                }
              });
    }
    for (SourceChange change : changes) {
      for (UUID id : change.base().contentIds()) {
        String source = keyOf(inSource.get(id));
        String target = keyOf(inTarget.get(id));
        if (Objects.equals(change.source(), change.target())
            && !change.key().equals(source)
            && !Objects.equals(source, target)) {
          renamedApart.add(change.key());
        }
      }
    }
  }

  /** Null if the base lacks it, or several bases disagree on it. */
  @Nullable IndexEntry inBase(UUID id) {
    return inBase.get(id);
  }

  @Nullable IndexEntry inSource(UUID id) {
    return inSource.get(id);
  }

  @Nullable IndexEntry inTarget(UUID id) {
    return inTarget.get(id);
  }

  /**
   * Whether one side renamed the key's content, and the other dropped it or renamed it otherwise.
   * The two then agree on the key, yet a merge could bring back a dropped table.
   */
  boolean isRenamedApart(String key) {
    return renamedApart.contains(key);
  }

  private static void note(Map<UUID, IndexEntry> side, @Nullable IndexEntry entry) {
    if (entry != null) {
      side.put(entry.contentId(), entry);
    }
  }

  private static @Nullable String keyOf(@Nullable IndexEntry entry) {
    return entry == null ? null : entry.key();
  }
}
