package io.refcache.api.serving;

import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Resolved;
import io.refcache.model.Ref;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;

/**
 * A commit that a caller may view, and the name under which the rules see it.
 *
 * @param ref {@code DETACHED} unless the commit is in the history of the ref that was named
 */
public record AuthorizedCommit(Caller caller, Resolved at, String ref) {
  /** Any hash goes with any name, and a page token too, so the name alone proves nothing. */
  public static AuthorizedCommit of(Repository repository, Caller caller, Resolved at) {
    Ref named = at.ref();
    if (named != null
        && (!caller.isLimitedByRef() || repository.isInHistory(at.commit(), named.tip()))) {
      return new AuthorizedCommit(caller, at, named.name());
    }
    caller.require(Permission.VIEW_REFERENCE, Detached.REF_NAME);
    return new AuthorizedCommit(caller, at, Detached.REF_NAME);
  }

  public void require(Permission permission) {
    caller.require(permission, ref);
  }

  /** Whether a listing may hold the key with this content. */
  public boolean shows(ContentKey key, @Nullable Content content) {
    return content == null || shows(key, content.getType(), true);
  }

  public boolean shows(ContentKey key, Content.@Nullable Type type, boolean withContent) {
    return caller.may(new Action(Permission.READ_CONTENT_KEY, ref, key, type))
        && (!withContent || caller.may(new Action(Permission.READ_ENTITY_VALUE, ref, key, type)));
  }
}
