package io.refcache.access;

import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/**
 * Something that a caller wants to do.
 *
 * @param ref empty if the action is about the whole repository; {@code DETACHED} for a bare hash
 * @param key null unless the action is about one key
 * @param contentType null if the key has no content
 */
public record Action(
    Permission permission,
    String ref,
    @Nullable ContentKey key,
    Content.@Nullable Type contentType) {

  public Action(Permission permission, String ref) {
    this(permission, ref, null, null);
  }

  /** What a caller who may not do it is told. */
  public String denial() {
    return "Missing permission " + describe();
  }

  public String describe() {
    return permission
        + (key == null ? "" : " for key '" + key + "'")
        + (ref.isEmpty() ? "" : " on reference '" + ref + "'");
  }
}
