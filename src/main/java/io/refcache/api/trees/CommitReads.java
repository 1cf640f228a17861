package io.refcache.api.trees;

import static io.refcache.api.http.ApiException.badRequest;
import static java.util.Objects.requireNonNull;

import io.refcache.api.access.Permission;
import io.refcache.api.filter.Filter;
import io.refcache.api.filter.KeyPrefix;
import io.refcache.api.filter.Vocabularies;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Chunks;
import io.refcache.api.http.JsonListing;
import io.refcache.api.http.Query;
import io.refcache.model.Hash;
import io.refcache.repository.KeyRange;
import io.refcache.repository.Repository;
import io.refcache.repository.Resolved;
import io.refcache.repository.Revision;
import io.refcache.settings.Settings;
import jakarta.inject.Singleton;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.projectnessie.error.ContentKeyErrorDetails;
import org.projectnessie.error.ErrorCode;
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
@Singleton
final class CommitReads {
  private static final int HISTORY_PAGE = 250;
  private static final String EXPECTED = "Expected hash";

  private final Repository repository;
  private final Revisions revisions;
  private final int maxKeys;

  CommitReads(Repository repository, Revisions revisions, Settings settings) {
    this.repository = repository;
    this.revisions = revisions;
    this.maxKeys = settings.limits().maxOperations();
  }

  /** Adds the key to {@code tables}. */
  Chunks content(Read read, List<ContentKey> tables) {
    ContentKey key = Keys.parse(Query.decodePath(read.path.argument()));
    Place place = enter(read, read.first(), null, EXPECTED);
    Content content = repository.contents(place.at().commit(), List.of(key)).get(key);
    if (content == null) {
      throw new ApiException(
          ErrorCode.CONTENT_NOT_FOUND,
          "Could not find content for key '%s' in reference '%s'."
              .formatted(key, read.first().name()),
          ContentKeyErrorDetails.contentKeyErrorDetails(key));
    }
    reveal(place, key, content, tables);
    return Chunks.of(ContentBody.of(content, place.at()));
  }

  /** Adds the keys that exist to {@code tables}, as the body is written. */
  Chunks contents(Read read, List<ContentKey> tables) {
    List<ContentKey> keys =
        read.body == null
            ? Keys.all(read.query())
            : read.body.parse(GetMultipleContentsRequest.class).getRequestedKeys();
    if (keys.isEmpty() || keys.size() > maxKeys) {
      throw badRequest("Ask for 1 to %d keys, not %d".formatted(maxKeys, keys.size()));
    }
    Place place = enter(read, read.first(), null, EXPECTED);
    return new JsonListing<>(
            "contents",
            repository.entries(place.at().commit(), new LinkedHashSet<>(keys)),
            found -> {
              Content content = requireNonNull(found.getContent());
              reveal(place, found.getName(), content, tables);
              return ContentWithKey.of(found.getName(), content);
            })
        .with("effectiveReference", place.at().toReference());
  }

  Chunks entries(Read read) {
    Query query = read.query();
    PageToken token = PageToken.of(query, Route.ENTRIES, 2);
    Place place = enter(read, read.first(), token == null ? null : token.hash(0), EXPECTED);
    place.require(Permission.READ_ENTRIES);
    Resolved at = place.at();
    Filter<Vocabularies.Entry> filter = Vocabularies.ENTRIES.compile(query.get("filter"));
    KeyPrefix prefix = filter.conditions().keyPrefix("entry");
    KeyRange range = Keys.range(query, prefix);
    boolean withContent = query.flag("content");
    Predicate<Vocabularies.Entry> matches = filter.start();
    Predicate<Entry> inRange = entry -> prefix.reaches(entry.getName());
    Predicate<Entry> wanted =
        entry ->
            place.shows(entry.getName(), entry.getType(), withContent)
                && matches.test(new Vocabularies.Entry(entry.getName(), entry.getType()));
    // The first entry past the prefix is let through, to end the scan.
    Iterator<Entry> entries =
        repository.entries(
            at.commit(),
            token == null ? range : range.resumeAt(token.key(1)),
            inRange.negate().or(wanted),
            withContent);
    return new JsonListing<>(
            "entries", new Selection<>(entries, inRange, entry -> true), entry -> entry)
        .with("effectiveReference", at.toReference())
        .paged(
            query.maxRecords(0),
            (last, next) ->
                PageToken.encode(Route.ENTRIES, at.commit(), next.getName().toPathStringEscaped()));
  }

  Chunks diff(Read read) {
    Query query = read.query();
    read.caller().require(Permission.VIEW_REFERENCE, read.second().name());
    PageToken token = PageToken.of(query, Route.DIFF, 3);
    Place before = enter(read, read.first(), token == null ? null : token.hash(0), "\"From\" hash");
    Place after = enter(read, read.second(), token == null ? null : token.hash(1), "\"To\" hash");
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
    return new JsonListing<>(
            "diffs",
            new Selection<>(diffs, diff -> inRange.test(diff.getKey()), visible),
            diff -> diff)
        .with("effectiveFromReference", from.toReference())
        .with("effectiveToReference", to.toReference())
        .paged(
            query.maxRecords(0),
            (last, next) ->
                PageToken.encode(
                    Route.DIFF, from.commit(), to.commit(), next.getKey().toPathStringEscaped()));
  }

  Chunks history(Read read) {
    Query query = read.query();
    PageToken token = PageToken.of(query, Route.HISTORY, 2);
    Place place = enter(read, read.first(), token == null ? null : token.hash(0), "Youngest hash");
    place.require(Permission.LIST_COMMIT_LOG);
    Hash newest = place.at().commit();
    Hash oldest = token == null ? oldest(read) : token.optionalHash(1);
    Filter<LogEntry> filter = Vocabularies.HISTORY.compile(query.get("filter"));
    Predicate<LogEntry> matches = filter.start();
    boolean withOperations = query.fetchesAll();
    Iterator<LogEntry> log =
        new Selection<>(
            repository.history(newest, oldest, withOperations || filter.needsAll()),
            entry -> true,
            entry -> matches.test(visiblePart(place, entry)));
    long size = query.maxRecords(HISTORY_PAGE);
    return new JsonListing<>(
            "logEntries",
            log,
            entry -> withOperations ? visiblePart(place, entry) : withoutOperations(entry))
        .paged(
            size == Long.MAX_VALUE ? size : Math.min(size, HISTORY_PAGE),
            (last, next) ->
                PageToken.encode(
                    Route.HISTORY,
                    requireNonNull(next.getCommitMeta().getHash()),
                    Objects.toString(oldest, "")));
  }

  private @Nullable Hash oldest(Read read) {
    String limit = read.query().get("limit-hash");
    if (limit == null || limit.isEmpty()) {
      return null;
    }
    Revision revision = revisions.of(read.first().revision.name(), limit);
    Resolved oldest = repository.resolve(read.first().ref(), revision, "Oldest hash");
    if (!revision.steps().isEmpty()) {
      // The page token tells where the steps led, so they must stay in what the caller may view.
      enter(read, read.first(), revision.start(), "Oldest hash");
      Place.enter(repository, read.caller(), oldest);
    }
    return oldest.commit();
  }

  /** A page token's commit takes the place of the request's. */
  private Place enter(Read read, Read.Side side, @Nullable Hash pinned, String role) {
    Revision revision =
        pinned == null ? side.revision : new Revision(side.revision.name(), pinned, List.of());
    return Place.enter(repository, read.caller(), repository.resolve(side.ref(), revision, role));
  }

  /** A key that does not exist needs no permission: Iceberg tries many to find a table. */
  private static void reveal(
      Place place, ContentKey key, Content content, List<ContentKey> tables) {
    place.requireValue(key, content);
    tables.add(key);
  }

  private static LogEntry withoutOperations(LogEntry entry) {
    return ImmutableLogEntry.copyOf(entry).withOperations((Operation[]) null);
  }

  private static LogEntry visiblePart(Place place, LogEntry entry) {
    List<Operation> operations = entry.getOperations();
    if (operations == null) {
      return entry;
    }
    List<Operation> visible =
        operations.stream()
            .filter(
                operation ->
                    operation instanceof Operation.Put put
                        ? place.shows(put.getKey(), put.getContent())
                        : place.shows(operation.getKey(), null, false))
            .toList();
    return ImmutableLogEntry.copyOf(entry).withOperations(visible);
  }
}
