package io.refcache.api.iceberg;

import io.refcache.api.http.Query;
import io.refcache.api.http.RoutePath;
import io.refcache.api.http.RouteTable;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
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

  /**
   * Java's client before 1.12 sends a space as a plus sign, and escapes a real one. Those of Rust
   * and Go send a plus sign as it is. Java's is known by the header {@code X-Client-Version}.
   */
  static IcebergPath of(IcebergRoute route, RoutePath path, HttpServerRequest request) {
    if (route == IcebergRoute.CONFIG) {
      String base = request.path().substring(ROOT.length()).replaceAll("^/|/?v1/config/?$", "");
      return new IcebergPath(route, base.replaceFirst("/$", ""), List.of(), false);
    }
    String client = request.getHeader("X-Client-Version");
    return new IcebergPath(
        route,
        path.raw(0),
        path.segments().subList(2, path.segments().size()),
        client != null && client.startsWith("Apache Iceberg"));
  }

  /** Tries each place of {@code v1}, and each length of the prefix. */
  static @Nullable RoutePath read(RouteTable table, String method, List<String> segments) {
    RoutePath found = table.find(method, segments);
    int count = segments.size() > MAX_SEGMENTS ? 0 : segments.size();
    // A prefix of one segment is the rule, so it is tried before none.
    for (int tried = 0; found == null && tried < count; tried++) {
      int length = tried < 2 ? 1 - tried : tried;
      for (int version = 0; found == null && version + length + 1 < count; version++) {
        if (segments.get(version).equals("v1")) {
          int start = version + 1 + length;
          String prefix = String.join("/", segments.subList(version + 1, start));
          String base = String.join("/", segments.subList(0, version)).replaceFirst("/$", "");
          List<String> plain = new ArrayList<>(segments.subList(start, count));
          boolean config = length == 0 && plain.equals(List.of("config"));
          plain.addAll(0, config ? List.of("v1") : List.of("v1", prefix.isEmpty() ? base : prefix));
          found = table.find(method, plain);
        }
      }
    }
    return found;
  }

  static String whyUnknown(String path) {
    return path.endsWith("/oauth/tokens")
        ? "This server gives out tokens only for a POST, and only while sign-in is on. Without sign-in, leave out the client's credential."
        : "There is no route "
            + path
            + ". Give Iceberg's REST client the URL /iceberg or /iceberg/<branch>; /iceberg/v1/config lists the routes.";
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
