package io.refcache.catalog.writes;

import io.refcache.model.IndexEntry;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Conflict;
import org.projectnessie.model.Conflict.ConflictType;
import org.projectnessie.model.ContentKey;

/** Says how a key differs from what a write expected. */
public final class KeyConflicts {
  private KeyConflicts() {}

  /** Null if the two states are the same. */
  public static @Nullable Conflict compare(
      String key, @Nullable IndexEntry expected, @Nullable IndexEntry actual) {
    if (expected == null) {
      return actual == null ? null : of(ConflictType.KEY_EXISTS, key);
    }
    if (actual == null) {
      return of(ConflictType.KEY_DOES_NOT_EXIST, key);
    }
    if (!expected.type().equals(actual.type())) {
      return of(ConflictType.PAYLOAD_DIFFERS, key);
    }
    if (!expected.contentId().equals(actual.contentId())) {
      return of(ConflictType.CONTENT_ID_DIFFERS, key);
    }
    return expected.target().equals(actual.target()) ? null : of(ConflictType.VALUE_DIFFERS, key);
  }

  /** Says what each side of a merge did to the key, unless both just changed it. */
  public static Conflict ofTwoSides(
      Conflict conflict,
      @Nullable IndexEntry base,
      @Nullable IndexEntry source,
      @Nullable IndexEntry target) {
    String ofSource = verb(base, source);
    String ofTarget = verb(base, target);
    return conflict.conflictType() == ConflictType.VALUE_DIFFERS && ofSource.equals(ofTarget)
        ? conflict
        : explained(
            conflict, "The source %s it, and the target %s it.".formatted(ofSource, ofTarget));
  }

  private static String verb(@Nullable IndexEntry base, @Nullable IndexEntry side) {
    return base == null
        ? "created"
        : side == null
            ? "dropped or renamed"
            : base.contentId().equals(side.contentId()) ? "changed" : "replaced";
  }

  /** Does not name the new key, which the caller may not be allowed to see. */
  public static Conflict renamedApart(String key, @Nullable IndexEntry target) {
    return explained(
        of(target == null ? ConflictType.KEY_DOES_NOT_EXIST : ConflictType.CONTENT_ID_DIFFERS, key),
        "One side renamed its content, and the other dropped it or gave it another name.");
  }

  /** For two sides that differ, where it is unknown which of them changed the key. */
  public static Conflict ambiguous(
      String key, @Nullable IndexEntry source, @Nullable IndexEntry target) {
    return explained(
        Objects.requireNonNull(compare(key, source, target)),
        "The two sides have several merge bases, which disagree on it.");
  }

  public static Conflict changedUnseen(String key) {
    return explained(
        of(ConflictType.VALUE_DIFFERS, key),
        "That was after the expected commit, so the choice of a side does not hold.");
  }

  public static Conflict explained(Conflict conflict, String reason) {
    return Conflict.conflict(
        conflict.conflictType(), conflict.key(), (conflict.message() + " " + reason).strip());
  }

  public static Conflict of(ConflictType type, String key) {
    ContentKey contentKey = IndexEntry.contentKeyOf(key);
    String quoted = "'" + contentKey + "'";
    String message =
        switch (type) {
          case KEY_EXISTS -> "Key " + quoted + " already exists.";
          case KEY_DOES_NOT_EXIST -> "Key " + quoted + " does not exist.";
          case PAYLOAD_DIFFERS -> "Key " + quoted + " holds another type of content.";
          case CONTENT_ID_DIFFERS -> "Key " + quoted + " holds a content with another ID.";
          case NAMESPACE_ABSENT -> "Namespace " + quoted + " must exist.";
          case NOT_A_NAMESPACE -> "Key " + quoted + " is not a namespace.";
          case NAMESPACE_NOT_EMPTY -> "Namespace " + quoted + " is not empty.";
          default -> "The value of key " + quoted + " has changed.";
        };
    return Conflict.conflict(type, contentKey, message);
  }
}
