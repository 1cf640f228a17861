package io.refcache.api.http;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.support.MemoryBudget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The routes under one root. Paths are matched as they came, because only before decoding does a
 * slash in a name differ from one that separates. A {@code GET} route also takes {@code HEAD},
 * unless that has a route of its own.
 */
public final class RouteTable {
  /** Runs on the event loop. Whatever it throws becomes the answer. */
  public interface Action {
    void run(Exchange exchange, RoutePath path);
  }

  /** For a protocol whose paths can be cut in several ways: tries them, the likeliest first. */
  public interface Reader {
    /** Returns the first that {@link RouteTable#find} has a route for, or null. */
    @Nullable RoutePath read(RouteTable table, String method, List<String> segments);
  }

  /**
   * {@code label} names the route in metrics and spans, so it must not change. A path with no route
   * has no template.
   */
  record Route(
      String label,
      @Nullable String template,
      List<Integer> variables,
      Endpoint endpoint,
      Action action) {}

  private static final class Node {
    final Map<String, Node> children = new HashMap<>();
    final Map<String, Route> byMethod = new LinkedHashMap<>();
  }

  /** No segment of a path is this. */
  private static final String VARIABLE = "/";

  private final String root;
  private final Function<String, Endpoint> endpoints;
  private final Node top = new Node();
  private Reader reader = RouteTable::find;
  private @Nullable Route unknown;

  public RouteTable(String root, Protocol protocol, MeterRegistry meters, MemoryBudget budget) {
    this.root = root;
    this.endpoints = label -> new Endpoint(protocol, label, meters, budget);
  }

  public static boolean covers(String root, String path) {
    return path.startsWith(root)
        && (path.length() == root.length() || path.charAt(root.length()) == '/');
  }

  /** {@code route} is a method and a path below the root, as in {@code GET /{ref}/entries}. */
  public RouteTable add(String route, String label, Action action) {
    String[] parts = route.split(" ", 2);
    List<Integer> variables = new ArrayList<>();
    Node node = top;
    List<String> segments = split(parts[1]);
    for (int i = 0; i < segments.size(); i++) {
      boolean isVariable = segments.get(i).startsWith("{");
      node =
          node.children.computeIfAbsent(isVariable ? VARIABLE : segments.get(i), k -> new Node());
      if (isVariable) {
        variables.add(i);
      }
    }
    String template = root + (segments.isEmpty() ? "" : parts[1]);
    var added = new Route(label, template, variables, endpoints.apply(label), action);
    node.byMethod.put(parts[0], added);
    if (parts[0].equals("GET")) {
      node.byMethod.putIfAbsent("HEAD", added);
    }
    return this;
  }

  public RouteTable readingWith(Reader other) {
    reader = other;
    return this;
  }

  /** Claims every path under the root. One with no route gets a 404 that {@code why} words. */
  public RouteTable otherwise(String label, UnaryOperator<String> why) {
    Action refusal =
        (exchange, none) ->
            exchange.fail(ApiException.of(404, why.apply(exchange.request().path())));
    unknown = new Route(label, null, List.of(), endpoints.apply(label), refusal);
    return this;
  }

  /** Null if no route has this path. With a wrong method, the path leads to a 405. */
  public @Nullable RoutePath find(String method, List<String> segments) {
    Node node = descend(top, segments, 0);
    if (node == null) {
      return null;
    }
    Route route = node.byMethod.get(method);
    if (route != null) {
      return new RoutePath(route, segments);
    }
    Route any = node.byMethod.values().iterator().next();
    var refusal = ApiException.methodNotAllowed(method, String.join(", ", node.byMethod.keySet()));
    Action refuse = (exchange, path) -> exchange.fail(refusal);
    return new RoutePath(
        new Route(any.label(), any.template(), List.of(), any.endpoint(), refuse), segments);
  }

  /** Null if the request is for none of these routes. */
  public @Nullable RoutePath match(String method, String path) {
    if (!covers(root, path)) {
      return null;
    }
    RoutePath found = reader.read(this, method, split(path.substring(root.length())));
    return found != null || unknown == null ? found : new RoutePath(unknown, List.of());
  }

  String root() {
    return root;
  }

  private static @Nullable Node descend(@Nullable Node node, List<String> segments, int depth) {
    if (node == null || depth == segments.size()) {
      return node == null || node.byMethod.isEmpty() ? null : node;
    }
    Node found = descend(node.children.get(segments.get(depth)), segments, depth + 1);
    return found != null ? found : descend(node.children.get(VARIABLE), segments, depth + 1);
  }

  /** A slash at the end makes no difference. */
  private static List<String> split(String path) {
    List<String> all = Arrays.asList(path.split("/", -1));
    return all.subList(1, all.size() - (path.endsWith("/") ? 1 : 0));
  }
}
