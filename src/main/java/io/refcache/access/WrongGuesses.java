package io.refcache.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.refcache.model.OverloadedException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Limits the different wrong keys that one address may send. A right key always passes, or one
 * client behind a proxy could lock out all others. A client that repeats its revoked key keeps
 * hearing why.
 */
final class WrongGuesses {
  private static final int MOST = 20;

  private final Cache<String, Set<Integer>> byAddress =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .expireAfterWrite(Duration.ofMinutes(1))
          .maximumSize(2000)
          .build();

  /** The failure with which to answer. */
  RuntimeException refuse(String address, String secret) {
    Set<Integer> tried = byAddress.get(address, unused -> ConcurrentHashMap.newKeySet());
    if (tried.size() >= MOST && !tried.contains(secret.hashCode())) {
      return new OverloadedException(
          "Too many wrong keys have come from this address. Try again in a minute.");
    }
    tried.add(secret.hashCode());
    return NotSignedInException.refused(
        "is no key of this catalog, or its key was revoked or replaced");
  }
}
