package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.refcache.support.Parallel;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/**
 * Changes several tables in one commit, or none. Their file work runs side by side, and after a
 * lost race only the tables that changed are done again.
 */
final class TableTransaction {
  /** What a table's request came to, given the content that it found. */
  private record Done(@Nullable Content found, Consumer<BranchWrite.Plan> step) {}

  /** Checks and applies one table's request in memory, and returns what writes its file. */
  interface Preparer {
    Supplier<Consumer<BranchWrite.Plan>> prepare(BranchWrite.Plan plan, ContentKey key);
  }

  private final List<ContentKey> keys;
  private final Preparer preparer;
  private final Map<ContentKey, Done> done = new HashMap<>();

  TableTransaction(Collection<ContentKey> keys, Preparer preparer) {
    this.keys = List.copyOf(keys);
    this.preparer = preparer;
  }

  void addTo(BranchWrite.Plan plan) {
    Map<ContentKey, Content> found = plan.findAll(keys);
    List<ContentKey> open =
        keys.stream()
            .filter(
                key ->
                    !done.containsKey(key)
                        || !Objects.equals(done.get(key).found(), found.get(key)))
            .toList();
    plan.requireQuick(open.size());
    // No file is written until every requirement holds.
    List<Consumer<BranchWrite.Plan>> steps =
        Parallel.map(Parallel.map(open, key -> preparer.prepare(plan, key)), Supplier::get);
    Streams.forEachPair(
        open.stream(),
        steps.stream(),
        (key, step) -> done.put(key, new Done(found.get(key), step)));
    keys.forEach(key -> requireNonNull(done.get(key)).step().accept(plan));
  }
}
