package io.refcache.model.usage;

import java.time.Instant;

/**
 * Uses of refs may have gone uncounted up to a moment, so a ref that was used can look idle.
 *
 * @param cause for people, as a clause
 */
public record UsageGap(Instant until, String cause) {
  public String warning() {
    return "Refs that were used can look idle: reads may have gone uncounted until %s, because %s."
        .formatted(until, cause);
  }
}
