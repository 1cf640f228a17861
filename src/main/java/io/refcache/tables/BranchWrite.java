package io.refcache.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.model.Hash;
import io.refcache.model.OutcomeUnknownException;
import io.refcache.model.OverloadedException;
import io.refcache.model.RefType;
import io.refcache.model.UnavailableException;
import io.refcache.repository.KeyChange;
import io.refcache.repository.Repository;
import io.refcache.repository.RepositoryException;
import io.refcache.repository.Resolved;
import io.refcache.repository.Revision;
import io.refcache.repository.WriteContext;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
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

    private Plan(Hash tip) {
      this.tip = tip;
    }

    Hash tip() {
      return tip;
    }

    @Nullable Content find(ContentKey key) {
      return repository.contents(tip, List.of(key)).get(key);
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

  private final Repository repository;
  private final String branch;
  private final Caller caller;
  private final Supplier<WriteContext> context;
  private final UnaryOperator<CommitMeta> annotate;
  private List<UUID> created = List.of();
  private boolean committed;

  /**
   * @param context its patience runs down from call to call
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
              own.committer(), null, own.check(), own.precondition(), own.patience());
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

  String branch() {
    return branch;
  }

  /**
   * Returns the answer of the plan that was committed, or that changed nothing.
   *
   * @param planner makes its answer before the commit, so that nothing can fail after it
   * @param replay makes the answer of a write that has landed before, from its receipt
   */
  <T> T run(Function<Plan, T> planner, Function<String, T> replay) {
    Hash refused = null;
    while (true) {
      Plan plan;
      T answer;
      try (var memory = MemoryAccount.current().scope()) {
        try {
          plan = new Plan(tip());
          answer = planner.apply(plan);
        } catch (RuntimeException refusal) {
          // The first attempt's own effect may be the reason: its requirements no longer hold.
          return findReceipt().map(receipt -> replayed(receipt, replay)).orElseThrow(() -> refusal);
        }
        if (plan.messages.isEmpty()) {
          return answer;
        }
        try {
          String receipt = commit(plan);
          return receipt.equals(plan.receipt) ? answer : replayed(receipt, replay);
        } catch (RepositoryException e) {
          // A refusal that comes twice on one tip is no race.
          if (e.code() == ErrorCode.BAD_REQUEST || Objects.equals(plan.tip, refused)) {
            throw e;
          }
          refused = plan.tip;
        }
      }
      if (context.get().patience().isNegative()) {
        throw new OverloadedException(
            "Others keep changing what this write reads. Nothing was changed; try again.");
      }
    }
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

  private String commit(Plan plan) {
    String message =
        plan.messages.size() == 1
            ? plan.messages.get(0)
            : "Update " + plan.messages.size() + " tables\n\n" + String.join("\n", plan.messages);
    String receipt =
        repository.commit(
            new Revision(branch, plan.tip, List.of()),
            annotate.apply(
                CommitMeta.builder().message(message).properties(plan.properties).build()),
            plan.operations,
            plan.newIds,
            plan.receipt,
            context.get());
    committed = receipt.equals(plan.receipt);
    created = committed ? List.copyOf(plan.newIds.values()) : List.of();
    return receipt;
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
