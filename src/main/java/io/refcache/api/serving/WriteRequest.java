package io.refcache.api.serving;

import com.google.common.base.Suppliers;
import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.DeniedException;
import io.refcache.access.Permission;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.RequestBody;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.KeyChange;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.model.Hash;
import io.refcache.model.RepositoryException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;
import org.projectnessie.model.types.ContentTypes;

/** One write to one ref. It authorizes the write, and gives the repository its terms. */
public final class WriteRequest {
  private static final String IDEMPOTENCY_KEY = "Idempotency-Key";

  private final Repository repository;
  private final Exchange exchange;
  private final String ref;
  private final long arrival = System.nanoTime();
  private Hash bodyDigest = Hash.digest(new byte[0]);
  private @Nullable Revision source;
  private boolean committed;
  private boolean dryRun;
  private boolean adopts;
  private boolean copiesMessages;
  private boolean merges;
  private final Supplier<Boolean> ownsRef;

  /**
   * The name under which the rules see the source. The ref's own where that makes no difference.
   */
  private volatile String takenFrom;

  private volatile boolean sourceChecked;

  /** Null if the write was answered from its receipt. Set on whichever thread applies it. */
  private volatile @Nullable List<KeyChange> changes;

  WriteRequest(Repository repository, Exchange exchange, String ref) {
    this.repository = repository;
    this.exchange = exchange;
    this.ref = ref;
    this.takenFrom = ref;
    this.ownsRef = Suppliers.memoize(() -> exchange.caller().owns(ref));
  }

  /** Requires that the caller may view the ref, and has the permission on it. */
  public void require(Permission permission) {
    exchange.caller().require(Permission.VIEW_REFERENCE, ref);
    exchange.caller().require(permission, ref);
  }

  /** Says that the write is a merge, which brings no content of the caller's own making. */
  public void markMerge() {
    merges = true;
  }

  /** Says that the write will change nothing, and so needs no permission to. */
  public void markDryRun() {
    require(Permission.VIEW_REFERENCE);
    dryRun = true;
  }

  /** Requires that the caller may view where the write takes commits from. */
  public Revision from(Revision revision) {
    exchange.caller().require(Permission.VIEW_REFERENCE, revision.nameOrDetached());
    source = revision;
    return revision;
  }

  public <T> T parse(RequestBody body, Function<byte[], T> parser) {
    return body.parse(
        text -> {
          identify(text);
          return parser.apply(text);
        });
  }

  /** Takes the body for the fingerprint, where {@link #parse} was not used. */
  public void identify(byte[] body) {
    if (exchange.request().headers().contains(IDEMPOTENCY_KEY)) {
      bodyDigest = Hash.digest(body);
    }
  }

  /**
   * The terms for the repository, which has each changed key authorized. Call after {@link #parse}
   * and {@link #from}.
   *
   * @param fingerprint tells a retry from another request with its idempotency key, given the
   *     digest of the body
   */
  public WriteContext context(UnaryOperator<Hash> fingerprint, WriteContext.ReceiptCodec receipts) {
    String key = exchange.request().getHeader(IDEMPOTENCY_KEY);
    return new WriteContext(
        exchange.caller().principal(),
        key == null
            ? null
            : new WriteContext.Idempotency(key, fingerprint.apply(bodyDigest), receipts),
        this::authorizeKeys,
        () -> {
          requireClient();
          authorizeSourceCommit();
        },
        WriteContext.LONGEST_WAIT.minusNanos(System.nanoTime() - arrival));
  }

  /** Says that the write made a commit. It is counted, unless it was answered from its receipt. */
  public void markCommitted() {
    committed = true;
  }

  Optional<List<ContentKey>> committedKeys() {
    return Optional.ofNullable(committed ? changes : null)
        .map(
            made ->
                made.stream()
                    .filter(KeyChange::changesKey)
                    .map(KeyChange::key)
                    .distinct()
                    .toList());
  }

  public boolean isDryRun() {
    return dryRun;
  }

  /** The name under which the rules see the source, since any hash goes with any name. */
  public String takenFrom() {
    if (!sourceChecked) {
      // The answer comes from a receipt.
      try {
        checkSource();
      } catch (RepositoryException | DeniedException e) {
        takenFrom = Detached.REF_NAME;
        sourceChecked = true;
      }
    }
    return takenFrom;
  }

  Optional<String> sourceName() {
    return Optional.ofNullable(source).map(Revision::name);
  }

  /** Says that the ref will get the source's whole history, as by a creation or an assignment. */
  public Revision adopting(Revision revision) {
    adopts = true;
    return from(revision);
  }

  private void authorizeKeys(List<KeyChange> planned) {
    Caller caller = merges ? exchange.caller().merging() : exchange.caller();
    for (KeyChange change : dryRun ? List.<KeyChange>of() : planned) {
      if (change.role() == KeyChange.Role.QUOTED) {
        for (Content.Type type : ContentTypes.all()) {
          requireNothingGained(Permission.READ_CONTENT_KEY, change.key(), change.key(), type);
        }
        continue;
      }
      Permission permission =
          switch (change.kind()) {
            case CREATE -> Permission.CREATE_ENTITY;
            case UPDATE -> Permission.UPDATE_ENTITY;
            case DELETE -> Permission.DELETE_ENTITY;
            case READ -> Permission.READ_ENTITY_VALUE;
          };
      var action = new Action(permission, ref, change.key(), change.type());
      // Who may move the ref anywhere gains nothing by inheriting changes.
      if (!caller.may(action) && !(change.role() == KeyChange.Role.INHERITED && ownsRef.get())) {
        caller.require(action);
      }
      if (change.changesKey() && change.kind() != KeyChange.Kind.DELETE) {
        requireNothingGained(change.sourceKey(), change.key(), change.type());
      }
    }
    changes = planned;
  }

  /** File work can outlast a client's patience, and that client takes the write for failed. */
  private void requireClient() {
    if (System.nanoTime() - arrival > WriteContext.LONGEST_WAIT.toNanos()
        && exchange.request().response().closed()) {
      throw new CancellationException("The client has left");
    }
  }

  /** Runs only once the write has looked for its receipt: by a retry, the source may be gone. */
  private void authorizeSourceCommit() {
    AuthorizedCommit commit = checkSource();
    if (commit == null) {
      return;
    }
    if (copiesMessages && !dryRun) {
      requireNothingGained(Permission.LIST_COMMIT_LOG);
    }
    if (adopts && !takenFrom.equals(ref) && !commit.at().commit().isEmpty()) {
      requireNothingGained(Permission.LIST_COMMIT_LOG);
      requireNothingGained(Permission.READ_ENTRIES);
      repository.forEachKeyOfHistory(
          commit.at().commit(), (key, type) -> requireNothingGained(key, key, type));
    }
  }

  /** Null where the source makes no difference to the rules. */
  private @Nullable AuthorizedCommit checkSource() {
    Caller caller = exchange.caller();
    if (source == null || !caller.isLimitedByRef()) {
      return null;
    }
    AuthorizedCommit commit =
        AuthorizedCommit.of(repository, caller, repository.resolve(source, "Source hash"));
    takenFrom = commit.ref();
    sourceChecked = true;
    return commit;
  }

  /** Says that the source's commits will be copied with their messages. */
  public void copyingMessages() {
    copiesMessages = true;
  }

  private void requireNothingGained(ContentKey sourceKey, ContentKey key, Content.Type type) {
    requireNothingGained(Permission.READ_CONTENT_KEY, sourceKey, key, type);
    requireNothingGained(Permission.READ_ENTITY_VALUE, sourceKey, key, type);
  }

  private void requireNothingGained(
      Permission permission, ContentKey sourceKey, ContentKey key, Content.Type type) {
    requireNothingGained(
        new Action(permission, takenFrom, sourceKey, type), new Action(permission, ref, key, type));
  }

  private void requireNothingGained(Permission permission) {
    requireNothingGained(new Action(permission, takenFrom), new Action(permission, ref));
  }

  /** What a write takes must not become readable for its caller by a new ref or a new name. */
  private void requireNothingGained(Action atSource, Action here) {
    Caller caller = exchange.caller();
    if (!atSource.equals(here) && !caller.may(atSource) && caller.may(here)) {
      throw DeniedException.gaining(atSource, ref);
    }
  }
}
