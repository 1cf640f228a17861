package io.refcache.api.nessie.v2;

import java.util.Map;

/**
 * A path under {@code /api/v2/trees}, split but not decoded: only before decoding does a slash in a
 * name or key differ from one that separates.
 *
 * @param argument the key of a content, or the second ref of a diff
 */
record TreePath(VersionTwoRoute route, String ref, String argument) {
  static final String BASE = "/api/v2/trees";

  private static final TreePath LIST = new TreePath(VersionTwoRoute.REFERENCES, "", "");
  private static final TreePath UNKNOWN = new TreePath(VersionTwoRoute.UNKNOWN, "", "");
  private static final Map<String, VersionTwoRoute> SUFFIXES =
      Map.of(
          "recent-changes", VersionTwoRoute.RECENT_CHANGES,
          "entries", VersionTwoRoute.ENTRIES,
          "history", VersionTwoRoute.HISTORY,
          "contents", VersionTwoRoute.CONTENTS,
          "history/commit", VersionTwoRoute.COMMIT,
          "history/merge", VersionTwoRoute.MERGE,
          "history/transplant", VersionTwoRoute.TRANSPLANT,
          "watch", VersionTwoRoute.WATCH);

  static boolean covers(String path) {
    return path.startsWith(BASE)
        && (path.length() == BASE.length() || path.charAt(BASE.length()) == '/');
  }

  /**
   * The ref is the first segment if the rest is a route; otherwise it runs up to the end of the
   * segment with the first {@code @}.
   *
   * @param refOnly the method has no route below a ref, so {@code a/diff/b@hash} is a name
   */
  static TreePath parse(String path, boolean refOnly) {
    int start = BASE.length() + 1;
    int end = path.endsWith("/") ? path.length() - 1 : path.length();
    if (end <= start) {
      return LIST;
    }
    String text = path.substring(start, end);
    if (refOnly && isOneRef(text)) {
      return new TreePath(VersionTwoRoute.REFERENCE, text, "");
    }
    TreePath parsed = splitAt(text, segmentEnd(text, 0));
    int at = parsed.route == VersionTwoRoute.UNKNOWN ? indexOfAt(text) : -1;
    return at < 0 ? parsed : splitAt(text, segmentEnd(text, at));
  }

  private static TreePath splitAt(String text, int refEnd) {
    if (refEnd == text.length()) {
      return new TreePath(VersionTwoRoute.REFERENCE, text, "");
    }
    String ref = text.substring(0, refEnd);
    if (text.startsWith("/contents/", refEnd)) {
      String key = text.substring(refEnd + "/contents/".length());
      return key.indexOf('/') < 0 ? new TreePath(VersionTwoRoute.CONTENT, ref, key) : UNKNOWN;
    }
    if (text.startsWith("/diff/", refEnd)) {
      String to = text.substring(refEnd + "/diff/".length());
      return isOneRef(to) ? new TreePath(VersionTwoRoute.DIFF, ref, to) : UNKNOWN;
    }
    VersionTwoRoute route = SUFFIXES.get(text.substring(refEnd + 1));
    return route == null ? UNKNOWN : new TreePath(route, ref, "");
  }

  private static boolean isOneRef(String text) {
    return segmentEnd(text, Math.max(0, indexOfAt(text))) == text.length();
  }

  private static int segmentEnd(String text, int from) {
    int slash = text.indexOf('/', from);
    return slash < 0 ? text.length() : slash;
  }

  private static int indexOfAt(String text) {
    int plain = text.indexOf('@');
    int escaped = text.indexOf("%40");
    return plain < 0 || escaped < 0 ? Math.max(plain, escaped) : Math.min(plain, escaped);
  }
}
