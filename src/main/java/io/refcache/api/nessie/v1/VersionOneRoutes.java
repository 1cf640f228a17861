package io.refcache.api.nessie.v1;

import io.refcache.api.http.Answer;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.ApiRouter;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.RoutePath;
import io.refcache.api.http.RouteTable.Action;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.Keys;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.nessie.ServerConfiguration;
import io.refcache.api.nessie.trees.TreeReads;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadService;
import io.refcache.catalog.reads.Revision;
import io.refcache.model.RepositoryDescription;
import io.refcache.settings.Limits;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The routes under {@code /api/v1}, and their reads in the terms of v2. */
@Singleton
record VersionOneRoutes(Revisions revisions, ReadService readService, Limits limits) {
  static final String ROOT = "/api/v1";

  void mount(
      @Observes NodeStarted started,
      ApiRouter router,
      NessieProtocol errors,
      RepositoryDescription description,
      TreeReads.Factory factory,
      VersionOneNamespaceReads namespaces,
      VersionOneWrites writes) {
    TreeReads reads = factory.of(ApiVersion.V1);
    router
        .under(ROOT, new VersionOneProtocol(errors))
        .add(
            "GET /config",
            "v1_config",
            (exchange, path) ->
                exchange.sendNow(Answer.of(ServerConfiguration.json(ApiVersion.V1, description))))
        .add("GET /trees", "v1_references", read((path, query) -> reads.references(query)))
        .add(
            "GET /trees/tree", "v1_tree", read((path, query) -> reads.reference(named(null), null)))
        .add("POST /trees/tree", "v1_tree", writes::create)
        .add(
            "GET /trees/tree/{ref}",
            "v1_reference",
            read((path, query) -> reads.reference(named(path.decoded(0)), query)))
        .add(
            "GET /trees/tree/{ref}/entries",
            "v1_entries",
            read((path, query) -> reads.entries(inPath(path, query, "hashOnRef"), query)))
        .add(
            "GET /trees/tree/{ref}/log",
            "v1_history",
            read((path, query) -> reads.history(inPath(path, query, "endHash"), query)))
        .add("POST /trees/branch/{branch}/commit", "v1_commit", writes::commit)
        .add("POST /trees/branch/{branch}/merge", "v1_merge", writes::merge)
        .add("POST /trees/branch/{branch}/transplant", "v1_transplant", writes::transplant)
        .add("PUT /trees/{type}/{ref}", "v1_typed_reference", writes::assign)
        .add("DELETE /trees/{type}/{ref}", "v1_typed_reference", writes::delete)
        .add("POST /contents", "v1_contents", (exchange, path) -> many(reads, exchange))
        .add(
            "GET /contents/{key}",
            "v1_content",
            read((path, query) -> reads.content(inQuery(query), path.raw(0), null)))
        .add("GET /diffs/{from...to}", "v1_diff", read((path, query) -> diff(reads, path)))
        .add(
            "GET /namespaces/{ref}",
            "v1_namespaces",
            read(
                (path, query) ->
                    namespaces.list(
                        inPath(path, query, "hashOnRef"), new Query(query).exact("name"))))
        .add(
            "GET /namespaces/namespace/{ref}/{name}",
            "v1_namespace",
            read(
                (path, query) ->
                    namespaces.get(inPath(path, query, "hashOnRef"), Keys.parse(path.decoded(1)))))
        .add("PUT /namespaces/namespace/{ref}/{name}", "v1_namespace", writes::createNamespace)
        .add("POST /namespaces/namespace/{ref}/{name}", "v1_namespace", writes::updateNamespace)
        .add("DELETE /namespaces/namespace/{ref}/{name}", "v1_namespace", writes::deleteNamespace)
        .otherwise(
            "v1_unknown",
            "There is no route %s. A slash in a name must be escaped as %%2F."::formatted);
  }

  private Action read(BiFunction<RoutePath, @Nullable String, Read<BodyWriter>> read) {
    return (exchange, path) ->
        readService.answer(exchange, read.apply(path, exchange.request().query()));
  }

  private void many(TreeReads reads, Exchange exchange) {
    Revision ref = inQuery(exchange.request().query());
    RequestBody.collect(
        exchange,
        limits.maxBodyBytes(),
        body -> readService.answer(exchange, reads.contents(ref, null, body)));
  }

  private Revision named(@Nullable String name) {
    return revisions.fromParameters(name, null);
  }

  private Revision inPath(RoutePath path, @Nullable String query, String hashParameter) {
    return revisions.fromParameters(path.decoded(0), new Query(query).get(hashParameter));
  }

  private Revision inQuery(@Nullable String raw) {
    var query = new Query(raw);
    return revisions.fromParameters(query.get("ref"), query.get("hashOnRef"));
  }

  private Read<BodyWriter> diff(TreeReads reads, RoutePath path) {
    String[] sides = path.decoded(0).split("\\.\\.\\.", 2);
    if (sides.length < 2) {
      throw ApiException.of(404, "A diff is named from...to, and each side may end in *hash");
    }
    return reads.diff(side(sides[0]), side(sides[1]), null);
  }

  private Revision side(String text) {
    String[] parts = text.split("\\*", 2);
    return revisions.fromParameters(
        parts[0].isEmpty() ? null : parts[0], parts.length > 1 ? parts[1] : null);
  }
}
