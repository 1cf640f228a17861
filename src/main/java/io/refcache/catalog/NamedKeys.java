package io.refcache.catalog;

import io.refcache.catalog.reads.CommitGraph;
import io.refcache.model.Commit;
import io.refcache.model.IndexEntry;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.types.ContentTypes;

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
      // The note does not say what the key held.
      Stream.of(ContentTypes.all()).forEach(type -> ifNamed.accept(key, type));
    }
  }

  /** The keys that a message made from that of {@code quoted} may name, and {@code edits} lack. */
  public static Set<ContentKey> beyond(
      List<IndexEntry> edits, CommitGraph graph, Commit quoted, String message) {
    Set<ContentKey> others = new LinkedHashSet<>();
    forEach(graph, quoted, message, (key, type) -> others.add(key));
    edits.forEach(edit -> others.remove(edit.contentKey()));
    return others;
  }

  public static CommitMeta withNote(CommitMeta meta, Set<ContentKey> keys) {
    CommitMeta plain = withoutNote(meta);
    List<String> paths = keys.stream().map(ContentKey::toPathStringEscaped).toList();
    return paths.isEmpty() ? plain : plain.toBuilder().putAllProperties(NOTE, paths).build();
  }

  public static CommitMeta withoutNote(CommitMeta meta) {
    Map<String, List<String>> kept = new LinkedHashMap<>(meta.getAllProperties());
    return kept.remove(NOTE) == null ? meta : meta.toBuilder().allProperties(kept).build();
  }
}
