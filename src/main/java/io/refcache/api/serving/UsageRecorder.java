package io.refcache.api.serving;

import io.refcache.api.http.Exchange;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/**
 * Hears of each successful use of a ref, hits and 304s included. Calls may come on an event loop
 * and must not block.
 */
@FunctionalInterface
public interface UsageRecorder {
  enum Use {
    READ,
    COMMIT
  }

  /**
   * Records one use.
   *
   * @param ref null for a read by bare hash
   * @param tables the keys whose contents were asked for and returned, or were changed
   */
  void record(Use use, @Nullable String ref, List<ContentKey> tables, Exchange exchange);
}
