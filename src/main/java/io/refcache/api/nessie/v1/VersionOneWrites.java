package io.refcache.api.nessie.v1;

import static io.refcache.api.http.ApiException.badRequest;
import static java.util.stream.Collectors.joining;

import io.refcache.api.http.Answer;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.Keys;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.nessie.trees.TreeWrite;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.iceberg.tables.Namespaces;
import io.refcache.model.RefType;
import io.refcache.settings.Limits;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.api.v1.params.Merge;
import org.projectnessie.api.v1.params.Transplant;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;
import org.projectnessie.model.Operations;
import org.projectnessie.model.Reference;

/** Puts the writes of API v1 into the terms of v2, and their answers back. */
@Singleton
final class VersionOneWrites {
  /** A new ref's name is in the body, which must therefore be read on the event loop. */
  private static final int MAX_NEW_REFERENCE_BYTES = 4096;

  private final Revisions revisions;
  private final TreeWrite.Runner writes;
  private final VersionOneNamespaceWrites namespaces;
  private final int maxBodyBytes;

  VersionOneWrites(
      Repository repository, Revisions revisions, TreeWrite.Runner writes, Limits limits) {
    this.revisions = revisions;
    this.writes = writes;
    this.namespaces = new VersionOneNamespaceWrites(new Namespaces(repository));
    this.maxBodyBytes = limits.maxBodyBytes();
  }

  /** Call on the event loop. */
  void submit(Exchange exchange, String method, VersionOneRoute.Match path) {
    var query = new Query(exchange.request().query());
    if (path.route() == VersionOneRoute.V1_TREE) {
      RequestBody.collect(
          exchange,
          Math.min(maxBodyBytes, MAX_NEW_REFERENCE_BYTES),
          body -> create(exchange, query, body));
      return;
    }
    boolean typed = path.route() == VersionOneRoute.V1_TYPED_REFERENCE;
    RefType type = typed ? TreeWrite.parseType(path.decoded(0)) : null;
    Revision target = revisions.of(path.decoded(typed ? 1 : 0), query.get("expectedHash"));
    if (method.equals("DELETE")) {
      writes.submit(
          exchange,
          target,
          write -> {
            if (typed) {
              write.delete(type);
            } else {
              namespaces.delete(write, Keys.parse(path.decoded(1)));
            }
            return Answer.NO_CONTENT;
          });
      return;
    }
    RequestBody.collect(
        exchange,
        maxBodyBytes,
        body ->
            writes.submit(
                exchange, target, write -> new Call(write, path, query, body).run(method, type)));
  }

  private void create(Exchange exchange, Query query, RequestBody body) {
    Reference wanted = body.parse(json -> NessieJson.read(json, Reference.class));
    if (wanted instanceof Detached) {
      throw badRequest("Only a branch or a tag can be created");
    }
    // The source's name only says where the hash is found, and is optional.
    Revision source = revisions.fromParameters(query.get("sourceRefName"), wanted.getHash());
    writes.submit(
        exchange,
        new Revision(wanted.getName(), null, List.of()),
        write ->
            json(
                write
                    .parsedEarlier(wanted)
                    .create(RefType.valueOf(wanted.getType().name()), () -> source)));
  }

  /** A write with a body, on its worker. */
  private final class Call {
    private final TreeWrite write;
    private final VersionOneRoute.Match path;
    private final Query query;
    private final RequestBody body;

    Call(TreeWrite write, VersionOneRoute.Match path, Query query, RequestBody body) {
      this.write = write;
      this.path = path;
      this.query = query;
      this.body = body;
    }

    Answer run(String method, @Nullable RefType type) {
      return switch (path.route()) {
        case V1_TYPED_REFERENCE -> {
          write.assign(type, () -> parse("assignReference", "assignTo", Reference.class));
          yield Answer.NO_CONTENT;
        }
        case V1_COMMIT ->
            json(
                write
                    .commit(() -> parse("commit", "operations", Operations.class))
                    .getTargetBranch());
        case V1_MERGE ->
            write.answer(
                ApiVersion.V1,
                Merges.toVersionOne(
                    write.merge(
                        () ->
                            Merges.toVersionTwo(
                                parse("mergeRefIntoBranch", "merge", Merge.class)))));
        case V1_TRANSPLANT ->
            write.answer(
                ApiVersion.V1,
                Merges.toVersionOne(
                    write.transplant(
                        () ->
                            Merges.toVersionTwo(
                                parse(
                                    "transplantCommitsIntoBranch", "transplant", Transplant.class),
                                query.exact("message")))));
        case V1_NAMESPACE -> {
          ContentKey key = Keys.parse(path.decoded(1));
          yield method.equals("PUT")
              ? namespaces.create(write, key, body)
              : namespaces.update(write, key, body);
        }
        default -> throw new IllegalArgumentException("Not a write: " + path.route());
      };
    }

    /** Nessie's suite requires this form of the message for a missing body. */
    private <T> T parse(String operation, String role, Class<T> type) {
      if (body.isEmpty()) {
        throw badRequest(
            Stream.of(role, "expectedHash")
                .filter(part -> part.equals(role) || query.get(part) == null)
                .map(part -> operation + "." + part + ": must not be null")
                .collect(joining(", ", "The request needs a JSON body. ", "")));
      }
      return write.parse(body, type);
    }
  }

  private static Answer json(Object response) {
    return Answer.of(ApiVersion.V1.write(response));
  }
}
