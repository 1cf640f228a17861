package io.refcache.catalog.merge;

import java.util.List;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeKeyBehavior;

/**
 * What merge and transplant share.
 *
 * @param conflictAsResult report conflicts in the response instead of throwing
 * @param brief for our own clients, which show a review: no advice in conflicts, and short hashes
 *     in the message
 */
public record MergeOptions(
    MergeBehavior defaultMode,
    List<MergeKeyBehavior> keyModes,
    boolean dryRun,
    boolean conflictAsResult,
    boolean brief) {

  public static final MergeOptions NORMAL =
      new MergeOptions(MergeBehavior.NORMAL, List.of(), false, false, false);
}
