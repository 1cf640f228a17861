package io.refcache.catalog.reads;

import static java.util.stream.Collectors.toSet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Streams;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.support.Heap;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.types.ContentTypes;

/** Every key that a first-parent history has had: those of its tip, and those that were removed. */
public final class KeysOfHistory {
  /** The removals of this many commits are remembered together, so a long history is read once. */
  private static final int STRETCH = 1024;

  private final CommitGraph graph;
  private final Cache<Hash, Set<String>> removed =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Heap.share(64, 64 << 20))
          .<Hash, Set<String>>weigher(
              (last, keys) -> 200 + keys.stream().mapToInt(key -> 80 + key.length()).sum())
          .build();

  public KeysOfHistory(CommitGraph graph) {
    this.graph = graph;
  }

  /**
   * A key may come more than once. A removal does not say what the key held, so it comes as each
   * type.
   */
  public void forEach(Hash tip, BiConsumer<ContentKey, Content.Type> action) {
    graph
        .index(tip)
        .scan("", null)
        .forEachRemaining(entry -> action.accept(entry.contentKey(), entry.type()));
    for (Hash last = tip; !last.isEmpty(); ) {
      long depth = graph.depth(last);
      int count = (int) ((depth - 1) % STRETCH) + 1;
      Set<String> keys = removed.getIfPresent(last);
      if (keys == null) {
        keys = removedIn(graph.chain(last, count));
        removed.put(last, keys);
      }
      for (String key : keys) {
        Stream.of(ContentTypes.all())
            .forEach(type -> action.accept(IndexEntry.contentKeyOf(key), type));
      }
      last = graph.ancestorAt(last, depth - count);
    }
  }

  private Set<String> removedIn(List<Commit> commits) {
    return commits.stream()
        .flatMap(commit -> Streams.stream(graph.operations(commit)))
        .filter(IndexEntry::isRemoval)
        .map(IndexEntry::key)
        .collect(toSet());
  }
}
