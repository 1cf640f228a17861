package io.refcache.api.nessie.v2;

import static io.refcache.api.nessie.ApiVersion.V2;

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
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.nessie.trees.MergeWrite;
import io.refcache.api.nessie.trees.TreeReads;
import io.refcache.api.nessie.trees.TreeWrite;
import io.refcache.api.nessie.trees.TreeWrites;
import io.refcache.api.nessie.watch.WatchRoute;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadService;
import io.refcache.catalog.reads.Revision;
import io.refcache.model.RefType;
import io.refcache.settings.Limits;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.projectnessie.api.v2.params.Merge;
import org.projectnessie.api.v2.params.Transplant;
import org.projectnessie.model.Operations;
import org.projectnessie.model.Reference;
import org.projectnessie.model.SingleReferenceResponse;

/** The routes under {@code /api/v2/trees}. */
@Singleton
record VersionTwoRoutes(
    Revisions revisions, ReadService readService, TreeWrites writes, Limits limits) {
  void mount(
      @Observes NodeStarted started,
      ApiRouter router,
      NessieProtocol protocol,
      TreeReads.Factory factory,
      WatchRoute watches) {
    TreeReads reads = factory.of(V2);
    router
        .under("/api/v2/trees", protocol)
        .readingWith(TreePath::read)
        .add("GET /", "references", read((path, query) -> reads.references(query)))
        .add("POST /", "references", this::create)
        .add("GET /{ref}", "reference", readRef(reads::reference))
        .add("PUT /{ref}", "reference", write(VersionTwoRoutes::assign))
        .add("DELETE /{ref}", "reference", this::delete)
        .add("GET /{ref}/recent-changes", "recent_changes", readRef(reads::recentChanges))
        .add("GET /{ref}/entries", "entries", readRef(reads::entries))
        .add("GET /{ref}/history", "history", readRef(reads::history))
        .add(
            "GET /{from-ref}/diff/{to-ref}",
            "diff",
            read((path, query) -> reads.diff(ref(path), revisions.fromPath(path.raw(1)), query)))
        .add(
            "GET /{ref}/contents/{key}",
            "content",
            read((path, query) -> reads.content(ref(path), path.raw(1), query)))
        .add("GET /{ref}/contents", "contents", readRef((ref, q) -> reads.contents(ref, q, null)))
        .add("POST /{ref}/contents", "contents", (exchange, path) -> many(reads, exchange, path))
        .add("POST /{branch}/history/commit", "commit", write(VersionTwoRoutes::commit))
        .add("POST /{branch}/history/merge", "merge", write(VersionTwoRoutes::merge))
        .add("POST /{branch}/history/transplant", "transplant", write(VersionTwoRoutes::transplant))
        .add("GET /{ref}/watch", "watch", (exchange, path) -> watches.submit(exchange, path.raw(0)))
        .otherwise(
            "unknown",
            "There is no route %s. A name with a slash must end with @, or have the slash escaped as %%2F."
                ::formatted);
  }

  private Action read(BiFunction<RoutePath, @Nullable String, Read<BodyWriter>> read) {
    return (exchange, path) ->
        readService.answer(exchange, read.apply(path, exchange.request().query()));
  }

  private Action readRef(BiFunction<Revision, @Nullable String, Read<BodyWriter>> read) {
    return read((path, query) -> read.apply(ref(path), query));
  }

  private void many(TreeReads reads, Exchange exchange, RoutePath path) {
    String query = exchange.request().query();
    collect(exchange, body -> readService.answer(exchange, reads.contents(ref(path), query, body)));
  }

  private Action write(BiFunction<TreeWrite, RequestBody, Answer> work) {
    return (exchange, path) ->
        collect(
            exchange, body -> writes.submit(exchange, ref(path), write -> work.apply(write, body)));
  }

  private void create(Exchange exchange, RoutePath none) {
    var query = new Query(exchange.request().query());
    String name = query.get("name");
    RefType type = TreeWrite.parseType(query.get("type"));
    if (name == null || name.isEmpty() || type == null) {
      throw ApiException.badRequest("The parameters 'name' and 'type' are both required");
    }
    collect(
        exchange,
        body ->
            writes.submit(
                exchange,
                new Revision(name, null, List.of()),
                write ->
                    answer(
                        write.create(
                            type, () -> write.revisionOf(write.parse(body, Reference.class))))));
  }

  private void delete(Exchange exchange, RoutePath path) {
    writes.submit(exchange, ref(path), write -> answer(write.delete(typeOf(write))));
  }

  private static Answer assign(TreeWrite write, RequestBody body) {
    return answer(write.assign(typeOf(write), () -> write.parse(body, Reference.class)));
  }

  private static Answer commit(TreeWrite write, RequestBody body) {
    return Answer.of(V2.write(write.commit(() -> write.parse(body, Operations.class))));
  }

  private static Answer merge(TreeWrite write, RequestBody body) {
    var merge = new MergeWrite(write);
    return merge.answer(V2, merge.merge(() -> write.parse(body, Merge.class)));
  }

  private static Answer transplant(TreeWrite write, RequestBody body) {
    var merge = new MergeWrite(write);
    return merge.answer(V2, merge.transplant(() -> write.parse(body, Transplant.class)));
  }

  private void collect(Exchange exchange, Consumer<RequestBody> then) {
    RequestBody.collect(exchange, limits.maxBodyBytes(), then);
  }

  private Revision ref(RoutePath path) {
    return revisions.fromPath(path.raw(0));
  }

  private static @Nullable RefType typeOf(TreeWrite write) {
    return TreeWrite.parseType(write.query().get("type"));
  }

  private static Answer answer(Reference reference) {
    return Answer.of(V2.write(SingleReferenceResponse.builder().reference(reference).build()));
  }
}
