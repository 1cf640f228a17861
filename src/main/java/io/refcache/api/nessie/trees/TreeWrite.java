package io.refcache.api.nessie.trees;

import static io.refcache.api.http.ApiException.badRequest;

import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.NessieReceipts;
import io.refcache.api.serving.CommitHeaders;
import io.refcache.api.serving.WriteRequest;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.RestoredRef;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.iceberg.tables.BranchWrite;
import io.refcache.model.Hash;
import io.refcache.model.RefType;
import io.refcache.store.ChangeLog;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.CommitResponse;
import org.projectnessie.model.Operations;
import org.projectnessie.model.Reference;
import org.projectnessie.model.Validation;

/**
 * One write to a ref, on its worker: checks the request, and calls the repository. {@link
 * MergeWrite} has the writes that take commits from elsewhere.
 */
public final class TreeWrite {
  private static final NessieReceipts RECEIPTS = new NessieReceipts();

  final TreeWrites services;
  final HttpServerRequest request;
  final Caller caller;
  final Revision target;
  final WriteRequest write;
  private final Repository repository;

  TreeWrite(TreeWrites services, Exchange exchange, Revision target, WriteRequest write) {
    this.services = services;
    this.repository = services.repository();
    this.request = exchange.request();
    this.caller = exchange.caller();
    this.target = target;
    this.write = write;
  }

  public Query query() {
    return new Query(request.query());
  }

  /** For the suppliers of the methods below, which are called once the caller is authorized. */
  public <T> T parse(RequestBody body, Class<T> type) {
    return write.parse(body, json -> NessieJson.read(json, type));
  }

  /** Tells this write from others with its idempotency key, where the body was parsed before. */
  public TreeWrite parsedEarlier(Object body) {
    write.identify(NessieJson.write(body));
    return this;
  }

  public Revision revisionOf(Reference reference) {
    return services.revisions().of(reference.getName(), reference.getHash());
  }

  public Reference create(RefType type, Supplier<Revision> source) {
    caller.require(Permission.CREATE_REFERENCE, name());
    return repository.create(name(), type, sealed(write.adopting(source.get())), context());
  }

  public Reference assign(@Nullable RefType type, Supplier<Reference> source) {
    write.require(Permission.ASSIGN_REFERENCE_TO_HASH);
    return repository.assign(
        target, type, sealed(write.adopting(revisionOf(source.get()))), context());
  }

  public Reference delete(@Nullable RefType type) {
    write.require(Permission.DELETE_REFERENCE);
    return repository.delete(target, type, context());
  }

  public CommitResponse commit(Supplier<Operations> body) {
    write.require(Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
    Operations commit = body.get();
    requireCount("operations", commit.getOperations());
    unlessApplied(() -> services.rights().ofCommit(caller, target, commit.getOperations()));
    services.pointers().ofCommit(name(), commit.getOperations());
    CommitResponse response =
        repository.commit(
            target, withHeaders(commit.getCommitMeta()), commit.getOperations(), context());
    write.markCommitted();
    return response;
  }

  public RestoredRef restoreRef(ChangeLog log, boolean force) {
    write.require(Permission.VIEW_REFERENCE);
    return repository.restoreRef(
        name(),
        log,
        force,
        exists ->
            caller.require(
                exists ? Permission.ASSIGN_REFERENCE_TO_HASH : Permission.CREATE_REFERENCE, name()),
        context());
  }

  /** For a change that is planned against the tip, since the client expects no hash. */
  public <T> T atTip(Function<BranchWrite, T> change) {
    write.require(Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
    var branch =
        new BranchWrite(
            repository,
            name(),
            caller,
            () -> write.context(this::fingerprint, WriteContext.ReceiptCodec.TEXT),
            this::withHeaders);
    T answer = change.apply(branch);
    if (branch.hasCommitted()) {
      write.markCommitted();
    }
    return answer;
  }

  /** Null for null. */
  public static @Nullable RefType parseType(@Nullable String type) {
    if (type != null && !type.equalsIgnoreCase("branch") && !type.equalsIgnoreCase("tag")) {
      throw badRequest(Validation.REF_TYPE_MESSAGE + " - but was: " + type);
    }
    return type == null ? null : type.equalsIgnoreCase("tag") ? RefType.TAG : RefType.BRANCH;
  }

  /** Keeps new credentials of the source's writers from the files that this write takes. */
  Revision sealed(Revision source) {
    if (!write.isDryRun()) {
      services.directories().seal(source, name());
    }
    return source;
  }

  /** The first attempt's own effect may be why a check refuses a retry. */
  void unlessApplied(Runnable check) {
    try {
      check.run();
    } catch (RuntimeException refusal) {
      WriteContext.Idempotency key = context().idempotency();
      if (key == null || repository.findReceipt(name(), key).isEmpty()) {
        throw refusal;
      }
    }
  }

  String name() {
    return target.nameOrDetached();
  }

  CommitMeta withHeaders(CommitMeta meta) {
    return CommitHeaders.apply(meta, request.headers());
  }

  WriteContext context() {
    return write.context(this::fingerprint, RECEIPTS);
  }

  /** Stored with receipts, and compared by other versions. */
  private Hash fingerprint(Hash bodyDigest) {
    CommitMeta headers = withHeaders(CommitMeta.fromMessage(""));
    return Hash.digest(
        NessieJson.write(
            List.of(
                caller.principal(),
                request.method().name(),
                request.uri(),
                headers,
                bodyDigest.toString())));
  }

  void requireCount(String field, List<?> items) {
    int maxOperations = services.limits().maxOperations();
    if (items.isEmpty() || items.size() > maxOperations) {
      throw badRequest(
          "The field '%s' must have 1 to %d items, but has %d"
              .formatted(field, maxOperations, items.size()));
    }
  }
}
