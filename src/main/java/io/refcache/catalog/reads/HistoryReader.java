package io.refcache.catalog.reads;

import io.refcache.catalog.index.Index;
import io.refcache.catalog.reads.ChunkedIterator.Chunk;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.LogResponse.LogEntry;
import org.projectnessie.model.Operation;

/** One walk down a first-parent chain. */
public final class HistoryReader {
  private final CommitGraph graph;
  private final @Nullable Hash oldest;
  private final boolean withOperations;
  private Hash next;

  /** What the operations of the latest entry are charged. */
  private long charged;

  private HistoryReader(
      CommitGraph graph, Hash newest, @Nullable Hash oldest, boolean withOperations) {
    this.graph = graph;
    this.next = newest;
    this.oldest = oldest;
    this.withOperations = withOperations;
  }

  public static Iterator<LogEntry> read(
      CommitGraph graph, Hash newest, @Nullable Hash oldest, boolean withOperations) {
    return new ChunkedIterator<>(
        new HistoryReader(graph, newest, oldest, withOperations)::nextChunk);
  }

  private Optional<Chunk<LogEntry>> nextChunk(int size) {
    if (next.isEmpty()) {
      return Optional.empty();
    }
    var commits = new ArrayList<Commit>();
    var operations = new ArrayList<IndexEntry>();
    Hash following = next;
    for (Commit commit : graph.chain(next, size)) {
      commits.add(commit);
      operations.addAll(withOperations ? commit.operations() : List.of());
      following = Objects.equals(commit.id(), oldest) ? Hash.EMPTY : commit.ancestry().parent();
      if (following.isEmpty()) {
        break;
      }
    }
    var contents = LoadedContents.load(graph.objects(), operations);
    next = following;
    long bytes = contents.heapBytes() + commits.stream().mapToLong(Commit::heapBytes).sum();
    // The stream is lazy, so only one large commit's operations are in memory at a time.
    return Optional.of(
        new Chunk<>(commits.stream().map(commit -> entry(commit, contents)).iterator(), bytes));
  }

  private LogEntry entry(Commit commit, LoadedContents contents) {
    var entry =
        LogEntry.builder()
            .commitMeta(commit.fullMeta())
            .parentCommitHash(commit.ancestry().parent().toString());
    if (withOperations) {
      MemoryAccount.current().release(charged);
      charged = 0;
      entry.operations(operations(commit.operations(), contents));
      ChunkedIterator.convert(
              new Index(graph.objects(), commit.operationTree()).scan("", null),
              operation -> true,
              this::loadOperations)
          .forEachRemaining(entry::addOperations);
    }
    return entry.build();
  }

  private Chunk<Operation> loadOperations(List<IndexEntry> entries) {
    var contents = LoadedContents.load(graph.objects(), entries);
    // The entry keeps them all.
    long bytes = contents.heapBytes() + entries.stream().mapToLong(IndexEntry::heapBytes).sum();
    MemoryAccount.current().charge(bytes);
    charged += bytes;
    return new Chunk<>(operations(entries, contents).iterator(), contents.heapBytes());
  }

  private static List<Operation> operations(List<IndexEntry> entries, LoadedContents contents) {
    return entries.stream()
        .map(
            entry ->
                entry.isRemoval()
                    ? Operation.Delete.of(entry.contentKey())
                    : Operation.Put.of(entry.contentKey(), contents.of(entry)))
        .toList();
  }
}
