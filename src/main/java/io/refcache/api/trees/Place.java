package io.refcache.api.trees;

import io.refcache.api.access.Action;
import io.refcache.api.access.Caller;
import io.refcache.api.access.Permission;
import io.refcache.model.Ref;
import io.refcache.repository.Repository;
import io.refcache.repository.Resolved;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;

/**
 * A commit that a caller may view, and the name under which the rules see it.
 *
 * @param ref {@code DETACHED} unless the commit is in the history of the ref that was named
 */
record Place(Caller caller, Resolved at, String ref) {
  /** Any hash goes with any name, and a page token too, so the name alone proves nothing. */
  static Place enter(Repository repository, Caller caller, Resolved at) {
    Ref named = at.ref();
    if (named != null
        && (!caller.isLimitedByRef() || repository.isInHistory(at.commit(), named.tip()))) {
      return new Place(caller, at, named.name());
    }
    caller.require(Permission.VIEW_REFERENCE, Detached.REF_NAME);
    return new Place(caller, at, Detached.REF_NAME);
  }

  void require(Permission permission) {
    caller.require(permission, ref);
  }

  void requireValue(ContentKey key, Content content) {
    caller.require(new Action(Permission.READ_ENTITY_VALUE, ref, key, content.getType()));
  }

  /** Whether a listing may hold the key with this content. */
  boolean shows(ContentKey key, @Nullable Content content) {
    return content == null || shows(key, content.getType(), true);
  }

  boolean shows(ContentKey key, Content.@Nullable Type type, boolean withContent) {
    return caller.may(new Action(Permission.READ_CONTENT_KEY, ref, key, type))
        && (!withContent || caller.may(new Action(Permission.READ_ENTITY_VALUE, ref, key, type)));
  }
}
