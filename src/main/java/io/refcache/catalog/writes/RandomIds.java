package io.refcache.catalog.writes;

import java.security.SecureRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Ids that must be unique but need not be secret, made without the lock of {@link SecureRandom}.
 */
final class RandomIds {
  // ThreadLocalRandom is seeded from the clocks, so two nodes could draw the same numbers.
  private static final UUID SALT = UUID.randomUUID();

  private RandomIds() {}

  /** Never zero. */
  static long nonce() {
    return (ThreadLocalRandom.current().nextLong() ^ SALT.getLeastSignificantBits()) | 1;
  }

  /** A version 4 UUID: the masks keep the salt's version and variant bits. */
  static UUID contentId() {
    var random = ThreadLocalRandom.current();
    return new UUID(
        SALT.getMostSignificantBits() ^ (random.nextLong() & ~0xF000L),
        SALT.getLeastSignificantBits() ^ (random.nextLong() >>> 2));
  }
}
