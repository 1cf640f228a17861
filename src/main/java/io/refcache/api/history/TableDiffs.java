package io.refcache.api.history;

import io.refcache.api.history.ContentChanges.Item;
import io.refcache.api.history.ContentChanges.Span;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.Keys;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadContext;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.cluster.cache.results.ResultKind;
import io.refcache.model.Hash;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Diffs in a table's terms. Written as if no cache existed. */
@Singleton
record TableDiffs(Repository repository, Revisions revisions, ContentChanges changes) {
  private static final ResultKind TABLE_DIFF =
      new ResultKind("TABLE_DIFF", 2, ResultKind.Source.COMMITS, ResultKind.Cost.FILES);

  /** With {@code since-fork}, {@code fromHash} is the merge base. */
  record Page(
      String fromHash, String toHash, List<Item> diffs, boolean hasMore, @Nullable String token) {}

  Read<BodyWriter> describe(String rawQuery) {
    var query = new Query(rawQuery);
    return new Read<>(
        TABLE_DIFF,
        DiffPage.revisions(query, "from", "to", revisions.defaultBranch()),
        rawQuery,
        read -> ApiVersion.V2.body(page(read, query)));
  }

  private Page page(ReadContext read, Query query) {
    var page = new DiffPage<Item>(read, query);
    Hash to = page.second.at().commit();
    Hash from =
        query.flag("since-fork")
            ? repository.mergeBase(page.first.at().commit(), to)
            : page.first.at().commit();
    String key = query.exact("key");
    boolean renames = query.flag("renames");
    page.fill(
        changes,
        new Span(from, page.first, to, page.second),
        new KeyRange(null, null, key == null ? null : Keys.parse(key), List.of()),
        renames,
        all -> change -> changes.describe(read, change, renames));
    return new Page(
        from.toString(), to.toString(), page.items, page.nextToken != null, page.nextToken);
  }
}
