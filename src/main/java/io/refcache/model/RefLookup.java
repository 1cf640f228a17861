package io.refcache.model;

import java.util.Optional;

/** What is known of a name. Absence is cached like a tip, for the negative TTL. */
public sealed interface RefLookup {
  record Found(Ref ref) implements RefLookup {}

  record Missing() implements RefLookup {}

  /** The name is that of a shared value, not of a ref. */
  record Value(String text) implements RefLookup {}

  static RefLookup of(Optional<Ref> ref) {
    return ref.<RefLookup>map(Found::new).orElseGet(Missing::new);
  }

  default Optional<Ref> toOptional() {
    return this instanceof Found found ? Optional.of(found.ref()) : Optional.empty();
  }
}
