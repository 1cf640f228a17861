package io.refcache.catalog.writes;

import io.refcache.model.IndexEntry;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/**
 * What a write is about to do to one key. A rename is a deletion and a creation.
 *
 * @param type {@code UNKNOWN} for the deletion of a key that does not exist
 * @param sourceKey the content's name where the write takes it from
 */
public record KeyChange(
    Kind kind, ContentKey key, Content.Type type, Role role, ContentKey sourceKey) {

  private KeyChange(Kind kind, ContentKey key, Content.Type type, Role role) {
    this(kind, key, type, role, key);
  }

  public KeyChange(Kind kind, ContentKey key, Content.Type type) {
    this(kind, key, type, Role.MADE);
  }

  /** The write's part in the change. */
  public enum Role {
    MADE,
    /** A merge takes it from the source, and the target has done nothing to the key. */
    INHERITED,
    /** A merge leaves it out. Merging back will then undo it. */
    LEFT_OUT,
    /** A transplant leaves the key alone, but copies a message that names it. */
    QUOTED
  }

  /** Null stands for absent. */
  public static List<KeyChange> between(
      @Nullable IndexEntry before, @Nullable IndexEntry after, Role role) {
    if (before != null
        && after != null
        && before.contentId().equals(after.contentId())
        && before.type().equals(after.type())) {
      return before.equals(after)
          ? List.of()
          : List.of(new KeyChange(Kind.UPDATE, after.contentKey(), after.type(), role));
    }
    return Stream.concat(
            Stream.ofNullable(before)
                .map(entry -> new KeyChange(Kind.DELETE, entry.contentKey(), entry.type(), role)),
            Stream.ofNullable(after)
                .map(entry -> new KeyChange(Kind.CREATE, entry.contentKey(), entry.type(), role)))
        .toList();
  }

  public KeyChange takenFrom(ContentKey name) {
    return new KeyChange(kind, key, type, role, name);
  }

  public boolean changesKey() {
    return kind != Kind.READ && role != Role.LEFT_OUT;
  }

  /** The effect on the key. */
  public enum Kind {
    CREATE,
    UPDATE,
    DELETE,
    /** None, but whether the write succeeds tells of the content. */
    READ
  }
}
