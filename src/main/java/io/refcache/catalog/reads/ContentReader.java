package io.refcache.catalog.reads;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import io.refcache.catalog.index.Difference;
import io.refcache.catalog.index.Index;
import io.refcache.catalog.reads.ChunkedIterator.Chunk;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.RefEvent;
import io.refcache.model.StoredContent;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.DiffResponse.DiffEntry;
import org.projectnessie.model.EntriesResponse.Entry;

/** Reads the keys and contents of commits. */
public record ContentReader(CommitGraph graph) {
  /** For a key that was named: its index key, its entry and their places in maps. */
  private static final long BYTES_PER_KEY = 400;

  public @Nullable StoredContent find(Hash commit, ContentKey key) {
    IndexEntry entry = graph.index(commit).find(IndexEntry.keyOf(key));
    if (entry == null) {
      return null;
    }
    StoredContent content = graph.objects().load(entry.target(), StoredContent.class);
    MemoryAccount.current().charge(content.heapBytes());
    return content;
  }

  public Map<ContentKey, Content> find(Hash commit, Collection<ContentKey> keys) {
    var indexKeys = new ArrayList<String>(keys.size());
    keys.forEach(key -> indexKeys.add(IndexEntry.keyOf(key)));
    Map<String, IndexEntry> entries = graph.index(commit).find(indexKeys);
    var contents = LoadedContents.load(graph.objects(), entries.values());
    MemoryAccount.current().charge(contents.heapBytes());
    var found = new LinkedHashMap<ContentKey, Content>();
    int position = 0;
    for (ContentKey key : keys) {
      IndexEntry entry = entries.get(indexKeys.get(position++));
      if (entry != null) {
        found.put(key, contents.of(entry));
      }
    }
    return found;
  }

  public Iterator<Entry> entries(Hash commit, Collection<ContentKey> keys) {
    MemoryAccount.current().charge(BYTES_PER_KEY * keys.size());
    List<String> indexKeys = keys.stream().map(IndexEntry::keyOf).toList();
    Map<String, IndexEntry> entries = graph.index(commit).find(indexKeys);
    return ChunkedIterator.convert(
        indexKeys.iterator(),
        entries::containsKey,
        chunk -> withContents(chunk.stream().map(entries::get).toList()));
  }

  public Iterator<Entry> entries(
      Hash commit, KeyRange range, Predicate<Entry> filter, boolean withContent) {
    Iterator<IndexEntry> entries = scan(graph.index(commit), range);
    if (!withContent) {
      Function<List<IndexEntry>, List<Entry>> shown =
          chunk -> chunk.stream().map(ContentReader::withoutContent).filter(filter).toList();
      return ChunkedIterator.convert(
          entries, entry -> true, chunk -> new Chunk<>(shown.apply(chunk).iterator(), 0));
    }
    return ChunkedIterator.convert(
        entries, entry -> filter.test(withoutContent(entry)), this::withContents);
  }

  public Iterator<Entry> children(Hash commit, ContentKey parent, String first) {
    Index index = graph.index(commit);
    boolean atRoot = parent.getElementCount() == 0;
    String prefix = atRoot ? "" : IndexEntry.keyOf(parent) + '\0';
    String until = atRoot ? null : IndexEntry.keyOf(parent) + '\1';
    return new AbstractIterator<>() {
      private Iterator<IndexEntry> scan = index.scan(prefix + first, until);

      @Override
      protected @Nullable Entry computeNext() {
        while (scan.hasNext()) {
          IndexEntry entry = scan.next();
          int deeper = entry.key().indexOf('\0', prefix.length());
          if (deeper < 0) {
            return withoutContent(entry);
          }
          // Jumps over all that lies below this child.
          scan = index.scan(entry.key().substring(0, deeper) + '\1', until);
        }
        return endOfData();
      }
    };
  }

  public Iterator<DiffEntry> diff(
      Hash from, Hash to, KeyRange range, Predicate<ContentKey> filter) {
    return ChunkedIterator.convert(
        differences(graph.index(from), graph.index(to), range),
        difference -> filter.test(IndexEntry.contentKeyOf(difference.key())),
        this::diffEntries);
  }

  /** Lazily, and without loading a content. */
  public Stream<RefEvent.Key> changedKeys(Hash from, Hash to, KeyRange range) {
    return Streams.stream(differences(graph.index(from), graph.index(to), range))
        .map(
            difference ->
                requireNonNull(difference.to() != null ? difference.to() : difference.from()))
        .map(entry -> new RefEvent.Key(entry.contentKey(), entry.type()));
  }

  private static Iterator<IndexEntry> scan(Index index, KeyRange range) {
    if (range.keys().isEmpty()) {
      return index.scan(range.from(), range.until());
    }
    List<String> keys = namedKeys(range);
    return keys.stream().map(index.find(keys)::get).filter(Objects::nonNull).iterator();
  }

  private static Iterator<Difference> differences(Index from, Index to, KeyRange range) {
    if (range.keys().isEmpty()) {
      return from.diff(to, range.from(), range.until());
    }
    List<String> keys = namedKeys(range);
    Map<String, IndexEntry> before = from.find(keys);
    Map<String, IndexEntry> after = to.find(keys);
    return keys.stream()
        .map(key -> new Difference(key, before.get(key), after.get(key)))
        .filter(difference -> !Objects.equals(difference.from(), difference.to()))
        .iterator();
  }

  private static List<String> namedKeys(KeyRange range) {
    MemoryAccount.current().charge(2 * BYTES_PER_KEY * range.keys().size());
    String from = range.from();
    String until = range.until();
    return range.keys().stream()
        .map(IndexEntry::keyOf)
        .filter(key -> key.compareTo(from) >= 0 && (until == null || key.compareTo(until) < 0))
        .sorted()
        .distinct()
        .toList();
  }

  private static Entry withoutContent(IndexEntry entry) {
    return Entry.entry(entry.contentKey(), entry.type(), entry.contentId().toString());
  }

  private Chunk<Entry> withContents(List<IndexEntry> entries) {
    var contents = LoadedContents.load(graph.objects(), entries);
    List<Entry> loaded =
        entries.stream()
            .map(entry -> Entry.entry(entry.contentKey(), entry.type(), contents.of(entry)))
            .toList();
    return new Chunk<>(loaded.iterator(), contents.heapBytes());
  }

  private Chunk<DiffEntry> diffEntries(List<Difference> differences) {
    List<IndexEntry> sides =
        differences.stream()
            .flatMap(difference -> Stream.of(difference.from(), difference.to()))
            .filter(Objects::nonNull)
            .toList();
    var contents = LoadedContents.load(graph.objects(), sides);
    List<DiffEntry> loaded =
        differences.stream()
            .map(
                difference ->
                    DiffEntry.diffEntry(
                        IndexEntry.contentKeyOf(difference.key()),
                        side(contents, difference.from()),
                        side(contents, difference.to())))
            .toList();
    return new Chunk<>(loaded.iterator(), contents.heapBytes());
  }

  private static @Nullable Content side(LoadedContents contents, @Nullable IndexEntry entry) {
    return entry == null ? null : contents.of(entry);
  }
}
