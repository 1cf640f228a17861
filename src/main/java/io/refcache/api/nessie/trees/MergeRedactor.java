package io.refcache.api.nessie.trees;

import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.DeniedException;
import io.refcache.access.Permission;
import io.refcache.model.RepositoryException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.error.ReferenceConflicts;
import org.projectnessie.model.Conflict;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.ImmutableMergeResponse;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeResponse;
import org.projectnessie.model.types.ContentTypes;

/**
 * Keeps keys that a caller may not know of out of the outcome of a merge or transplant. Dropped and
 * conflicting keys are not changed, so no permission was asked for them.
 *
 * @param source where the keys come from. They must be known there too, or a merge into a branch of
 *     one's own would list any ref.
 */
record MergeRedactor(Caller caller, String branch, Supplier<String> source, boolean dryRun) {
  private static final List<Permission> KNOWING =
      List.of(
          Permission.READ_CONTENT_KEY,
          Permission.CREATE_ENTITY,
          Permission.UPDATE_ENTITY,
          Permission.DELETE_ENTITY);

  MergeResponse apply(Supplier<MergeResponse> merge) {
    try {
      MergeResponse response = merge.get();
      return caller.isLimited()
          ? ImmutableMergeResponse.copyOf(response)
              .withDetails(
                  response.getDetails().stream().filter(detail -> shows(response, detail)).toList())
          : response;
    } catch (RepositoryException e) {
      if (caller.isLimited() && e.details() instanceof ReferenceConflicts refusal) {
        throw RepositoryException.conflict(refusal.conflicts().stream().map(this::censor).toList());
      }
      throw e;
    } catch (DeniedException e) {
      ContentKey key = e.action().key();
      throw key == null || knows(key, e.action().contentType()) ? e : e.withoutKey();
    }
  }

  /** What was taken needs no source, which may be gone by a retry. */
  private boolean shows(MergeResponse response, MergeResponse.ContentKeyDetails detail) {
    return (response.wasApplied() && detail.getMergeBehavior() != MergeBehavior.DROP)
        ? Stream.of(ContentTypes.all()).allMatch(type -> knowsOn(branch, detail.getKey(), type))
        : knows(detail.getKey());
  }

  private Conflict censor(Conflict conflict) {
    ContentKey key = conflict.key();
    return key == null || knows(key)
        ? conflict
        : Conflict.conflict(
            conflict.conflictType(),
            null,
            "A key is in conflict for which the permission READ_CONTENT_KEY is missing.");
  }

  /** Details and conflicts do not say what a key holds. */
  private boolean knows(ContentKey key) {
    return Stream.of(ContentTypes.all()).allMatch(type -> knows(key, type));
  }

  private boolean knows(ContentKey key, Content.@Nullable Type type) {
    return knowsOn(branch, key, type)
        && (caller.may(new Action(Permission.READ_CONTENT_KEY, source.get(), key, type))
            // Any reader may ask for a dry run.
            || ((!dryRun
                    || caller.may(new Action(Permission.COMMIT_CHANGE_AGAINST_REFERENCE, branch)))
                && knowsOn(source.get(), key, type)));
  }

  private boolean knowsOn(String ref, ContentKey key, Content.@Nullable Type type) {
    return KNOWING.stream()
        .anyMatch(permission -> caller.may(new Action(permission, ref, key, type)));
  }
}
