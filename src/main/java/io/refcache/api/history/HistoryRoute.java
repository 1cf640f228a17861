package io.refcache.api.history;

import static java.util.stream.Collectors.toMap;

import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Its name is released: it labels metrics and spans. */
enum HistoryRoute {
  CHANGES("GET", "/api/changes"),
  TABLE_DIFF("GET", "/api/diff"),
  CHILDREN("GET", "/api/children"),
  REFS("GET", "/api/refs"),
  RESOLVE("GET", "/api/resolve"),
  REVERT("POST", "/api/revert"),
  RESTORE("POST", "/api/restore"),
  RESTORE_REF("POST", "/api/refs/restore");

  private static final Map<String, HistoryRoute> BY_PATH =
      Stream.of(values()).collect(toMap(route -> route.path, route -> route));

  final String method;
  final String path;

  HistoryRoute(String method, String path) {
    this.method = method;
    this.path = path;
  }

  static @Nullable HistoryRoute of(@Nullable String path) {
    return path == null
        ? null
        : BY_PATH.get(path.endsWith("/") ? path.substring(0, path.length() - 1) : path);
  }
}
