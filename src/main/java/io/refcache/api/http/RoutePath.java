package io.refcache.api.http;

import java.util.List;

/** A request's path, with the route that it leads to. */
public final class RoutePath {
  final RouteTable.Route route;
  private final List<String> segments;

  RoutePath(RouteTable.Route route, List<String> segments) {
    this.route = route;
    this.segments = segments;
  }

  public String label() {
    return route.label();
  }

  /** Those below the root, still escaped. */
  public List<String> segments() {
    return segments;
  }

  /** The value of the route's first, second or a later variable, still escaped. */
  public String raw(int variable) {
    return segments.get(route.variables().get(variable));
  }

  public String decoded(int variable) {
    return Query.decodePath(raw(variable));
  }
}
