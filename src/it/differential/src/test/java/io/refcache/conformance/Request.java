package io.refcache.conformance;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/**
 * One call, written with Nessie's hashes and content ids.
 *
 * @param kind what the report counts it under
 * @param path below {@code /api/v2/}, already encoded. One that begins with "v1/" is below {@code
 *     /api/}.
 * @param body JSON, or empty
 * @param viaVersionOne it is sent as {@link VersionOne} translates it
 */
record Request(String kind, String method, String path, String body, boolean viaVersionOne) {
  Request(String kind, String method, String path, String body) {
    this(kind, method, path, body, false);
  }

  static Request get(String kind, String path) {
    return new Request(kind, "GET", path, "");
  }

  static Request post(String kind, String path, Object body) {
    return new Request(kind, "POST", path, Json.text(body));
  }

  static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  Request with(String parameter, Object value) {
    String query = (path.contains("?") ? "&" : "?") + parameter + "=" + encode(value.toString());
    return new Request(kind, method, path + query, body, viaVersionOne);
  }

  boolean writes() {
    return !method.equals("GET") && !path.endsWith("/contents");
  }

  @Override
  public String toString() {
    return (viaVersionOne ? "(v1) " : "") + method + " " + path + " " + body;
  }
}
