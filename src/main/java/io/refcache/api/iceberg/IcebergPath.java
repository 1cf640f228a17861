package io.refcache.api.iceberg;

import io.refcache.api.http.ApiException;
import io.refcache.api.http.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A path of the form {@code /iceberg[/<base>]/v1[/<prefix>]/<route>}. All parts are still escaped.
 *
 * @param prefix the prefix or, without one, the base; both name a ref and a warehouse
 * @param rest the segments of the route
 * @param plusIsSpace whether a plus sign in a name stands for a space
 */
record IcebergPath(IcebergRoute route, String prefix, List<String> rest, boolean plusIsSpace) {
  static final String ROOT = "/iceberg";

  /** Bounds the search. A ref's name may come with its slashes unescaped. */
  private static final int MAX_SEGMENTS = 40;

  static boolean covers(@Nullable String path) {
    return path != null
        && path.startsWith(ROOT)
        && (path.length() == ROOT.length() || path.charAt(ROOT.length()) == '/');
  }

  /**
   * Java's client before 1.12 sends a space as a plus sign, and escapes a real one. Those of Rust
   * and Go send a plus sign as it is.
   *
   * @param clientVersion the header {@code X-Client-Version}, by which Java's is known
   */
  static IcebergPath parse(String method, String path, @Nullable String clientVersion) {
    List<String> segments =
        Arrays.asList(
            path.substring(ROOT.length(), path.length() - (path.endsWith("/") ? 1 : 0))
                .split("/", MAX_SEGMENTS));
    List<String> allowed = new ArrayList<>();
    // A prefix of one segment is the rule, so it is tried before none.
    for (int tried = 0; tried < segments.size() && allowed.isEmpty(); tried++) {
      int length = tried < 2 ? 1 - tried : tried;
      for (int version = 1; version < segments.size() && allowed.isEmpty(); version++) {
        if (!segments.get(version).equals("v1")) {
          continue;
        }
        List<String> rest =
            segments.subList(Math.min(segments.size(), version + 1 + length), segments.size());
        for (IcebergRoute route : IcebergRoute.ALL) {
          if (route.matches(rest) && (route != IcebergRoute.CONFIG || length == 0)) {
            if (route.method().equals(method)) {
              String prefix = String.join("/", segments.subList(version + 1, version + 1 + length));
              return new IcebergPath(
                  route,
                  prefix.isEmpty()
                      ? String.join("/", segments.subList(1, version)).replaceFirst("/$", "")
                      : prefix,
                  rest,
                  clientVersion != null && clientVersion.startsWith("Apache Iceberg"));
            }
            allowed.add(route.method());
          }
        }
      }
    }
    if (!allowed.isEmpty()) {
      throw ApiException.methodNotAllowed(method, String.join(", ", allowed));
    }
    throw ApiException.of(
        404,
        path.endsWith("/oauth/tokens")
            ? "This server gives out no tokens. Set the client's oauth2-server-uri to your issuer's token endpoint."
            : "There is no route "
                + path
                + ". Give Iceberg's REST client the URL /iceberg or /iceberg/<branch>; /iceberg/v1/config lists the routes.");
  }

  List<String> namespace() {
    return levels(decode(rest.get(1)));
  }

  String name() {
    return decode(rest.get(3));
  }

  private String decode(String segment) {
    return plusIsSpace ? Query.decode(segment) : Query.decodePath(segment);
  }

  static List<String> levels(String joined) {
    return joined.isEmpty() ? List.of() : List.of(joined.split("\u001f", -1));
  }
}
