package io.refcache.api.history;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import io.refcache.api.history.ContentChanges.Change;
import io.refcache.api.history.ContentChanges.Span;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Paging;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.trees.CommitReads;
import io.refcache.api.nessie.trees.PageToken;
import io.refcache.api.serving.AuthorizedCommit;
import io.refcache.api.serving.ReadContext;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.catalog.reads.Revision;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/** One page of the keys that differ between two commits, on which a route describes each change. */
final class DiffPage<T> {
  private static final int DEFAULT_SIZE = 50;
  private static final int LARGEST_SIZE = 250;

  /** Each table takes reads of storage, so a page that has taken this long ends early. */
  private static final Duration LONGEST = Duration.ofSeconds(10);

  final AuthorizedCommit first;
  final AuthorizedCommit second;
  final List<T> items = new ArrayList<>();

  /** Null on the last page. */
  @Nullable String nextToken;

  private final long began = System.nanoTime();
  private final Query query;
  private final @Nullable ContentKey start;

  /** The read names two revisions. A token keeps to the commits of the first page. */
  DiffPage(ReadContext read, Query query) {
    PageToken token = PageToken.of(query, PageToken.Listing.TABLE_DIFF, 3);
    this.query = query;
    this.first =
        CommitReads.authorize(read, 0, token == null ? null : token.hash(0), "\"From\" hash");
    this.second =
        CommitReads.authorize(read, 1, token == null ? null : token.hash(1), "\"To\" hash");
    this.start = token == null ? null : token.key(2);
  }

  /** Both are the default branch if absent, but the second must not be. */
  static List<Revision> revisions(Query query, String first, String second, String defaultBranch) {
    if (query.get(second) == null) {
      throw ApiException.badRequest("The parameter '" + second + "' is required");
    }
    return Stream.of(first, second)
        .map(name -> Revision.parse(requireNonNullElse(query.get(name), "-"), defaultBranch))
        .toList();
  }

  /**
   * {@code describer} is given all changes of the page, so that it can look up together what they
   * need.
   */
  void fill(
      ContentChanges changes,
      Span span,
      KeyRange range,
      boolean renames,
      Function<List<Change>, Function<Change, T>> describer) {
    int size = Paging.size(query, DEFAULT_SIZE, LARGEST_SIZE);
    List<Change> keys =
        ImmutableList.copyOf(
            Iterators.limit(
                changes.byKey(span, start == null ? range : range.resumeAt(start)), size + 1));
    List<Change> own = keys.subList(0, Math.min(size, keys.size()));
    List<List<Change>> shown =
        renames
            ? changes.withRenames(
                span,
                own,
                key ->
                    (range.prefix() == null || key.startsWith(range.prefix()))
                        && (range.keys().isEmpty() || range.keys().contains(key)))
            : own.stream().map(List::of).toList();
    Function<Change, T> describe = describer.apply(shown.stream().flatMap(List::stream).toList());
    int done = 0;
    while (done < own.size() && (done == 0 || System.nanoTime() - began < LONGEST.toNanos())) {
      shown.get(done++).forEach(change -> items.add(describe.apply(change)));
    }
    if (done < keys.size()) {
      nextToken =
          PageToken.encode(
              PageToken.Listing.TABLE_DIFF,
              first.at().commit(),
              second.at().commit(),
              keys.get(done).latest().key().toPathStringEscaped());
    }
  }
}
