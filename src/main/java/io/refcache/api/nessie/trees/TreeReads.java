package io.refcache.api.nessie.trees;

import static io.refcache.api.http.ApiException.badRequest;
import static java.util.Objects.requireNonNullElse;

import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.NessieQuery;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadContext;
import io.refcache.api.serving.ReadService;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.cluster.cache.results.ResultKind;
import io.refcache.cluster.cache.results.ResultKind.Cost;
import io.refcache.cluster.cache.results.ResultKind.Source;
import io.refcache.settings.Limits;
import io.refcache.store.RefStore;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Describes the reads of one version of the API to the {@link ReadService}. A query is parsed only
 * where the key depends on it, which spares most hits that work.
 */
public final class TreeReads {
  private final ResultKind reference;
  private final ResultKind referenceWithMetadata;
  private final ResultKind recentChanges;
  private final ResultKind allReferences;
  private final ResultKind content;
  private final ResultKind contents;
  private final ResultKind entries;
  private final ResultKind history;
  private final ResultKind diff;

  private final ApiVersion version;
  private final Revisions revisions;
  private final ReferenceReads references;
  private final CommitReads commits;

  /** The reads of each version, for its routes. */
  @Singleton
  public static final class Factory {
    private final Function<ApiVersion, TreeReads> make;

    Factory(
        Repository repository,
        RefStore refs,
        Revisions revisions,
        ResultCache<Result> results,
        Limits limits) {
      var bodies = new ContentBodies(results);
      make =
          version ->
              new TreeReads(
                  version,
                  revisions,
                  new ReferenceReads(version, repository, refs, revisions.defaultBranch()),
                  new CommitReads(version, repository, revisions, bodies, limits));
    }

    public TreeReads of(ApiVersion version) {
      return make.apply(version);
    }
  }

  private TreeReads(
      ApiVersion version, Revisions revisions, ReferenceReads references, CommitReads commits) {
    this.version = version;
    this.revisions = revisions;
    this.references = references;
    this.commits = commits;
    String prefix = version == ApiVersion.V1 ? "V1_" : "";
    reference = new ResultKind(prefix + "REFERENCE", 1, Source.REFS, Cost.NO_OBJECT);
    referenceWithMetadata =
        new ResultKind(prefix + "REFERENCE_WITH_METADATA", 1, Source.REFS, Cost.SCAN);
    recentChanges = new ResultKind(prefix + "RECENT_CHANGES", 1, Source.REFS, Cost.SCAN);
    allReferences = new ResultKind(prefix + "REFERENCES", 1, Source.ALL_REFS, Cost.SCAN);
    content = new ResultKind(prefix + "CONTENT", 1, Source.COMMITS, Cost.ONE_KEY);
    contents = new ResultKind(prefix + "CONTENTS", 1, Source.COMMITS, Cost.SCAN);
    entries = new ResultKind(prefix + "ENTRIES", 1, Source.COMMITS, Cost.SCAN);
    history = new ResultKind(prefix + "HISTORY", 2, Source.COMMITS, Cost.SCAN);
    diff = new ResultKind(prefix + "DIFF", 1, Source.COMMITS, Cost.SCAN);
  }

  public Read<BodyWriter> references(@Nullable String query) {
    return of(allReferences, List.of(), query, references::list);
  }

  public Read<BodyWriter> reference(Revision ref, @Nullable String query) {
    List<Revision> named = plainName(ref);
    Revision baseline =
        query != null && NessieQuery.fetchesAll(version.query(query))
            ? revisions.fromPath("-")
            : null;
    return new Read<>(
        baseline == null ? reference : referenceWithMetadata,
        named,
        baseline,
        arguments("", named, query, null),
        false,
        read -> references.one(read, baseline));
  }

  public Read<BodyWriter> recentChanges(Revision ref, @Nullable String query) {
    return new Read<>(
        recentChanges,
        plainName(ref),
        null,
        read -> references.recentChanges(read, version.query(query)));
  }

  /** {@code rawKey} is as the path has it. */
  public Read<BodyWriter> content(Revision at, String rawKey, @Nullable String query) {
    List<Revision> named = List.of(at);
    return new Read<>(
        content,
        named,
        arguments(rawKey, named, query, null),
        read -> commits.content(read, rawKey));
  }

  /** The keys are in the body if there is one, and otherwise in the query. */
  public Read<BodyWriter> contents(
      Revision at, @Nullable String query, @Nullable RequestBody body) {
    List<Revision> named = List.of(at);
    return new Read<>(
        contents,
        named,
        arguments("", named, query, body),
        read -> commits.contents(read, version.query(query), body));
  }

  public Read<BodyWriter> entries(Revision at, @Nullable String query) {
    return of(entries, List.of(at), query, commits::entries);
  }

  public Read<BodyWriter> history(Revision newest, @Nullable String query) {
    List<Revision> named = List.of(newest);
    Query parsed = version.query(query);
    return new Read<>(
        history,
        named,
        null,
        arguments("", named, query, null),
        limitStartsAtTip(parsed),
        read -> commits.history(read, parsed));
  }

  public Read<BodyWriter> diff(Revision from, Revision to, @Nullable String query) {
    return of(diff, List.of(from, to), query, commits::diff);
  }

  private Read<BodyWriter> of(
      ResultKind kind,
      List<Revision> named,
      @Nullable String query,
      BiFunction<ReadContext, Query, BodyWriter> body) {
    return new Read<>(
        kind,
        named,
        arguments("", named, query, null),
        read -> body.apply(read, version.query(query)));
  }

  private static List<Revision> plainName(Revision ref) {
    if (!ref.isPlainName()) {
      throw badRequest("Hashes are not allowed when fetching a reference by name");
    }
    return List.of(ref);
  }

  private static boolean limitStartsAtTip(Query query) {
    String limit = query.get("limit-hash");
    return limit != null && !limit.isEmpty() && Character.digit(limit.charAt(0), 16) < 0;
  }

  /** No part but the last has a newline. The form is released, through ETags and Redis keys. */
  private static @Nullable String arguments(
      String rawKey, List<Revision> named, @Nullable String rawQuery, @Nullable RequestBody body) {
    String query = requireNonNullElse(rawQuery, "");
    String posted = body == null ? "" : body.asKey();
    if (posted == null) {
      return null;
    }
    String steps = "";
    for (int i = 0; i < named.size(); i++) {
      steps = named.get(i).steps().isEmpty() ? steps : steps + i + named.get(i).steps();
    }
    return query.isEmpty() && posted.isEmpty() && steps.isEmpty()
        ? rawKey
        : rawKey + '\n' + steps + '\n' + query + '\n' + posted;
  }
}
