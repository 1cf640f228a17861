package io.refcache.api.serving;

import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Resolved;
import io.refcache.catalog.reads.Revision;
import io.refcache.model.Ref;
import io.refcache.store.Horizon;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;

/**
 * What the body of a {@link Read} is computed from: the caller, and the refs as this request found
 * them.
 */
public final class ReadContext {
  private final Repository repository;
  private final Horizon horizon;
  private final PendingRead pending;
  private final List<ContentKey> tables = new ArrayList<>();
  private @Nullable Resolved withFiles;
  private boolean lasting = true;

  ReadContext(Repository repository, Horizon horizon, PendingRead pending) {
    this.horizon = horizon;
    this.repository = repository;
    this.pending = pending;
  }

  public Caller caller() {
    return pending.exchange.caller();
  }

  public Revision revision(int index) {
    return pending.read.revisions().get(index);
  }

  /**
   * The ref that a revision or the baseline names; null for a bare hash. Never read a ref in any
   * other way.
   */
  public @Nullable Ref ref(Revision revision) {
    return pending.ref(revision);
  }

  /**
   * Follows a revision's steps, and requires that the caller may view the commit.
   *
   * @param revision names one of the read's refs, or none
   * @param role what an error calls the hash
   */
  public AuthorizedCommit authorize(Revision revision, String role) {
    return AuthorizedCommit.of(
        repository, caller(), repository.resolve(ref(revision), revision, role));
  }

  /**
   * Requires that the caller may read the content and that its files are kept, and counts a use of
   * it with this answer and every hit.
   */
  public void authorizeContent(AuthorizedCommit commit, ContentKey key, Content content) {
    caller()
        .require(new Action(Permission.READ_ENTITY_VALUE, commit.ref(), key, content.getType()));
    if (content instanceof IcebergContent && !commit.at().equals(withFiles)) {
      repository.requireFiles(commit.at(), horizon);
      withFiles = commit.at();
    }
    tables.add(key);
  }

  /**
   * Says that the answer tells of a failure that may pass without a commit. It must not be
   * streamed.
   */
  public void markUncacheable() {
    lasting = false;
  }

  boolean isLasting() {
    return lasting;
  }

  List<ContentKey> tables() {
    return tables;
  }
}
