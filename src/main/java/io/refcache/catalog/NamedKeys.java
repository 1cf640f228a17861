package io.refcache.catalog;

import static java.util.stream.Collectors.toSet;

import io.refcache.catalog.reads.CommitGraph;
import io.refcache.model.Commit;
import io.refcache.model.IndexEntry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/**
 * The keys that a commit's message may name: those that it changes, and those in its note. A
 * transplant or a revert quotes a message, but may leave a key out or follow it to a new name.
 */
public final class NamedKeys {
  private static final String NOTE = "refcache.named-keys";

  /** A longer one is not searched once for each key. */
  private static final int SHORT_MESSAGE = 2000;

  private NamedKeys() {}

  /** Those keys of {@code commit} that {@code message} may name. */
  static void forEach(
      CommitGraph graph,
      Commit commit,
      String message,
      BiConsumer<ContentKey, Content.@Nullable Type> action) {
    BiConsumer<ContentKey, Content.@Nullable Type> ifNamed =
        (key, type) -> {
          if (message.length() > SHORT_MESSAGE
              || message.contains(String.join(".", key.getElements()))) {
            action.accept(key, type);
          }
        };
    for (IndexEntry each : graph.operations(commit)) {
      ifNamed.accept(each.contentKey(), each.isRemoval() ? null : each.type());
    }
    for (String path : commit.meta().getAllProperties().getOrDefault(NOTE, List.of())) {
      ContentKey key;
      try {
        key = ContentKey.fromPathString(path);
      } catch (RuntimeException e) {
        // A client can send any property.
        continue;
      }
      ifNamed.accept(key, null);
    }
  }

  /** For a commit of {@code edits}, whose message is made from that of {@code quoted}. */
  public static CommitMeta noted(
      CommitGraph graph, Commit quoted, List<IndexEntry> edits, CommitMeta meta) {
    Set<ContentKey> changed = edits.stream().map(IndexEntry::contentKey).collect(toSet());
    List<String> others = new ArrayList<>();
    forEach(
        graph,
        quoted,
        meta.getMessage(),
        (key, type) -> {
          if (!changed.contains(key)) {
            others.add(key.toPathStringEscaped());
          }
        });
    CommitMeta plain = withoutNote(meta);
    return others.isEmpty() ? plain : plain.toBuilder().putAllProperties(NOTE, others).build();
  }

  public static CommitMeta withoutNote(CommitMeta meta) {
    Map<String, List<String>> kept = new LinkedHashMap<>(meta.getAllProperties());
    return kept.remove(NOTE) == null ? meta : meta.toBuilder().allProperties(kept).build();
  }
}
