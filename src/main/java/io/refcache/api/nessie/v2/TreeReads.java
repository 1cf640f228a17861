package io.refcache.api.nessie.v2;

import static io.refcache.api.http.ApiException.badRequest;
import static java.util.Objects.requireNonNullElse;

import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.nessie.NessieQuery;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadService;
import io.refcache.cache.results.ResultKind;
import io.refcache.cache.results.ResultKind.Cost;
import io.refcache.cache.results.ResultKind.Source;
import io.refcache.repository.Revision;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes the reads under {@code /api/v2/trees} to the {@link ReadService}. */
@Singleton
final class TreeReads {
  private static final ResultKind REFERENCE =
      new ResultKind("REFERENCE", 1, Source.REFS, Cost.NO_OBJECT);
  private static final ResultKind REFERENCE_WITH_METADATA =
      new ResultKind("REFERENCE_WITH_METADATA", 1, Source.REFS, Cost.SCAN);
  private static final ResultKind RECENT_CHANGES =
      new ResultKind("RECENT_CHANGES", 1, Source.REFS, Cost.SCAN);
  private static final ResultKind REFERENCES =
      new ResultKind("REFERENCES", 1, Source.ALL_REFS, Cost.SCAN);
  private static final ResultKind CONTENT =
      new ResultKind("CONTENT", 1, Source.COMMITS, Cost.ONE_KEY);
  private static final ResultKind CONTENTS =
      new ResultKind("CONTENTS", 1, Source.COMMITS, Cost.SCAN);
  private static final ResultKind ENTRIES = new ResultKind("ENTRIES", 1, Source.COMMITS, Cost.SCAN);
  private static final ResultKind HISTORY = new ResultKind("HISTORY", 2, Source.COMMITS, Cost.SCAN);
  private static final ResultKind DIFF = new ResultKind("DIFF", 1, Source.COMMITS, Cost.SCAN);

  private final Revisions revisions;
  private final ReferenceReads references;
  private final CommitReads commits;

  TreeReads(Revisions revisions, ReferenceReads references, CommitReads commits) {
    this.revisions = revisions;
    this.references = references;
    this.commits = commits;
  }

  /** The query is parsed only where the key depends on it, which spares most hits that work. */
  Read<BodyWriter> describe(TreePath path, @Nullable String query, @Nullable RequestBody body) {
    List<Revision> named = revisionsOf(path);
    String arguments = arguments(path, named, requireNonNullElse(query, ""), body);
    return switch (path.route()) {
      case REFERENCES ->
          new Read<>(REFERENCES, named, arguments, read -> references.list(read, new Query(query)));
      case REFERENCE -> {
        Revision baseline =
            query != null && NessieQuery.fetchesAll(new Query(query))
                ? revisions.fromPath("-")
                : null;
        yield new Read<>(
            baseline == null ? REFERENCE : REFERENCE_WITH_METADATA,
            named,
            baseline,
            arguments,
            false,
            read -> references.one(read, baseline));
      }
      case RECENT_CHANGES ->
          new Read<>(
              RECENT_CHANGES,
              named,
              null,
              read -> references.recentChanges(read, new Query(query)));
      case CONTENT ->
          new Read<>(CONTENT, named, arguments, read -> commits.content(read, path.argument()));
      case CONTENTS ->
          new Read<>(
              CONTENTS, named, arguments, read -> commits.contents(read, new Query(query), body));
      case ENTRIES ->
          new Read<>(ENTRIES, named, arguments, read -> commits.entries(read, new Query(query)));
      case HISTORY -> {
        var parsed = new Query(query);
        yield new Read<>(
            HISTORY,
            named,
            null,
            arguments,
            limitStartsAtTip(parsed),
            read -> commits.history(read, parsed));
      }
      case DIFF -> new Read<>(DIFF, named, arguments, read -> commits.diff(read, new Query(query)));
      default -> throw new IllegalArgumentException("Not a read: " + path.route());
    };
  }

  private List<Revision> revisionsOf(TreePath path) {
    if (path.route() == Route.REFERENCES) {
      return List.of();
    }
    Revision first = revisions.fromPath(path.ref());
    if ((path.route() == Route.REFERENCE || path.route() == Route.RECENT_CHANGES)
        && !first.isPlainName()) {
      throw badRequest("Hashes are not allowed when fetching a reference by name");
    }
    return path.route() == Route.DIFF
        ? List.of(first, revisions.fromPath(path.argument()))
        : List.of(first);
  }

  private static boolean limitStartsAtTip(Query query) {
    String limit = query.get("limit-hash");
    return limit != null && !limit.isEmpty() && Character.digit(limit.charAt(0), 16) < 0;
  }

  /** No part but the last has a newline. The form is released, through ETags and Redis keys. */
  private static @Nullable String arguments(
      TreePath path, List<Revision> named, String query, @Nullable RequestBody body) {
    String contentKey = path.route() == Route.CONTENT ? path.argument() : "";
    String posted = body == null ? "" : body.asKey();
    if (posted == null) {
      return null;
    }
    String steps = "";
    for (int i = 0; i < named.size(); i++) {
      steps = named.get(i).steps().isEmpty() ? steps : steps + i + named.get(i).steps();
    }
    return query.isEmpty() && posted.isEmpty() && steps.isEmpty()
        ? contentKey
        : contentKey + '\n' + steps + '\n' + query + '\n' + posted;
  }
}
