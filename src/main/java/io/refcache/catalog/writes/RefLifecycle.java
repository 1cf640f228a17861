package io.refcache.catalog.writes;

import static io.refcache.model.RepositoryException.badRequest;
import static java.util.Objects.requireNonNull;

import io.refcache.catalog.reads.Resolved;
import io.refcache.catalog.reads.Revision;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefEvent;
import io.refcache.model.RefLogEntry;
import io.refcache.model.RefType;
import io.refcache.model.RepositoryException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.projectnessie.error.ErrorCode;
import org.projectnessie.model.Conflict;
import org.projectnessie.model.Conflict.ConflictType;
import org.projectnessie.model.Reference;
import org.projectnessie.model.Validation;

/** Creates, assigns, deletes and restores refs. */
public record RefLifecycle(String defaultBranch) {
  private static final String TARGET = "Target hash";

  public RefWrite<Reference> create(String name, RefType type, Revision source) {
    if (Validation.isForbiddenReferenceName(name)) {
      throw badRequest(Validation.FORBIDDEN_REF_NAME_MESSAGE + " - but was: " + name);
    }
    Revision.checkName(name);
    return alone(
        draft -> {
          Hash tip = draft.resolver().resolveSource(source, TARGET);
          if (draft.exists()) {
            throw new RepositoryException(
                ErrorCode.REFERENCE_ALREADY_EXISTS,
                "Named reference '" + name + "' already exists.",
                null);
          }
          draft.adopt(tip);
          draft.set(type, tip, RefEvent.Kind.CREATE, source.name());
          return Resolved.reference(name, type, tip);
        });
  }

  public RefWrite<Reference> assign(Revision ref, @Nullable RefType type, Revision target) {
    return alone(
        draft -> {
          Ref stored = requireType(draft, type);
          Hash expected = expected(draft, ref);
          Hash tip = draft.resolver().resolveSource(target, TARGET);
          requireAt(stored, expected);
          draft.adopt(tip);
          draft.set(stored.type(), tip, RefEvent.Kind.ASSIGN, target.name());
          return Resolved.reference(stored.name(), stored.type(), tip);
        });
  }

  public RefWrite<Reference> delete(Revision ref, @Nullable RefType type) {
    return alone(
        draft -> {
          Ref stored = requireType(draft, type);
          if (stored.name().equals(defaultBranch)) {
            throw badRequest("Default branch '" + defaultBranch + "' cannot be deleted.");
          }
          requireAt(stored, expected(draft, ref));
          draft.delete();
          return Resolved.reference(stored.name(), stored.type(), stored.tip());
        });
  }

  /** {@code check} is told whether the ref exists. */
  public RefWrite<RestoredRef> restore(
      String name,
      Supplier<Optional<RefLogEntry>> lastReset,
      boolean force,
      Consumer<Boolean> check) {
    return new RefWrite<>(
        RestoredRef.class,
        RefWrite.WHOLE_BATCH,
        draft -> {
          Ref current = draft.exists() ? draft.stored() : null;
          check.accept(current != null);
          RefLogEntry reset =
              lastReset
                  .get()
                  .orElseThrow(
                      () ->
                          RepositoryException.notFound(
                              "There is no record that '" + name + "' was deleted or reset."));
          Ref before = requireNonNull(reset.before());
          if (!before.tip().isEmpty()
              && !draft.workspace().findAll(List.of(before.tip())).containsKey(before.tip())) {
            throw RepositoryException.notFound(
                "A cleanup has deleted commit %s, where '%s' was.".formatted(before.tip(), name));
          }
          boolean isBack = current != null && current.tip().equals(before.tip());
          if (!isBack && !force && !Objects.equals(current, reset.after())) {
            throw unexpectedHash(
                "'%s' has changed since it left %s at %s. Use --force to put it back all the same."
                    .formatted(name, before.tip(), reset.time()));
          }
          if (!isBack) {
            draft.adopt(before.tip());
            draft.set(before.type(), before.tip(), RefEvent.Kind.RESTORE, null);
          }
          return new RestoredRef(
              name,
              isBack ? requireNonNull(current).type() : before.type(),
              before.tip().toString(),
              current == null ? null : current.tip().toString(),
              reset.time().toString());
        });
  }

  /** In a batch of its own, so that the ref's log has the tips before and after it. */
  private static RefWrite<Reference> alone(Function<PendingRef, Reference> plan) {
    return new RefWrite<>(Reference.class, RefWrite.WHOLE_BATCH, plan);
  }

  private static Ref requireType(PendingRef draft, @Nullable RefType type) {
    Ref stored = draft.stored();
    if (type != null && type != stored.type()) {
      throw badRequest(
          "Expected reference type %s does not match existing reference '%s', which is a %s."
              .formatted(type, stored.name(), stored.type()));
    }
    return stored;
  }

  /** A plain hash is only compared, so it need not exist. */
  private static Hash expected(PendingRef draft, Revision ref) {
    Hash start = ref.requireStart("Expected hash");
    return ref.steps().isEmpty() ? start : draft.resolver().walk(start, ref);
  }

  private static void requireAt(Ref stored, Hash expected) {
    if (!stored.tip().equals(expected)) {
      throw unexpectedHash(
          "Named-reference '%s' is not at expected hash '%s', but at '%s'."
              .formatted(stored.name(), expected, stored.tip()));
    }
  }

  private static RepositoryException unexpectedHash(String message) {
    return RepositoryException.conflict(
        List.of(Conflict.conflict(ConflictType.UNEXPECTED_HASH, null, message)));
  }
}
