package io.refcache.api.nessie.v1;

import static io.refcache.api.http.ApiException.badRequest;

import io.refcache.api.http.Answer;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.RoutePath;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.Keys;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.nessie.trees.MergeWrite;
import io.refcache.api.nessie.trees.TreeWrite;
import io.refcache.api.nessie.trees.TreeWrites;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.iceberg.tables.Namespaces;
import io.refcache.model.RefType;
import io.refcache.settings.Limits;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.projectnessie.api.v1.params.Merge;
import org.projectnessie.api.v1.params.Transplant;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;
import org.projectnessie.model.Operations;
import org.projectnessie.model.Reference;

/** Puts the writes of API v1 into the terms of v2, and their answers back. */
@Singleton
record VersionOneWrites(
    Repository repository, Revisions revisions, TreeWrites writes, Limits limits) {
  /** A new ref's name is in the body, which must therefore be read on the event loop. */
  private static final int MAX_NEW_REFERENCE_BYTES = 4096;

  void create(Exchange exchange, RoutePath none) {
    int limit = Math.min(limits.maxBodyBytes(), MAX_NEW_REFERENCE_BYTES);
    RequestBody.collect(exchange, limit, body -> createFrom(exchange, body));
  }

  private void createFrom(Exchange exchange, RequestBody body) {
    Reference wanted = body.parse(json -> NessieJson.read(json, Reference.class));
    if (wanted instanceof Detached) {
      throw badRequest("Only a branch or a tag can be created");
    }
    // The source's name only says where the hash is found, and is optional.
    String sourceName = new Query(exchange.request().query()).get("sourceRefName");
    Revision source = revisions.fromParameters(sourceName, wanted.getHash());
    RefType type = RefType.valueOf(wanted.getType().name());
    writes.submit(
        exchange,
        new Revision(wanted.getName(), null, List.of()),
        write -> json(write.parsedEarlier(wanted).create(type, () -> source)));
  }

  void assign(Exchange exchange, RoutePath path) {
    RefType type = TreeWrite.parseType(path.decoded(0));
    submit(
        exchange,
        path.decoded(1),
        (write, body) -> {
          write.assign(type, () -> parse(write, body, "assignReference.assignTo", Reference.class));
          return Answer.NO_CONTENT;
        });
  }

  void delete(Exchange exchange, RoutePath path) {
    RefType type = TreeWrite.parseType(path.decoded(0));
    writes.submit(
        exchange,
        target(exchange, path.decoded(1)),
        write -> {
          write.delete(type);
          return Answer.NO_CONTENT;
        });
  }

  void commit(Exchange exchange, RoutePath path) {
    submit(
        exchange,
        path.decoded(0),
        (write, body) ->
            json(
                write
                    .commit(() -> parse(write, body, "commit.operations", Operations.class))
                    .getTargetBranch()));
  }

  void merge(Exchange exchange, RoutePath path) {
    submit(
        exchange,
        path.decoded(0),
        (write, body) -> {
          var merge = new MergeWrite(write);
          Supplier<Merge> asked = () -> parse(write, body, "mergeRefIntoBranch.merge", Merge.class);
          var response = merge.merge(() -> Merges.toVersionTwo(asked.get()));
          return merge.answer(ApiVersion.V1, Merges.toVersionOne(response));
        });
  }

  void transplant(Exchange exchange, RoutePath path) {
    submit(
        exchange,
        path.decoded(0),
        (write, body) -> {
          var merge = new MergeWrite(write);
          Supplier<Transplant> asked =
              () -> parse(write, body, "transplantCommitsIntoBranch.transplant", Transplant.class);
          String message = write.query().exact("message");
          var response = merge.transplant(() -> Merges.toVersionTwo(asked.get(), message));
          return merge.answer(ApiVersion.V1, Merges.toVersionOne(response));
        });
  }

  void createNamespace(Exchange exchange, RoutePath path) {
    submit(exchange, path.decoded(0), (write, body) -> namespaces().create(write, key(path), body));
  }

  void updateNamespace(Exchange exchange, RoutePath path) {
    submit(exchange, path.decoded(0), (write, body) -> namespaces().update(write, key(path), body));
  }

  void deleteNamespace(Exchange exchange, RoutePath path) {
    writes.submit(
        exchange,
        target(exchange, path.decoded(0)),
        write -> namespaces().delete(write, key(path)));
  }

  private VersionOneNamespaceWrites namespaces() {
    return new VersionOneNamespaceWrites(new Namespaces(repository));
  }

  private static ContentKey key(RoutePath path) {
    return Keys.parse(path.decoded(1));
  }

  private void submit(
      Exchange exchange, String ref, BiFunction<TreeWrite, RequestBody, Answer> work) {
    Revision target = target(exchange, ref);
    RequestBody.collect(
        exchange,
        limits.maxBodyBytes(),
        body -> writes.submit(exchange, target, write -> work.apply(write, body)));
  }

  private Revision target(Exchange exchange, String ref) {
    return revisions.of(ref, new Query(exchange.request().query()).get("expectedHash"));
  }

  /** Nessie's suite requires a missing body to be named so, as {@code operation.parameter}. */
  private static <T> T parse(TreeWrite write, RequestBody body, String name, Class<T> type) {
    if (body.isEmpty()) {
      String message = "The request needs a JSON body. " + name + ": must not be null";
      String hash = ", " + name.replaceFirst("\\..*", ".expectedHash") + ": must not be null";
      throw badRequest(write.query().get("expectedHash") == null ? message + hash : message);
    }
    return write.parse(body, type);
  }

  private static Answer json(Object response) {
    return Answer.of(ApiVersion.V1.write(response));
  }
}
