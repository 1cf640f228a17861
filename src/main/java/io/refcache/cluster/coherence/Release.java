package io.refcache.cluster.coherence;

import io.refcache.model.EncodedObject;
import io.refcache.model.RefLookup;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The end of a hold. */
public record Release(Hold.Id hold, @Nullable NewTip newTip) {
  /**
   * What a change made of its one ref. The release may arrive after a later change, so the member
   * caches the state only if its ticket is still valid.
   *
   * @param ticket from an acknowledgement that the writer had before it sent its statement
   * @param objects some or all of those that the change stored
   */
  public record NewTip(UUID member, long ticket, RefLookup state, List<EncodedObject> objects) {}
}
