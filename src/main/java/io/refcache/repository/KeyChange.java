package io.refcache.repository;

import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/**
 * What a write is about to do to one key. A rename is a deletion and a creation.
 *
 * @param type {@code UNKNOWN} for the deletion of a key that does not exist
 */
public record KeyChange(Kind kind, ContentKey key, Content.Type type) {
  /** The effect on the key. */
  public enum Kind {
    CREATE,
    UPDATE,
    DELETE,
    /** None, but whether the write succeeds tells of the content. */
    READ
  }
}
