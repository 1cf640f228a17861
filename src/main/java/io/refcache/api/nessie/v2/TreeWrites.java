package io.refcache.api.nessie.v2;

import static io.refcache.api.http.ApiException.badRequest;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.api.http.Answer;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.NessieReceipts;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.serving.CommitHeaders;
import io.refcache.api.serving.WriteRequest;
import io.refcache.api.serving.WriteService;
import io.refcache.model.Hash;
import io.refcache.model.RefType;
import io.refcache.repository.MergeOptions;
import io.refcache.repository.Repository;
import io.refcache.repository.Revision;
import io.refcache.repository.WriteContext;
import io.refcache.settings.Limits;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.projectnessie.api.v2.params.BaseMergeTransplant;
import org.projectnessie.api.v2.params.Merge;
import org.projectnessie.api.v2.params.Transplant;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.CommitResponse;
import org.projectnessie.model.Content;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeKeyBehavior;
import org.projectnessie.model.MergeResponse;
import org.projectnessie.model.Operations;
import org.projectnessie.model.Reference;
import org.projectnessie.model.Validation;

/** Turns write requests into calls of the repository. */
@Singleton
final class TreeWrites {
  private static final NessieReceipts RECEIPTS = new NessieReceipts();

  private final Repository repository;
  private final Revisions revisions;
  private final WriteService writes;
  private final int maxOperations;

  TreeWrites(Repository repository, Revisions revisions, WriteService writes, Limits limits) {
    this.repository = repository;
    this.revisions = revisions;
    this.writes = writes;
    this.maxOperations = limits.maxOperations();
  }

  /** Call on the event loop. */
  void submit(Exchange exchange, TreePath path, @Nullable RequestBody body) {
    String name =
        path.route() == Route.REFERENCES
            ? requireNonNullElse(new Query(exchange.request().query()).get("name"), "")
            : revisions.fromPath(path.ref()).nameOrDetached();
    writes.submit(
        exchange,
        name,
        write -> Answer.of(NessieJson.write(new Call(exchange, path, body, name, write).run())));
  }

  private final class Call {
    private final HttpServerRequest request;
    private final Caller caller;
    private final TreePath path;
    private final @Nullable RequestBody body;
    private final String name;
    private final WriteRequest write;

    Call(
        Exchange exchange,
        TreePath path,
        @Nullable RequestBody body,
        String name,
        WriteRequest write) {
      this.request = exchange.request();
      this.caller = exchange.caller();
      this.path = path;
      this.body = body;
      this.name = name;
      this.write = write;
    }

    Object run() {
      return switch (path.route()) {
        case REFERENCES -> ReferenceReads.response(create());
        case REFERENCE ->
            ReferenceReads.response(
                HttpMethod.DELETE.equals(request.method()) ? delete() : assign());
        case COMMIT -> commit();
        case MERGE -> merge();
        case TRANSPLANT -> transplant();
        default -> throw new IllegalArgumentException("Not a write: " + path.route());
      };
    }

    private Reference create() {
      RefType type = type();
      if (name.isEmpty() || type == null) {
        throw badRequest("The parameters 'name' and 'type' are both required");
      }
      caller.require(Permission.CREATE_REFERENCE, name);
      return repository.create(name, type, sourceInBody(), context());
    }

    private Reference assign() {
      RefType type = type();
      return repository.assign(
          target(Permission.ASSIGN_REFERENCE_TO_HASH), type, sourceInBody(), context());
    }

    private Reference delete() {
      RefType type = type();
      return repository.delete(target(Permission.DELETE_REFERENCE), type, context());
    }

    private CommitResponse commit() {
      Revision branch = target(Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
      Operations commit = parse(Operations.class);
      requireCount("operations", commit.getOperations());
      CommitMeta meta = CommitHeaders.apply(commit.getCommitMeta(), request.headers());
      CommitResponse response = repository.commit(branch, meta, commit.getOperations(), context());
      write.markCommitted();
      return response;
    }

    private MergeResponse merge() {
      Revision branch = target(Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
      Merge merge = parse(Merge.class);
      CommitMeta meta = requireNonNullElse(merge.getCommitMeta(), CommitMeta.fromMessage(""));
      if (meta.getMessage().isEmpty()) {
        meta = meta.toBuilder().message(messageOf(merge)).build();
      }
      CommitMeta fullMeta = CommitHeaders.apply(meta, request.headers());
      Revision source = write.from(revisions.of(merge.getFromRefName(), merge.getFromHash()));
      return merged(() -> repository.merge(branch, source, fullMeta, options(merge), context()));
    }

    private MergeResponse transplant() {
      Revision branch = target(Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
      Transplant transplant = parse(Transplant.class);
      requireCount("hashesToTransplant", transplant.getHashesToTransplant());
      String message =
          CommitHeaders.apply(CommitMeta.fromMessage(messageOf(transplant)), request.headers())
              .getMessage();
      List<Revision> commits =
          transplant.getHashesToTransplant().stream()
              .map(hash -> revisions.of(transplant.getFromRefName(), hash))
              .toList();
      // The repository takes only an unbroken chain, so the last commit vouches for all.
      write.from(commits.get(commits.size() - 1));
      return merged(
          () ->
              repository.transplant(
                  branch,
                  commits,
                  message.isEmpty() ? null : message,
                  options(transplant),
                  context()));
    }

    private MergeOptions options(BaseMergeTransplant merge) {
      List<MergeKeyBehavior> modes = requireNonNullElse(merge.getKeyMergeModes(), List.of());
      for (MergeKeyBehavior mode : modes) {
        // Whether the merge succeeds tells if the guess was right.
        Content expected = mode.getExpectedTargetContent();
        if (expected != null) {
          caller.require(
              new Action(Permission.READ_ENTITY_VALUE, name, mode.getKey(), expected.getType()));
        }
      }
      return new MergeOptions(
          requireNonNullElse(merge.getDefaultKeyMergeMode(), MergeBehavior.NORMAL),
          modes,
          Boolean.TRUE.equals(merge.isDryRun()),
          Boolean.TRUE.equals(merge.isReturnConflictAsResult()));
    }

    private MergeResponse merged(Supplier<MergeResponse> merge) {
      MergeResponse response = new MergeRedactor(caller, name).apply(merge);
      if (response.wasApplied()) {
        write.markCommitted();
      }
      return response;
    }

    private Revision target(Permission permission) {
      write.require(permission);
      return revisions.fromPath(path.ref());
    }

    private <T> T parse(Class<T> type) {
      return write.parse(requireNonNull(body), json -> NessieJson.read(json, type));
    }

    private Revision sourceInBody() {
      Reference reference = parse(Reference.class);
      return write.from(revisions.of(reference.getName(), reference.getHash()));
    }

    private @Nullable RefType type() {
      String type = new Query(request.query()).get("type");
      if (type != null && !type.equalsIgnoreCase("branch") && !type.equalsIgnoreCase("tag")) {
        throw badRequest(Validation.REF_TYPE_MESSAGE + " - but was: " + type);
      }
      return type == null ? null : type.equalsIgnoreCase("tag") ? RefType.TAG : RefType.BRANCH;
    }

    private WriteContext context() {
      return write.context(this::fingerprint, RECEIPTS);
    }

    /** Stored with receipts, and compared by other releases. */
    private Hash fingerprint(Hash bodyDigest) {
      CommitMeta headers = CommitHeaders.apply(CommitMeta.fromMessage(""), request.headers());
      return Hash.digest(
          NessieJson.write(
              List.of(
                  caller.principal(),
                  request.method().name(),
                  request.uri(),
                  headers,
                  bodyDigest.toString())));
    }
  }

  private void requireCount(String field, List<?> items) {
    if (items.isEmpty() || items.size() > maxOperations) {
      throw badRequest(
          "The field '%s' must have 1 to %d items, but has %d"
              .formatted(field, maxOperations, items.size()));
    }
  }

  private static String messageOf(BaseMergeTransplant request) {
    return requireNonNullElse(request.getMessage(), "");
  }
}
