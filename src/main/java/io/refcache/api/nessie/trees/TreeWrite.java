package io.refcache.api.nessie.trees;

import static io.refcache.api.http.ApiException.badRequest;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.api.http.Answer;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.NessieReceipts;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.serving.CommitHeaders;
import io.refcache.api.serving.WriteRequest;
import io.refcache.api.serving.WriteService;
import io.refcache.catalog.Repository;
import io.refcache.catalog.merge.Combinations;
import io.refcache.catalog.merge.ContentMerger;
import io.refcache.catalog.merge.MergeOptions;
import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.RestoredRef;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.iceberg.directories.BranchDirectories;
import io.refcache.iceberg.tables.BranchWrite;
import io.refcache.model.Hash;
import io.refcache.model.RefType;
import io.refcache.settings.Limits;
import io.refcache.settings.TableMerges;
import io.refcache.store.ChangeLog;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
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

/** One write to a ref, on its worker: checks the request, and calls the repository. */
public final class TreeWrite {
  private static final NessieReceipts RECEIPTS = new NessieReceipts();

  private final Repository repository;
  private final Revisions revisions;
  private final int maxOperations;
  private final HttpServerRequest request;
  private final Caller caller;
  private final Revision target;
  private final WriteRequest write;
  private final TableMergers mergers;
  private final PointerChecks pointers;
  private final PointerRights rights;
  private final BranchDirectories directories;
  private final boolean explains;
  private Combinations combinations = new Combinations(ContentMerger.NONE);

  /** Queues writes. */
  @Singleton
  public static final class Runner {
    private final Repository repository;
    private final Revisions revisions;
    private final WriteService writes;
    private final TableMergers mergers;
    private final PointerChecks pointers;
    private final PointerRights rights;
    private final BranchDirectories directories;
    private final int maxOperations;

    Runner(
        Repository repository,
        Revisions revisions,
        WriteService writes,
        TableMergers mergers,
        PointerChecks pointers,
        PointerRights rights,
        BranchDirectories directories,
        Limits limits) {
      this.rights = rights;
      this.directories = directories;
      this.pointers = pointers;
      this.mergers = mergers;
      this.repository = repository;
      this.revisions = revisions;
      this.writes = writes;
      this.maxOperations = limits.maxOperations();
    }

    /**
     * Call on the event loop.
     *
     * @param target the ref that is written, with the hash that the client expects
     */
    public void submit(Exchange exchange, Revision target, Function<TreeWrite, Answer> work) {
      writes.submit(
          exchange,
          target.nameOrDetached(),
          write -> work.apply(new TreeWrite(this, exchange, target, write)));
    }
  }

  private TreeWrite(Runner runner, Exchange exchange, Revision target, WriteRequest write) {
    this.repository = runner.repository;
    this.revisions = runner.revisions;
    this.maxOperations = runner.maxOperations;
    this.request = exchange.request();
    this.caller = exchange.caller();
    this.target = target;
    this.write = write;
    this.explains = new Query(request.query()).flag("explain");
    this.mergers = runner.mergers;
    this.pointers = runner.pointers;
    this.rights = runner.rights;
    this.directories = runner.directories;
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
    return revisions.of(reference.getName(), reference.getHash());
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
    unlessApplied(() -> rights.ofCommit(caller, target, commit.getOperations()));
    pointers.ofCommit(name(), commit.getOperations());
    CommitResponse response =
        repository.commit(
            target, withHeaders(commit.getCommitMeta()), commit.getOperations(), context());
    write.markCommitted();
    return response;
  }

  public MergeResponse merge(Supplier<Merge> body) {
    write.require(Permission.VIEW_REFERENCE);
    Merge merge = body.get();
    // A content of the caller's own making would make it a commit in all but name.
    boolean onlyMerges =
        Stream.ofNullable(merge.getKeyMergeModes())
                .flatMap(List::stream)
                .allMatch(mode -> mode.getResolvedContent() == null)
            && caller.may(new Action(Permission.MERGE_INTO_REFERENCE, name()));
    requireWrite(
        merge.isDryRun(),
        onlyMerges ? Permission.MERGE_INTO_REFERENCE : Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
    CommitMeta meta = requireNonNullElse(merge.getCommitMeta(), CommitMeta.fromMessage(""));
    if (meta.getMessage().isEmpty()) {
      meta = meta.toBuilder().message(messageOf(merge)).build();
    }
    CommitMeta fullMeta = withHeaders(meta);
    Revision source = sealed(write.from(revisions.of(merge.getFromRefName(), merge.getFromHash())));
    combinations = newCombinations();
    return merged(
        () -> repository.merge(target, source, fullMeta, options(merge), combinations, context()));
  }

  public MergeResponse transplant(Supplier<Transplant> body) {
    write.require(Permission.VIEW_REFERENCE);
    Transplant transplant = body.get();
    requireWrite(transplant.isDryRun(), Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
    requireCount("hashesToTransplant", transplant.getHashesToTransplant());
    String message = withHeaders(CommitMeta.fromMessage(messageOf(transplant))).getMessage();
    List<Revision> commits =
        transplant.getHashesToTransplant().stream()
            .map(hash -> revisions.of(transplant.getFromRefName(), hash))
            .toList();
    // The repository takes only an unbroken chain, so the last commit vouches for all.
    sealed(write.from(commits.get(commits.size() - 1)));
    write.copyingMessages();
    combinations = newCombinations();
    return merged(
        () ->
            repository.transplant(
                target,
                commits,
                message.isEmpty() ? null : message,
                options(transplant),
                combinations,
                context()));
  }

  /**
   * Reverts a commit or, given a key, restores that key to it.
   *
   * @param hash may have steps, and then need not have a start
   */
  public MergeResponse undo(
      String hash, @Nullable ContentKey key, String message, boolean force, boolean dryRun) {
    requireWrite(dryRun, Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
    Revision commit = sealed(write.from(revisions.of(name(), hash)));
    CommitMeta meta = withHeaders(CommitMeta.fromMessage(message));
    var options =
        new MergeOptions(
            force ? MergeBehavior.FORCE : MergeBehavior.NORMAL, List.of(), dryRun, false);
    combinations = newCombinations();
    return merged(
        () ->
            key == null
                ? repository.revert(target, commit, meta, options, combinations, context())
                : repository.restore(target, key, commit, meta, options, combinations, context()));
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

  /**
   * The answer to this merge or transplant. What was combined is a field of our own, and Nessie's
   * clients refuse unknown fields. Those of API v2 name themselves in a header.
   */
  public Answer answer(ApiVersion version, MergeResponse response) {
    boolean wanted =
        explains || (version == ApiVersion.V2 && !request.headers().contains("Nessie-Client-Spec"));
    if (!wanted || combinations.summaries().isEmpty()) {
      return Answer.of(version.write(response));
    }
    ObjectNode json = NessieJson.read(version.write(response), ObjectNode.class);
    ArrayNode tables = json.putArray("combinedTables");
    combinations
        .summaries()
        .forEach((key, summary) -> tables.addObject().putPOJO("key", key).put("summary", summary));
    return Answer.of(version.write(json));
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
  private Revision sealed(Revision source) {
    if (!write.isDryRun()) {
      directories.seal(source, name());
    }
    return source;
  }

  /** The first attempt's own effect may be why a check refuses a retry. */
  private void unlessApplied(Runnable check) {
    try {
      check.run();
    } catch (RuntimeException refusal) {
      WriteContext.Idempotency key = context().idempotency();
      if (key == null || repository.findReceipt(name(), key).isEmpty()) {
        throw refusal;
      }
    }
  }

  private Combinations newCombinations() {
    String mode = new Query(request.query()).get("mode");
    try {
      return new Combinations(
          mergers.of(
              caller, write::takenFrom, name(), mode == null ? null : TableMerges.parse(mode)),
          mergers.horizon);
    } catch (IllegalArgumentException e) {
      throw badRequest("The parameter 'mode' is wrong: " + e.getMessage());
    }
  }

  private void requireWrite(@Nullable Boolean dryRun, Permission permission) {
    if (Boolean.TRUE.equals(dryRun)) {
      write.markDryRun();
    } else {
      write.require(permission);
    }
  }

  private String name() {
    return target.nameOrDetached();
  }

  private CommitMeta withHeaders(CommitMeta meta) {
    return CommitHeaders.apply(meta, request.headers());
  }

  private MergeOptions options(BaseMergeTransplant merge) {
    List<MergeKeyBehavior> modes = requireNonNullElse(merge.getKeyMergeModes(), List.of());
    for (MergeKeyBehavior mode : modes) {
      // Whether the merge succeeds tells if the guess was right.
      Content expected = mode.getExpectedTargetContent();
      if (expected != null) {
        caller.require(
            new Action(Permission.READ_ENTITY_VALUE, name(), mode.getKey(), expected.getType()));
      }
    }
    if (!Boolean.TRUE.equals(merge.isDryRun())) {
      unlessApplied(() -> rights.ofMerge(caller, name(), modes));
      pointers.ofMerge(name(), modes);
    }
    return new MergeOptions(
        requireNonNullElse(merge.getDefaultKeyMergeMode(), MergeBehavior.NORMAL),
        modes,
        Boolean.TRUE.equals(merge.isDryRun()),
        Boolean.TRUE.equals(merge.isReturnConflictAsResult()));
  }

  private MergeResponse merged(Supplier<MergeResponse> merge) {
    MergeResponse response =
        new MergeRedactor(caller, name(), write::takenFrom, write.isDryRun()).apply(merge);
    if (response.wasApplied()) {
      write.markCommitted();
    }
    return response;
  }

  private WriteContext context() {
    return write.context(this::fingerprint, RECEIPTS);
  }

  /** Stored with receipts, and compared by other releases. */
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
