package io.refcache.api.nessie.v1;

import static io.refcache.api.http.ApiException.badRequest;

import org.jspecify.annotations.Nullable;
import org.projectnessie.api.v1.params.Merge;
import org.projectnessie.api.v1.params.Transplant;
import org.projectnessie.api.v2.params.ImmutableMerge;
import org.projectnessie.api.v2.params.ImmutableTransplant;
import org.projectnessie.model.ImmutableContentKeyDetails;
import org.projectnessie.model.ImmutableMergeResponse;
import org.projectnessie.model.MergeResponse;
import org.projectnessie.model.MergeResponse.ContentKeyConflict;

/** Converts the bodies of merges and transplants. */
@SuppressWarnings("deprecation") // The model deprecates what only API v1 has.
final class Merges {
  private Merges() {}

  static ImmutableMerge toVersionTwo(Merge merge) {
    if (Boolean.TRUE.equals(merge.keepIndividualCommits())) {
      throw badRequest(
          "A merge makes one commit, so keepIndividualCommits cannot be true. A transplant keeps them.");
    }
    return ImmutableMerge.builder()
        .fromRefName(merge.getFromRefName())
        .fromHash(merge.getFromHash())
        .keyMergeModes(merge.getKeyMergeModes())
        .defaultKeyMergeMode(merge.getDefaultKeyMergeMode())
        .isDryRun(merge.isDryRun())
        .isReturnConflictAsResult(merge.isReturnConflictAsResult())
        .build();
  }

  static ImmutableTransplant toVersionTwo(Transplant transplant, @Nullable String message) {
    if (Boolean.FALSE.equals(transplant.keepIndividualCommits())) {
      throw badRequest(
          "A transplant keeps its commits, so keepIndividualCommits cannot be false. A merge makes one.");
    }
    return ImmutableTransplant.builder()
        .fromRefName(transplant.getFromRefName())
        .hashesToTransplant(transplant.getHashesToTransplant())
        .message(message)
        .keyMergeModes(transplant.getKeyMergeModes())
        .defaultKeyMergeMode(transplant.getDefaultKeyMergeMode())
        .isDryRun(transplant.isDryRun())
        .isReturnConflictAsResult(transplant.isReturnConflictAsResult())
        .build();
  }

  /** API v1 says only whether a key is in conflict. */
  static MergeResponse toVersionOne(MergeResponse response) {
    return ImmutableMergeResponse.copyOf(response)
        .withDetails(
            response.getDetails().stream()
                .map(
                    detail ->
                        ImmutableContentKeyDetails.copyOf(detail)
                            .withConflictType(
                                detail.getConflict() == null
                                    ? ContentKeyConflict.NONE
                                    : ContentKeyConflict.UNRESOLVABLE))
                .toList());
  }
}
