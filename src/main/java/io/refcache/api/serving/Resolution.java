package io.refcache.api.serving;

import io.refcache.cluster.cache.results.Result;
import java.util.List;
import org.projectnessie.model.ContentKey;

/**
 * The cached first half of a read: what a commit says, from which the protocol makes its answer.
 *
 * @param tables the keys whose use it counts
 */
record Resolution(Result value, List<ContentKey> tables) implements Result {
  @Override
  public int heapBytes() {
    return 64 + value.heapBytes() + 256 * tables.size();
  }
}
