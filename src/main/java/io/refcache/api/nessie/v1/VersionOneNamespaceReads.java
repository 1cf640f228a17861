package io.refcache.api.nessie.v1;

import io.refcache.access.Action;
import io.refcache.access.Permission;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.JsonListing;
import io.refcache.api.nessie.Keys;
import io.refcache.api.serving.AuthorizedCommit;
import io.refcache.api.serving.Read;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.catalog.reads.Revision;
import io.refcache.cluster.cache.results.ResultKind;
import io.refcache.cluster.cache.results.ResultKind.Cost;
import io.refcache.cluster.cache.results.ResultKind.Source;
import io.refcache.model.RepositoryException;
import io.refcache.model.StoredContent;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.projectnessie.error.ContentKeyErrorDetails;
import org.projectnessie.error.ErrorCode;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.EntriesResponse.Entry;
import org.projectnessie.model.Namespace;

/**
 * The reads of namespaces. One that only the keys below it imply counts too: histories that were
 * imported may have those.
 */
@Singleton
final class VersionOneNamespaceReads {
  private static final ResultKind ONE =
      new ResultKind("V1_NAMESPACE", 1, Source.COMMITS, Cost.SCAN);
  private static final ResultKind ALL =
      new ResultKind("V1_NAMESPACES", 1, Source.COMMITS, Cost.SCAN);

  private final Repository repository;

  VersionOneNamespaceReads(Repository repository) {
    this.repository = repository;
  }

  Read<BodyWriter> get(Revision at, ContentKey key) {
    return Read.of(
        ONE,
        at,
        key.toPathStringEscaped(),
        read -> {
          AuthorizedCommit commit = read.authorize(at, "Expected hash");
          StoredContent stored = repository.content(commit.at().commit(), key);
          if (stored != null && stored.content() instanceof Namespace namespace) {
            read.authorizeContent(commit, key, namespace);
            return ApiVersion.V1.body(namespace);
          }
          if (stored != null || !mayList(commit) || !below(commit, key).hasNext()) {
            throw notFound(key);
          }
          return ApiVersion.V1.body(Namespace.of(key));
        });
  }

  /** The namespace {@code name} and all below it; with no name, all. */
  Read<BodyWriter> list(Revision at, @Nullable String name) {
    ContentKey top = name == null ? ContentKey.of(List.of()) : Keys.parse(name);
    return Read.of(
        ALL,
        at,
        top.toPathStringEscaped(),
        read -> {
          AuthorizedCommit commit = read.authorize(at, "Expected hash");
          commit.require(Permission.READ_ENTRIES);
          return new JsonListing<>(
              ApiVersion.V1,
              "namespaces",
              below(commit, top),
              entry ->
                  entry.getContent() instanceof Namespace stored
                      ? stored
                      : Namespace.of(namespaceOf(entry)));
        });
  }

  static RepositoryException notFound(ContentKey key) {
    return new RepositoryException(
        ErrorCode.NAMESPACE_NOT_FOUND,
        "Namespace '" + key + "' does not exist",
        ContentKeyErrorDetails.contentKeyErrorDetails(key));
  }

  private static boolean mayList(AuthorizedCommit commit) {
    return commit.caller().may(new Action(Permission.READ_ENTRIES, commit.ref()));
  }

  /** One entry for each namespace: its own, or else that of its first table or view. */
  private Iterator<Entry> below(AuthorizedCommit commit, ContentKey top) {
    // Keys come in order, so only the namespaces above the latest can come again.
    Set<ContentKey> above = new HashSet<>();
    return repository.entries(
        commit.at().commit(),
        new KeyRange(null, null, top, List.of()),
        entry -> {
          ContentKey namespace = namespaceOf(entry);
          above.removeIf(earlier -> !entry.getName().startsWith(earlier));
          return namespace.getElementCount() >= Math.max(1, top.getElementCount())
              && commit.shows(entry.getName(), entry.getType(), isNamespace(entry))
              && above.add(namespace);
        },
        true);
  }

  private static ContentKey namespaceOf(Entry entry) {
    ContentKey key = entry.getName();
    return isNamespace(entry) ? key : key.truncateToLength(key.getElementCount() - 1);
  }

  private static boolean isNamespace(Entry entry) {
    return entry.getType().equals(Content.Type.NAMESPACE);
  }
}
