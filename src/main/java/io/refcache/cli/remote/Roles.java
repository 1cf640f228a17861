package io.refcache.cli.remote;

import java.util.List;
import java.util.stream.Stream;

/** Roles as people type them. */
final class Roles {
  private Roles() {}

  /** Commas separate roles, except in an LDAP name, as some issuers give them. */
  static List<String> split(List<String> given) {
    return given.stream()
        .flatMap(text -> text.contains("=") ? Stream.of(text) : Stream.of(text.split(",", -1)))
        .toList();
  }
}
