package io.refcache.catalog.merge;

import static io.refcache.model.RepositoryException.badRequest;

import com.google.common.collect.Iterables;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import io.refcache.catalog.writes.PreparedContent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeKeyBehavior;

/** The modes that a request gives to keys. A rename is one change, so its keys share one mode. */
final class Choices {
  private final MergeBehavior defaultMode;
  private final Map<String, MergeKeyBehavior> given = new HashMap<>();
  private final Map<String, MergeBehavior> implied = new HashMap<>();

  Choices(MergeOptions options) {
    this.defaultMode = options.defaultMode();
    for (MergeKeyBehavior mode : options.keyModes()) {
      if (given.put(PreparedContent.keyOf(mode.getKey()), mode) != null) {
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

  /** Extends each given mode to the keys that the source's renames join to its own. */
  void follow(List<SourceChange> changes) {
    implied.clear();
    if (given.isEmpty()) {
      return;
    }
    MutableGraph<Object> joined = GraphBuilder.undirected().build();
    for (SourceChange change : changes) {
      joined.addNode(change.key());
      change.base().contentIds().forEach(id -> joined.putEdge(change.key(), id));
      if (change.source() != null) {
        joined.putEdge(change.key(), change.source().contentId());
      }
    }
    for (SourceChange change : changes) {
      MergeKeyBehavior mode = given.get(change.key());
      if (mode == null || implied.containsKey(change.key())) {
        continue;
      }
      for (String key :
          Iterables.filter(Graphs.reachableNodes(joined, change.key()), String.class)) {
        MergeKeyBehavior other = given.getOrDefault(key, mode);
        if (other.getMergeBehavior() != mode.getMergeBehavior()) {
          throw badRequest(
              "The source renames a content, so the keys '%s' and '%s' are one change, and need the same merge mode."
                  .formatted(mode.getKey(), other.getKey()));
        }
        implied.put(key, mode.getMergeBehavior());
      }
    }
  }

  MergeBehavior modeOf(String key) {
    return implied.getOrDefault(key, defaultMode);
  }

  /** Whether the key has its mode only because of a rename. */
  boolean isImplied(String key) {
    return implied.containsKey(key) && !given.containsKey(key);
  }

  @Nullable Content expected(String key) {
    MergeKeyBehavior mode = given.get(key);
    return mode == null ? null : mode.getExpectedTargetContent();
  }

  @Nullable Content resolved(String key) {
    MergeKeyBehavior mode = given.get(key);
    return mode == null ? null : mode.getResolvedContent();
  }

  /** Whether the request, and not the merge, decides what the key is to hold. */
  boolean decides(String key) {
    return modeOf(key) != MergeBehavior.NORMAL || expected(key) != null;
  }

  /** A mode for a key that the source did not change is most likely a mistake. */
  void requireAllAmong(Set<String> keys) {
    given.forEach(
        (key, mode) -> {
          if (!keys.contains(key)) {
            throw badRequest(
                "Key '" + mode.getKey() + "' has a merge mode, but the source does not change it.");
          }
        });
  }
}
