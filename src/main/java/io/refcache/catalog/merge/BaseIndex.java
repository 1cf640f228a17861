package io.refcache.catalog.merge;

import com.google.common.collect.Streams;
import io.refcache.catalog.index.Index;
import io.refcache.catalog.index.ObjectSource;
import io.refcache.catalog.merge.BaseEntry.Known;
import io.refcache.model.IndexEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The keys of a merge base: a stored index and, if the base is virtual, entries laid over it. */
final class BaseIndex {
  /** A key whose entries in two indexes do not {@linkplain BaseEntry#matches match}. */
  record Change(String key, BaseEntry from, BaseEntry to) {}

  private final Index stored;
  private final Map<String, BaseEntry> overlay = new HashMap<>();

  BaseIndex(Index stored) {
    this.stored = stored;
  }

  /** The same keys, with the index's nodes loaded from {@code objects}. */
  BaseIndex readFrom(ObjectSource objects) {
    var copy = new BaseIndex(new Index(objects, stored.root()));
    copy.overlay.putAll(overlay);
    return copy;
  }

  void put(String key, BaseEntry entry) {
    overlay.put(key, entry);
  }

  /** Loads the entries of {@code keys} together. The result knows no other keys. */
  Function<String, BaseEntry> find(Collection<String> keys) {
    Map<String, IndexEntry> found =
        stored.find(keys.stream().filter(key -> !overlay.containsKey(key)).toList());
    return key -> overlay.getOrDefault(key, new Known(found.get(key)));
  }

  /** In key order, each counted before the next is read. */
  List<Change> listChangesTo(BaseIndex other, MergeLimits limits) {
    var changes = new ArrayList<Change>();
    for (Iterator<Change> all = changesTo(other).iterator(); all.hasNext(); ) {
      limits.addKey();
      changes.add(all.next());
    }
    changes.sort(Comparator.comparing(Change::key));
    return changes;
  }

  /** In no order. Index nodes are loaded as the stream is read. */
  Stream<Change> changesTo(BaseIndex other) {
    var overlaid = new HashSet<>(overlay.keySet());
    overlaid.addAll(other.overlay.keySet());
    Function<String, BaseEntry> from = find(overlaid);
    Function<String, BaseEntry> to = other.find(overlaid);
    return Stream.concat(
        overlaid.stream()
            .map(key -> new Change(key, from.apply(key), to.apply(key)))
            .filter(change -> !change.from().matches(change.to())),
        Streams.stream(stored.diff(other.stored, "", null))
            .filter(diff -> !overlaid.contains(diff.key()))
            .map(diff -> new Change(diff.key(), new Known(diff.from()), new Known(diff.to()))));
  }
}
