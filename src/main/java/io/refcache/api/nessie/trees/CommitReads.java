package io.refcache.api.nessie.trees;

import static io.refcache.api.http.ApiException.badRequest;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.refcache.access.Permission;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Paging;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.FilteredIterator;
import io.refcache.api.nessie.JsonListing;
import io.refcache.api.nessie.Keys;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.NessieQuery;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.nessie.filter.Filter;
import io.refcache.api.nessie.filter.KeyPrefix;
import io.refcache.api.nessie.filter.Vocabularies;
import io.refcache.api.nessie.trees.PageToken.Listing;
import io.refcache.api.serving.AuthorizedCommit;
import io.refcache.api.serving.CommitMessages;
import io.refcache.api.serving.ReadContext;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.catalog.reads.Resolved;
import io.refcache.catalog.reads.Revision;
import io.refcache.model.Hash;
import io.refcache.model.RepositoryException;
import io.refcache.model.StoredContent;
import io.refcache.settings.Limits;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.DiffResponse.DiffEntry;
import org.projectnessie.model.EntriesResponse.Entry;
import org.projectnessie.model.GetMultipleContentsRequest;
import org.projectnessie.model.GetMultipleContentsResponse.ContentWithKey;
import org.projectnessie.model.ImmutableLogEntry;
import org.projectnessie.model.LogResponse.LogEntry;
import org.projectnessie.model.Operation;

/** The bodies of reads of a commit's contents and history. Written as if no cache existed. */
public final class CommitReads {
  private static final int HISTORY_PAGE = 250;
  private static final String EXPECTED = "Expected hash";

  private final ApiVersion version;
  private final Repository repository;
  private final Revisions revisions;
  private final ContentBodies contentBodies;
  private final int maxKeys;

  CommitReads(
      ApiVersion version,
      Repository repository,
      Revisions revisions,
      ContentBodies contentBodies,
      Limits limits) {
    this.version = version;
    this.contentBodies = contentBodies;
    this.repository = repository;
    this.revisions = revisions;
    this.maxKeys = limits.maxOperations();
  }

  BodyWriter content(ReadContext read, String rawKey) {
    ContentKey key = Keys.parse(Query.decodePath(rawKey));
    AuthorizedCommit commit = authorize(read, 0, null, EXPECTED);
    StoredContent content = repository.content(commit.at().commit(), key);
    if (content == null) {
      throw RepositoryException.contentNotFound(key, read.revision(0).nameOrDetached());
    }
    // A key that does not exist needs no permission: Iceberg tries many to find a table.
    read.authorizeContent(commit, key, content.content());
    return version == ApiVersion.V1
        ? contentBodies.bare(content)
        : contentBodies.of(content, commit.at());
  }

  BodyWriter contents(ReadContext read, Query query, @Nullable RequestBody body) {
    List<ContentKey> keys =
        body == null
            ? Keys.all(query)
            : body.parse(json -> NessieJson.read(json, GetMultipleContentsRequest.class))
                .getRequestedKeys();
    if (keys.isEmpty() || keys.size() > maxKeys) {
      throw badRequest("Ask for 1 to %d keys, not %d".formatted(maxKeys, keys.size()));
    }
    AuthorizedCommit commit = authorize(read, 0, null, EXPECTED);
    return new JsonListing<>(
            version,
            "contents",
            repository.entries(commit.at().commit(), new LinkedHashSet<>(keys)),
            found -> {
              Content content = requireNonNull(found.getContent());
              read.authorizeContent(commit, found.getName(), content);
              return ContentWithKey.of(found.getName(), content);
            })
        .at("effectiveReference", commit.at().toReference());
  }

  BodyWriter entries(ReadContext read, Query query) {
    PageToken token = PageToken.of(query, Listing.ENTRIES, 2);
    AuthorizedCommit commit = authorize(read, 0, token == null ? null : token.hash(0), EXPECTED);
    commit.require(Permission.READ_ENTRIES);
    Resolved at = commit.at();
    Filter<Vocabularies.Entry> filter = Vocabularies.ENTRIES.compile(query.get("filter"));
    KeyPrefix prefix = filter.conditions().keyPrefix("entry");
    KeyRange range = Keys.range(query, prefix);
    boolean withContent = version != ApiVersion.V1 && query.flag("content");
    Predicate<Vocabularies.Entry> matches = filter.start();
    Predicate<Entry> inRange = entry -> prefix.reaches(entry.getName());
    var depth = new NamespaceDepth(version == ApiVersion.V1 ? query.count("namespaceDepth", 0) : 0);
    Predicate<Entry> wanted =
        entry ->
            commit.shows(entry.getName(), entry.getType(), withContent)
                && matches.test(new Vocabularies.Entry(entry.getName(), entry.getType()));
    // The first entry past the prefix is let through, to end the scan.
    Iterator<Entry> entries =
        repository.entries(
            at.commit(),
            token == null ? range : range.resumeAt(token.key(1)),
            inRange.negate().or(wanted),
            withContent);
    return new JsonListing<>(
            version,
            "entries",
            new FilteredIterator<>(entries, inRange, depth::beginsGroup),
            depth::shorten)
        .at("effectiveReference", at.toReference())
        .paged(
            Paging.size(query, Paging.ALL, Paging.ALL),
            (last, next) ->
                PageToken.encode(
                    Listing.ENTRIES, at.commit(), next.getName().toPathStringEscaped()));
  }

  BodyWriter diff(ReadContext read, Query query) {
    PageToken token = PageToken.of(query, Listing.DIFF, 3);
    AuthorizedCommit before =
        authorize(read, 0, token == null ? null : token.hash(0), "\"From\" hash");
    AuthorizedCommit after =
        authorize(read, 1, token == null ? null : token.hash(1), "\"To\" hash");
    Resolved from = before.at();
    Resolved to = after.at();
    Filter<ContentKey> filter = Vocabularies.DIFF.compile(query.get("filter"));
    KeyPrefix prefix = filter.conditions().keyPrefix("key");
    KeyRange range = Keys.range(query, prefix);
    Predicate<ContentKey> inRange = prefix::reaches;
    Predicate<ContentKey> matches = filter.start();
    // A filter's failure could tell of a hidden key, so there it runs after the rules.
    boolean limited = read.caller().isLimited();
    Iterator<DiffEntry> diffs =
        repository.diff(
            from.commit(),
            to.commit(),
            token == null ? range : range.resumeAt(token.key(2)),
            limited ? key -> true : inRange.negate().or(matches));
    Predicate<DiffEntry> visible =
        diff ->
            !limited
                || (before.shows(diff.getKey(), diff.getFrom())
                    && after.shows(diff.getKey(), diff.getTo())
                    && matches.test(diff.getKey()));
    var listing =
        new JsonListing<>(
                version,
                "diffs",
                new FilteredIterator<>(diffs, diff -> inRange.test(diff.getKey()), visible),
                diff -> diff)
            .at("effectiveFromReference", from.toReference())
            .at("effectiveToReference", to.toReference());
    return version == ApiVersion.V1
        ? listing
        : listing.paged(
            Paging.size(query, Paging.ALL, Paging.ALL),
            (last, next) ->
                PageToken.encode(
                    Listing.DIFF, from.commit(), to.commit(), next.getKey().toPathStringEscaped()));
  }

  BodyWriter history(ReadContext read, Query query) {
    PageToken token = PageToken.of(query, Listing.HISTORY, 2);
    AuthorizedCommit commit =
        authorize(read, 0, token == null ? null : token.hash(0), "Youngest hash");
    commit.require(Permission.LIST_COMMIT_LOG);
    Hash newest = commit.at().commit();
    Hash oldest = token == null ? oldest(read, query) : token.optionalHash(1);
    Filter<LogEntry> filter = Vocabularies.HISTORY.compile(query.get("filter"));
    Predicate<LogEntry> matches = filter.start();
    boolean withOperations = NessieQuery.fetchesAll(query);
    Iterator<LogEntry> log =
        new FilteredIterator<>(
            Iterators.transform(
                repository.history(newest, oldest, withOperations || filter.needsAll()),
                entry ->
                    read.caller().isLimited()
                        ? ImmutableLogEntry.copyOf(entry)
                            .withCommitMeta(
                                CommitMessages.shown(
                                    repository, read.caller(), commit.ref(), entry.getCommitMeta()))
                        : entry),
            entry -> true,
            entry -> matches.test(visiblePart(commit, entry)));
    int size = Paging.size(query, HISTORY_PAGE, Paging.ALL);
    return new JsonListing<>(
            version,
            "logEntries",
            log,
            entry -> withOperations ? visiblePart(commit, entry) : withoutOperations(entry))
        .paged(
            size == Paging.ALL ? size : Math.min(size, HISTORY_PAGE),
            (last, next) ->
                PageToken.encode(
                    Listing.HISTORY,
                    requireNonNull(next.getCommitMeta().getHash()),
                    Objects.toString(oldest, "")));
  }

  private @Nullable Hash oldest(ReadContext read, Query query) {
    String limit = query.get("limit-hash");
    if (limit == null || limit.isEmpty()) {
      return null;
    }
    Revision revision = revisions.of(read.revision(0).name(), limit);
    Resolved oldest = repository.resolve(read.ref(revision), revision, "Oldest hash");
    if (!revision.steps().isEmpty()) {
      // The page token tells where the steps led, so they must stay in what the caller may view.
      authorize(read, 0, revision.start(), "Oldest hash");
      AuthorizedCommit.of(repository, read.caller(), oldest);
    }
    return oldest.commit();
  }

  /** A page token's commit takes the place of the request's. */
  public static AuthorizedCommit authorize(
      ReadContext read, int index, @Nullable Hash pinned, String role) {
    Revision named = read.revision(index);
    return read.authorize(
        pinned == null ? named : new Revision(named.name(), pinned, List.of()), role);
  }

  private static LogEntry withoutOperations(LogEntry entry) {
    return ImmutableLogEntry.copyOf(entry).withOperations((Operation[]) null);
  }

  private static LogEntry visiblePart(AuthorizedCommit commit, LogEntry entry) {
    List<Operation> operations = entry.getOperations();
    if (operations == null) {
      return entry;
    }
    List<Operation> visible =
        operations.stream()
            .filter(
                operation ->
                    operation instanceof Operation.Put put
                        ? commit.shows(put.getKey(), put.getContent())
                        : commit.shows(operation.getKey(), null, false))
            .toList();
    return ImmutableLogEntry.copyOf(entry).withOperations(visible);
  }
}
