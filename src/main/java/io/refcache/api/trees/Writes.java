package io.refcache.api.trees;

import static io.refcache.api.http.ApiException.badRequest;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.api.access.Action;
import io.refcache.api.access.Caller;
import io.refcache.api.access.Permission;
import io.refcache.api.access.UsageRecorder;
import io.refcache.api.http.Answer;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.Json;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.model.Hash;
import io.refcache.model.RefType;
import io.refcache.repository.KeyChange;
import io.refcache.repository.MergeOptions;
import io.refcache.repository.Repository;
import io.refcache.repository.Revision;
import io.refcache.repository.WriteContext;
import io.refcache.settings.Settings;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import jakarta.ws.rs.DELETE;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.projectnessie.api.v2.params.BaseMergeTransplant;
import org.projectnessie.api.v2.params.Merge;
import org.projectnessie.api.v2.params.Transplant;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.CommitResponse;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeKeyBehavior;
import org.projectnessie.model.MergeResponse;
import org.projectnessie.model.Operations;
import org.projectnessie.model.Reference;
import org.projectnessie.model.Validation;

/** Turns write requests into calls of the repository. Runs on a worker. */
@Singleton
final class Writes {
  private static final Hash NO_BODY = Hash.digest(new byte[0]);
  private static final String IDEMPOTENCY_KEY = "Idempotency-Key";

  private final Repository repository;
  private final Revisions revisions;
  private final UsageRecorder usage;
  private final Counter commits;
  private final int maxOperations;

  Writes(
      Repository repository,
      Revisions revisions,
      UsageRecorder usage,
      Settings settings,
      MeterRegistry registry) {
    this.repository = repository;
    this.revisions = revisions;
    this.usage = usage;
    this.maxOperations = settings.limits().maxOperations();
    this.commits =
        Counter.builder("refcache.commits")
            .description("Commits, merges and transplants that this node applied")
            .register(registry);
  }

  void answer(Exchange exchange, TreePath path, @Nullable RequestBody body, long arrival) {
    var write = new Write(exchange, path, body, arrival);
    boolean deletes = HttpMethod.DELETE.equals(exchange.request().method());
    Object response =
        switch (path.route()) {
          case REFERENCES -> ReferenceReads.response(write.create());
          case REFERENCE -> ReferenceReads.response(deletes ? write.delete() : write.assign());
          case COMMIT -> write.commit();
          case MERGE -> write.merge();
          case TRANSPLANT -> write.transplant();
          default -> throw new IllegalArgumentException("Not a write: " + path.route());
        };
    write.recordSource();
    exchange.send(Answer.of(response));
  }

  private final class Write {
    private final HttpServerRequest request;
    private final Caller caller;
    private final TreePath path;
    private final @Nullable RequestBody body;
    private final long arrival;
    private Hash bodyDigest = NO_BODY;

    /** Left until the write has looked for its receipt: by a retry, the source may be gone. */
    private Runnable sourceCheck = () -> {};

    /** Null if the write was answered from its receipt. Set on whichever thread applies it. */
    private volatile @Nullable List<KeyChange> changes;

    /** The ref that the write takes commits from, if it names one. */
    private @Nullable String sourceName;

    Write(Exchange exchange, TreePath path, @Nullable RequestBody body, long arrival) {
      this.arrival = arrival;
      this.request = exchange.request();
      this.caller = exchange.caller();
      this.path = path;
      this.body = body;
    }

    Reference create() {
      RefType type = type();
      String name = new Query(request.query()).get("name");
      if (name == null || type == null) {
        throw badRequest("The parameters 'name' and 'type' are both required");
      }
      caller.require(Permission.CREATE_REFERENCE, name);
      return repository.create(name, type, sourceInBody(), context(name));
    }

    Reference assign() {
      RefType type = type();
      Revision ref = target(Permission.ASSIGN_REFERENCE_TO_HASH);
      return repository.assign(ref, type, sourceInBody(), context(Revisions.nameOf(ref)));
    }

    Reference delete() {
      RefType type = type();
      Revision ref = target(Permission.DELETE_REFERENCE);
      return repository.delete(ref, type, context(Revisions.nameOf(ref)));
    }

    CommitResponse commit() {
      Revision branch = target(Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
      Operations commit = parse(Operations.class);
      requireCount("operations", commit.getOperations());
      CommitResponse response =
          repository.commit(
              branch,
              CommitHeaders.apply(commit.getCommitMeta(), request.headers()),
              commit.getOperations(),
              context(Revisions.nameOf(branch)));
      applied(branch);
      return response;
    }

    MergeResponse merge() {
      Revision branch = target(Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
      Merge merge = parse(Merge.class);
      CommitMeta meta = requireNonNullElse(merge.getCommitMeta(), CommitMeta.fromMessage(""));
      if (meta.getMessage().isEmpty()) {
        meta = meta.toBuilder().message(messageOf(merge)).build();
      }
      CommitMeta fullMeta = CommitHeaders.apply(meta, request.headers());
      Revision source = source(merge.getFromRefName(), merge.getFromHash());
      return merged(
          branch,
          () ->
              repository.merge(
                  branch,
                  source,
                  fullMeta,
                  options(branch, merge),
                  context(Revisions.nameOf(branch))));
    }

    MergeResponse transplant() {
      Revision branch = target(Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
      Transplant transplant = parse(Transplant.class);
      requireCount("hashesToTransplant", transplant.getHashesToTransplant());
      String message =
          CommitHeaders.apply(CommitMeta.fromMessage(messageOf(transplant)), request.headers())
              .getMessage();
      List<String> hashes = transplant.getHashesToTransplant();
      // The repository takes only an unbroken chain, so the last commit vouches for all.
      source(transplant.getFromRefName(), hashes.get(hashes.size() - 1));
      return merged(
          branch,
          () ->
              repository.transplant(
                  branch,
                  hashes.stream()
                      .map(hash -> revisions.of(transplant.getFromRefName(), hash))
                      .toList(),
                  message.isEmpty() ? null : message,
                  options(branch, transplant),
                  context(Revisions.nameOf(branch))));
    }

    private MergeOptions options(Revision branch, BaseMergeTransplant request) {
      List<MergeKeyBehavior> modes = requireNonNullElse(request.getKeyMergeModes(), List.of());
      for (MergeKeyBehavior mode : modes) {
        // Whether the merge succeeds tells if the guess was right.
        Content expected = mode.getExpectedTargetContent();
        if (expected != null) {
          caller.require(
              new Action(
                  Permission.READ_ENTITY_VALUE,
                  Revisions.nameOf(branch),
                  mode.getKey(),
                  expected.getType()));
        }
      }
      return new MergeOptions(
          requireNonNullElse(request.getDefaultKeyMergeMode(), MergeBehavior.NORMAL),
          modes,
          Boolean.TRUE.equals(request.isDryRun()),
          Boolean.TRUE.equals(request.isReturnConflictAsResult()));
    }

    private MergeResponse merged(Revision branch, Supplier<MergeResponse> merge) {
      MergeResponse response = new MergeCensor(caller, Revisions.nameOf(branch)).apply(merge);
      if (response.wasApplied()) {
        applied(branch);
      }
      return response;
    }

    private void applied(Revision branch) {
      List<KeyChange> made = changes;
      if (made != null) {
        commits.increment();
        List<ContentKey> keys =
            made.stream()
                .filter(change -> change.kind() != KeyChange.Kind.READ)
                .map(KeyChange::key)
                .distinct()
                .toList();
        usage.record(UsageRecorder.Use.COMMIT, branch.name(), keys, caller, request);
      }
    }

    void recordSource() {
      if (sourceName != null) {
        usage.record(UsageRecorder.Use.READ, sourceName, List.of(), caller, request);
      }
    }

    private Revision target(Permission permission) {
      Revision revision = revisions.fromPath(path.ref());
      caller.require(Permission.VIEW_REFERENCE, Revisions.nameOf(revision));
      caller.require(permission, Revisions.nameOf(revision));
      return revision;
    }

    private <T> T parse(Class<T> type) {
      boolean keyed = request.headers().contains(IDEMPOTENCY_KEY);
      return requireNonNull(body)
          .parse(type, text -> bodyDigest = keyed ? Hash.digest(text) : bodyDigest);
    }

    private Revision sourceInBody() {
      Reference reference = parse(Reference.class);
      return source(reference.getName(), reference.getHash());
    }

    private Revision source(String name, @Nullable String hash) {
      Revision revision = revisions.of(name, hash);
      caller.require(Permission.VIEW_REFERENCE, Revisions.nameOf(revision));
      if (caller.isLimitedByRef() && revision.start() != null) {
        sourceCheck =
            () -> Place.enter(repository, caller, repository.resolve(revision, "Source hash"));
      }
      sourceName = revision.name();
      return revision;
    }

    private @Nullable RefType type() {
      String type = new Query(request.query()).get("type");
      if (type != null && !type.equalsIgnoreCase("branch") && !type.equalsIgnoreCase("tag")) {
        throw badRequest(Validation.REF_TYPE_MESSAGE + " - but was: " + type);
      }
      return type == null ? null : type.equalsIgnoreCase("tag") ? RefType.TAG : RefType.BRANCH;
    }

    private WriteContext context(String ref) {
      String key = request.getHeader(IDEMPOTENCY_KEY);
      return new WriteContext(
          caller.principal(),
          key == null ? null : new WriteContext.Idempotency(key, fingerprint()),
          planned -> {
            planned.forEach(change -> caller.require(actionOf(ref, change)));
            changes = planned;
          },
          sourceCheck,
          WriteContext.LONGEST_WAIT.minusNanos(System.nanoTime() - arrival));
    }

    private Hash fingerprint() {
      CommitMeta headers = CommitHeaders.apply(CommitMeta.fromMessage(""), request.headers());
      String digest = bodyDigest.toString();
      return Hash.digest(
          Json.write(
              List.of(
                  caller.principal(), request.method().name(), request.uri(), headers, digest)));
    }
  }

  private void requireCount(String field, List<?> items) {
    if (items.isEmpty() || items.size() > maxOperations) {
      throw badRequest(
          "The field '%s' must have 1 to %d items, but has %d"
              .formatted(field, maxOperations, items.size()));
    }
  }

  private static Action actionOf(String ref, KeyChange change) {
    Permission permission =
        switch (change.kind()) {
          case CREATE -> Permission.CREATE_ENTITY;
          case UPDATE -> Permission.UPDATE_ENTITY;
          case DELETE -> Permission.DELETE_ENTITY;
          case READ -> Permission.READ_ENTITY_VALUE;
        };
    return new Action(permission, ref, change.key(), change.type());
  }

  private static String messageOf(BaseMergeTransplant request) {
    return requireNonNullElse(request.getMessage(), "");
  }
}
