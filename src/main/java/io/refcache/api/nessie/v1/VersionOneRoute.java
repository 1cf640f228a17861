package io.refcache.api.nessie.v1;

import io.refcache.api.http.ApiException;
import io.refcache.api.http.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The routes under {@code /api/v1}. Their names label metrics and spans. */
enum VersionOneRoute {
  V1_CONFIG("config", "GET, HEAD"),
  V1_REFERENCES("trees", "GET, HEAD"),
  V1_TREE("trees/tree", "GET, HEAD, POST"),
  V1_REFERENCE("trees/tree/{ref}", "GET, HEAD"),
  V1_ENTRIES("trees/tree/{ref}/entries", "GET, HEAD"),
  V1_HISTORY("trees/tree/{ref}/log", "GET, HEAD"),
  V1_COMMIT("trees/branch/{branch}/commit", "POST"),
  V1_MERGE("trees/branch/{branch}/merge", "POST"),
  V1_TRANSPLANT("trees/branch/{branch}/transplant", "POST"),
  V1_TYPED_REFERENCE("trees/{type}/{ref}", "PUT, DELETE"),
  V1_CONTENTS("contents", "POST"),
  V1_CONTENT("contents/{key}", "GET, HEAD"),
  V1_DIFF("diffs/{from...to}", "GET, HEAD"),
  V1_NAMESPACES("namespaces/{ref}", "GET, HEAD"),
  V1_NAMESPACE("namespaces/namespace/{ref}/{name}", "GET, HEAD, PUT, POST, DELETE"),
  V1_UNKNOWN("", "");

  static final String BASE = "/api/v1/";

  private static final List<VersionOneRoute> ALL = List.of(values());

  /** A route, and the values of its variables, not decoded. */
  record Match(VersionOneRoute route, List<String> variables) {
    String decoded(int index) {
      return Query.decodePath(variables.get(index));
    }
  }

  private final String template;
  private final String allowHeader;

  @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
  private final List<String> segments;

  @SuppressWarnings("ImmutableEnumChecker") // Made by Set.of.
  private final Set<String> methods;

  VersionOneRoute(String path, String allowHeader) {
    this.template = BASE + path;
    this.allowHeader = allowHeader;
    this.segments = List.of(path.split("/", -1));
    this.methods = Set.of(allowHeader.split(", ", -1));
  }

  /** The first that fits a raw path under {@link #BASE}. */
  static Match match(String path) {
    String[] given = path.substring(BASE.length()).split("/", -1);
    int count =
        given.length > 1 && given[given.length - 1].isEmpty() ? given.length - 1 : given.length;
    for (VersionOneRoute route : ALL) {
      if (route.segments.size() == count && route.fits(given)) {
        List<String> variables = new ArrayList<>(2);
        for (int i = 0; i < count; i++) {
          if (route.isVariable(i)) {
            variables.add(given[i]);
          }
        }
        return new Match(route, variables);
      }
    }
    return new Match(V1_UNKNOWN, List.of());
  }

  private boolean fits(String[] given) {
    for (int i = 0; i < segments.size(); i++) {
      if (isVariable(i) ? given[i].isEmpty() : !segments.get(i).equals(given[i])) {
        return false;
      }
    }
    return true;
  }

  private boolean isVariable(int index) {
    return segments.get(index).startsWith("{");
  }

  void require(String method, String path) {
    if (this == V1_UNKNOWN) {
      throw ApiException.of(
          404, "There is no route " + path + ". A slash in a name must be escaped as %2F.");
    }
    if (!methods.contains(method)) {
      throw ApiException.methodNotAllowed(method, allowHeader);
    }
  }

  @Nullable String template() {
    return this == V1_UNKNOWN ? null : template;
  }
}
