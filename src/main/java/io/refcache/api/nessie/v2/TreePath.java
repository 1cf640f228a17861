package io.refcache.api.nessie.v2;

import io.refcache.api.http.RoutePath;
import io.refcache.api.http.RouteTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a path under {@code /api/v2/trees}, where a ref's slashes need not be escaped. */
final class TreePath {
  private TreePath() {}

  /**
   * The ref is the first segment if the rest is a route; otherwise it runs up to the end of the
   * segment with the first {@code @}.
   */
  static @Nullable RoutePath read(RouteTable table, String method, List<String> segments) {
    // These methods have no route below a ref, so a/diff/b@hash is a name.
    boolean refOnly = method.equals("PUT") || method.equals("DELETE");
    RoutePath found =
        refOnly && joinRef(segments, 0).size() == 1 ? null : table.find(method, joinDiff(segments));
    return found != null ? found : table.find(method, joinDiff(joinRef(segments, 0)));
  }

  private static List<String> joinDiff(List<String> segments) {
    return segments.size() > 3 && segments.get(1).equals("diff") ? joinRef(segments, 2) : segments;
  }

  /** Makes one segment of those from {@code first} to the next with an {@code @}, if any. */
  private static List<String> joinRef(List<String> segments, int first) {
    for (int last = first; last < segments.size(); last++) {
      if (segments.get(last).contains("@") || segments.get(last).contains("%40")) {
        List<String> joined = new ArrayList<>(segments.subList(0, first));
        joined.add(String.join("/", segments.subList(first, last + 1)));
        joined.addAll(segments.subList(last + 1, segments.size()));
        return joined;
      }
    }
    return segments;
  }
}
