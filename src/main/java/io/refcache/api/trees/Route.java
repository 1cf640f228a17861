package io.refcache.api.trees;

import java.util.Set;
import org.jspecify.annotations.Nullable;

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

  /** As the OpenAPI document writes it. */
  @Nullable String template() {
    return switch (this) {
      case REFERENCES -> TreePath.BASE;
      case REFERENCE -> TreePath.BASE + "/{ref}";
      case RECENT_CHANGES -> TreePath.BASE + "/{ref}/recent-changes";
      case ENTRIES -> TreePath.BASE + "/{ref}/entries";
      case HISTORY -> TreePath.BASE + "/{ref}/history";
      case DIFF -> TreePath.BASE + "/{from-ref}/diff/{to-ref}";
      case CONTENT -> TreePath.BASE + "/{ref}/contents/{key}";
      case CONTENTS -> TreePath.BASE + "/{ref}/contents";
      case COMMIT -> TreePath.BASE + "/{branch}/history/commit";
      case MERGE -> TreePath.BASE + "/{branch}/history/merge";
      case TRANSPLANT -> TreePath.BASE + "/{branch}/history/transplant";
      case WATCH -> TreePath.BASE + "/{ref}/watch";
      case UNKNOWN -> null;
    };
  }

  String allowHeader() {
    return allowHeader;
  }
}
