package io.refcache.access;

import java.time.Instant;
import java.util.List;

/**
 * What a verified token says of its bearer.
 *
 * @param roles sorted, so that equal sets are equal lists
 * @param expiry the first moment at which the token is refused
 * @param hasKey it comes from a built-in key, and not from the issuer
 */
public record Identity(String name, List<String> roles, Instant expiry, boolean hasKey) {
  public static final Instant NEVER = Instant.ofEpochMilli(Long.MAX_VALUE);
  public static final Identity ANONYMOUS = new Identity("", List.of(), NEVER);

  public Identity(String name, List<String> roles, Instant expiry) {
    this(name, roles, expiry, false);
  }
}
