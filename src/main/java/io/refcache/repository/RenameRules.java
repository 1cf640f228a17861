package io.refcache.repository;

import io.refcache.index.Index;
import io.refcache.model.IndexEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.projectnessie.model.MergeBehavior;

/**
 * Follows contents from key to key by their ids. Two sides that both took a content from its key
 * agree on that key, yet a merge could bring back a dropped table, or give it two names.
 */
final class RenameRules {
  private RenameRules() {}

  /** The keys whose content one side renamed, and the other dropped or renamed otherwise. */
  static Set<String> conflictingKeys(
      BaseIndex base,
      Index target,
      List<SourceChange> changes,
      Function<String, MergeBehavior> modes) {
    Map<UUID, List<String>> oldKeys = vacatedByBoth(changes, modes);
    var dropped = new HashSet<>(oldKeys.keySet());
    var diverged = new HashSet<UUID>();
    for (SourceChange change : changes) {
      IndexEntry source = change.source();
      if (source != null
          && oldKeys.containsKey(source.contentId())
          && !change.base().contentIds().contains(source.contentId())) {
        dropped.remove(source.contentId());
        if (modes.apply(change.key()) != MergeBehavior.DROP
            && (change.target() == null
                || !change.target().contentId().equals(source.contentId()))) {
          diverged.add(source.contentId());
        }
      }
    }
    if (!dropped.isEmpty()) {
      // No index leads from an id to its key, so this one case reads all that the target changed.
      base.changesTo(new BaseIndex(target))
          .forEach(
              change -> {
                for (UUID id : change.to().contentIds()) {
                  if (dropped.contains(id) && !change.from().contentIds().contains(id)) {
                    diverged.add(id);
                  }
                }
              });
    }
    oldKeys.keySet().retainAll(diverged);
    return oldKeys.values().stream().flatMap(List::stream).collect(Collectors.toSet());
  }

  private static Map<UUID, List<String>> vacatedByBoth(
      List<SourceChange> changes, Function<String, MergeBehavior> modes) {
    var oldKeys = new HashMap<UUID, List<String>>();
    for (SourceChange change : changes) {
      if (Objects.equals(change.source(), change.target())
          && modes.apply(change.key()) == MergeBehavior.NORMAL) {
        for (UUID id : change.base().contentIds()) {
          if (change.source() == null || !change.source().contentId().equals(id)) {
            oldKeys.computeIfAbsent(id, unused -> new ArrayList<>()).add(change.key());
          }
        }
      }
    }
    return oldKeys;
  }
}
