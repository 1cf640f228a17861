package io.refcache.api.trees;

import java.util.Set;

/** What a path under {@code /api/v2/trees} is about. Also the label of its request counter. */
enum Route {
  REFERENCES("GET, HEAD, POST"),
  REFERENCE("GET, HEAD, PUT, DELETE"),
  RECENT_CHANGES("GET, HEAD"),
  ENTRIES("GET, HEAD"),
  HISTORY("GET, HEAD"),
  DIFF("GET, HEAD"),
  CONTENT("GET, HEAD"),
  CONTENTS("GET, HEAD, POST"),
  COMMIT("POST"),
  MERGE("POST"),
  TRANSPLANT("POST"),
  WATCH("GET"),
  UNKNOWN("");

  private final String allowHeader;

  @SuppressWarnings("ImmutableEnumChecker") // Made by Set.of.
  private final Set<String> methods;

  Route(String allowHeader) {
    this.allowHeader = allowHeader;
    this.methods = Set.of(allowHeader.split(", ", -1));
  }

  boolean allows(String method) {
    return methods.contains(method);
  }

  String allowHeader() {
    return allowHeader;
  }
}
