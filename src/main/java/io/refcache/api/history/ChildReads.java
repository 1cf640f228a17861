package io.refcache.api.history;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import io.refcache.access.Permission;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Paging;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.Keys;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.serving.AuthorizedCommit;
import io.refcache.api.serving.Read;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.cluster.cache.results.ResultKind;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.EntriesResponse.Entry;

/**
 * What lies directly in a namespace. Unlike a filter on the entries, it jumps over all that lies
 * deeper.
 */
@Singleton
final class ChildReads {
  private static final ResultKind CHILDREN =
      new ResultKind("CHILDREN", 1, ResultKind.Source.COMMITS, ResultKind.Cost.SCAN);
  private static final int DEFAULT_PAGE = 100;
  private static final int LARGEST_PAGE = 250;

  /** {@code next} is the name with which the next page begins; null after the last. */
  record Page(List<Entry> entries, @Nullable String next) {}

  private final Repository repository;
  private final Revisions revisions;

  ChildReads(Repository repository, Revisions revisions) {
    this.repository = repository;
    this.revisions = revisions;
  }

  Read<BodyWriter> describe(String rawQuery) {
    var query = new Query(rawQuery);
    Revision revision =
        Revision.parse(requireNonNullElse(query.get("revision"), "-"), revisions.defaultBranch());
    return Read.of(
        CHILDREN,
        revision,
        rawQuery,
        read -> {
          AuthorizedCommit commit = read.authorize(revision, "Hash");
          commit.require(Permission.READ_ENTRIES);
          String namespace = query.exact("namespace");
          int size = Paging.size(query, DEFAULT_PAGE, LARGEST_PAGE);
          List<Entry> found =
              Streams.stream(
                      repository.children(
                          commit.at().commit(),
                          namespace == null ? ContentKey.of(List.of()) : Keys.parse(namespace),
                          requireNonNullElse(query.exact("first"), "")))
                  .filter(entry -> commit.shows(entry.getName(), entry.getType(), false))
                  .limit(size + 1L)
                  .toList();
          return ApiVersion.V2.body(
              found.size() > size
                  ? new Page(found.subList(0, size), found.get(size).getName().getName())
                  : new Page(found, null));
        });
  }
}
