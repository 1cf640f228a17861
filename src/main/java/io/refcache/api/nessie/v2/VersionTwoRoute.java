package io.refcache.api.nessie.v2;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a path under {@code /api/v2/trees} is about. Its name is released: it labels metrics and
 * spans.
 */
enum VersionTwoRoute {
  REFERENCES("", "GET, HEAD, POST"),
  REFERENCE("/{ref}", "GET, HEAD, PUT, DELETE"),
  RECENT_CHANGES("/{ref}/recent-changes", "GET, HEAD"),
  ENTRIES("/{ref}/entries", "GET, HEAD"),
  HISTORY("/{ref}/history", "GET, HEAD"),
  DIFF("/{from-ref}/diff/{to-ref}", "GET, HEAD"),
  CONTENT("/{ref}/contents/{key}", "GET, HEAD"),
  CONTENTS("/{ref}/contents", "GET, HEAD, POST"),
  COMMIT("/{branch}/history/commit", "POST"),
  MERGE("/{branch}/history/merge", "POST"),
  TRANSPLANT("/{branch}/history/transplant", "POST"),
  WATCH("/{ref}/watch", "GET"),
  UNKNOWN("", "");

  private final String template;

  private final String allowHeader;

  @SuppressWarnings("ImmutableEnumChecker") // Made by Set.of.
  private final Set<String> methods;

  VersionTwoRoute(String template, String allowHeader) {
    this.template = TreePath.BASE + template;
    this.allowHeader = allowHeader;
    this.methods = Set.of(allowHeader.split(", ", -1));
  }

  boolean allows(String method) {
    return methods.contains(method);
  }

  /** As the OpenAPI document writes it. */
  @Nullable String template() {
    return this == UNKNOWN ? null : template;
  }

  String allowHeader() {
    return allowHeader;
  }
}
