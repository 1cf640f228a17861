package io.refcache.iceberg.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Resolved;
import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.KeyChange;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.iceberg.directories.Directories.Claimant;
import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.model.Hash;
import io.refcache.model.OutcomeUnknownException;
import io.refcache.model.OverloadedException;
import io.refcache.model.RefType;
import io.refcache.model.RepositoryException;
import io.refcache.model.UnavailableException;
import io.refcache.store.OwnerStore.Sharing;
import io.refcache.support.MemoryAccount;
import io.refcache.support.Parallel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.BadRequestException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.error.ErrorCode;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Operation;

/**
 * One request's change of a branch. It is planned against the tip, with any file work, and then
 * committed. If the keys that it read have changed meanwhile, it is planned again.
 */
public final class BranchWrite {
  /** What a plan will commit. Adding a key checks the caller's permission for it. */
  final class Plan {
    private final Hash tip;
    private final List<Operation> operations = new ArrayList<>();
    private final Map<ContentKey, UUID> newIds = new HashMap<>();
    private final List<String> messages = new ArrayList<>();
    private final Map<String, String> properties = new HashMap<>();
    private String receipt = "";

    private final boolean inTurn;

    private Plan(Hash tip, boolean inTurn) {
      this.inTurn = inTurn;
      this.tip = tip;
    }

    Hash tip() {
      return tip;
    }

    @Nullable Content find(ContentKey key) {
      return repository.contents(tip, List.of(key)).get(key);
    }

    Content existing(MetadataFormat<?> format, ContentKey key) {
      Content content = find(key);
      if (content == null || !content.getType().equals(format.type())) {
        throw format.notFound(key);
      }
      return content;
    }

    Map<ContentKey, Content> findAll(Collection<ContentKey> keys) {
      return repository.contents(tip, keys);
    }

    /**
     * Other writes wait for a plan that is made in the branch's queue, so that must not do much.
     */
    void requireQuick(int tables) {
      if (inTurn && tables > Parallel.MOST_PER_CALL) {
        throw new TooMuchWork();
      }
    }

    /** Call before any file is touched, and before any refusal that tells of the content. */
    void require(KeyChange.Kind kind, ContentKey key, Content.Type type) {
      context.get().check().accept(List.of(new KeyChange(kind, key, type)));
    }

    void add(Operation operation) {
      operations.add(operation);
    }

    void create(ContentKey key, Content content, UUID contentId) {
      add(Operation.Put.of(key, content));
      newIds.put(key, contentId);
    }

    void describe(String message) {
      messages.add(message);
    }

    void setProperty(String name, String value) {
      properties.put(name, value);
    }

    /** What a retry with the same idempotency key is answered from. */
    void keep(String text) {
      receipt = text;
    }
  }

  private static final class TooMuchWork extends RuntimeException {
    TooMuchWork() {
      super(null, null, false, false);
    }
  }

  /** An earlier attempt of the same request has. */
  private static final class Landed extends RuntimeException {
    final String receipt;

    Landed(String receipt) {
      super(null, null, false, false);
      this.receipt = receipt;
    }
  }

  private final Repository repository;
  private final String branch;
  private final Caller caller;
  private final Supplier<WriteContext> context;
  private final UnaryOperator<CommitMeta> annotate;
  private List<UUID> created = List.of();
  private boolean committed;
  private Duration fileWork = Duration.ZERO;

  /**
   * @param context its longest wait runs down from call to call
   */
  public BranchWrite(
      Repository repository,
      String branch,
      Caller caller,
      Supplier<WriteContext> context,
      UnaryOperator<CommitMeta> annotate) {
    this.repository = repository;
    this.branch = branch;
    this.caller = caller;
    this.context = context;
    this.annotate = annotate;
  }

  /** For a command, which has all rights. */
  public static BranchWrite ofCommand(Repository repository, String branch, String committer) {
    var context = new WriteContext(committer, null, changes -> {});
    long began = System.nanoTime();
    return new BranchWrite(
        repository,
        branch,
        Caller.ANYONE,
        () -> context.after(Duration.ofNanos(System.nanoTime() - began)),
        meta -> meta);
  }

  /** Names one caller's creation of one table, from its staging to its commit. */
  public static Hash reservation(Caller caller, String branch, ContentKey key) {
    return Hash.digest(
        String.join("\n", branch, key.toPathStringEscaped(), caller.principal()).getBytes(UTF_8));
  }

  /**
   * For a commit of the server's own during this request, which must not use up its idempotency
   * key.
   */
  BranchWrite aside() {
    return new BranchWrite(
        repository,
        branch,
        caller,
        () -> {
          WriteContext own = context.get();
          return new WriteContext(
              own.committer(), null, own.check(), own.precondition(), own.maxWait());
        },
        meta -> meta);
  }

  public boolean hasCommitted() {
    return committed;
  }

  List<UUID> created() {
    return created;
  }

  Caller caller() {
    return caller;
  }

  Claimant newTable(ContentKey key) {
    return new Claimant(UUID.randomUUID(), key, sharing(), reservation(caller, branch, key));
  }

  /** Dropping a table and making it anew in the same place gives the new one the old files. */
  Sharing sharing() {
    return caller.may(new Action(Permission.REGISTER_TABLE, "")) ? Sharing.SAME_NAME : Sharing.NONE;
  }

  /** For a write that has no answer. */
  void run(Consumer<Plan> planner) {
    run(
        plan -> {
          planner.accept(plan);
          return "";
        },
        receipt -> receipt);
  }

  /**
   * Returns the answer of the plan that was committed, or that changed nothing.
   *
   * @param planner makes its answer before the commit, so that nothing can fail after it
   * @param replay makes the answer of a write that has landed before, from its receipt
   */
  <T> T run(Function<Plan, T> planner, Function<String, T> replay) {
    Hash refused = null;
    for (int lost = 0; ; lost++) {
      var plan = new AtomicReference<Plan>();
      var answer = new AtomicReference<T>();
      try (var memory = MemoryAccount.current().scope()) {
        boolean inTurn = lost >= WriteContext.RACES_BEFORE_TURN && lost % 2 == 0;
        Function<Hash, Repository.Planned> planAt =
            tip -> {
              long began = System.nanoTime();
              var next = new Plan(tip, inTurn);
              plan.set(null);
              answer.set(planner.apply(next));
              plan.set(next);
              fileWork = fileWork.plusNanos(System.nanoTime() - began);
              return planned(next);
            };
        try {
          String receipt;
          if (inTurn) {
            receipt = repository.commitInTurn(branch, planAt, terms());
          } else {
            Repository.Planned planned = planOrRefuse(planAt);
            receipt =
                planned.operations().isEmpty()
                    ? planned.receipt()
                    : repository.commit(branch, planned, terms());
          }
          Plan last = plan.get();
          if (last == null || !receipt.equals(last.receipt)) {
            return replayed(receipt, replay);
          }
          committed = !last.messages.isEmpty();
          created = List.copyOf(last.newIds.values());
          return requireNonNull(answer.get());
        } catch (Landed landed) {
          return replayed(landed.receipt, replay);
        } catch (TooMuchWork e) {
          // The next attempt does it outside the queue.
        } catch (RepositoryException e) {
          // A refusal that comes twice on one tip is no race.
          Plan last = plan.get();
          if (last == null
              || e.code() == ErrorCode.BAD_REQUEST
              || Objects.equals(last.tip, refused)) {
            throw e;
          }
          refused = last.tip;
        }
      }
      if (terms().maxWait().isNegative()
          || fileWork.compareTo(WriteContext.LONGEST_FILE_WORK) > 0) {
        throw new OverloadedException(
            "Others keep changing what this write reads. Nothing was changed; try again.");
      }
    }
  }

  private Repository.Planned planOrRefuse(Function<Hash, Repository.Planned> planAt) {
    try {
      return planAt.apply(tip());
    } catch (RuntimeException refusal) {
      // The first attempt's own effect may be the reason: its requirements no longer hold.
      throw findReceipt().<RuntimeException>map(Landed::new).orElse(refusal);
    }
  }

  private WriteContext terms() {
    return context.get().after(fileWork.negated());
  }

  boolean mayStillWrite(ContentKey key, Content content) {
    Content now = repository.contents(tip(), List.of(key)).get(key);
    return now != null
        && Objects.equals(now.getId(), content.getId())
        && Stream.of(Permission.CREATE_ENTITY, Permission.UPDATE_ENTITY)
            .anyMatch(
                permission -> caller.may(new Action(permission, branch, key, content.getType())));
  }

  private Hash tip() {
    Resolved at = repository.resolve(new Revision(branch, null, List.of()), "Hash");
    if (requireNonNull(at.ref()).type() != RefType.BRANCH) {
      throw new BadRequestException("'%s' is a tag, and so read-only.", branch);
    }
    return at.commit();
  }

  private Repository.Planned planned(Plan plan) {
    String message =
        plan.messages.size() == 1
            ? plan.messages.get(0)
            : "Update " + plan.messages.size() + " tables\n\n" + String.join("\n", plan.messages);
    return new Repository.Planned(
        plan.tip,
        annotate.apply(CommitMeta.builder().message(message).properties(plan.properties).build()),
        plan.messages.isEmpty() ? List.of() : plan.operations,
        plan.newIds,
        plan.receipt);
  }

  private Optional<String> findReceipt() {
    WriteContext.Idempotency key = context.get().idempotency();
    try {
      return key == null ? Optional.empty() : repository.findReceipt(branch, key);
    } catch (UnavailableException e) {
      throw new OutcomeUnknownException(
          "The database could not say whether this request was seen before", e);
    }
  }

  /**
   * A client deletes its files after most errors, so a write that has landed gets none of those.
   */
  private static <T> T replayed(String receipt, Function<String, T> replay) {
    try {
      return replay.apply(receipt);
    } catch (RuntimeException e) {
      throw new OutcomeUnknownException("The answer to an earlier attempt could not be read", e);
    }
  }
}
