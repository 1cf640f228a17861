package io.refcache.api.http;

import static java.util.stream.Collectors.joining;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Sends the files of Refcache's pages, under a policy that lets them load nothing from elsewhere.
 */
public final class PageFiles {
  private static final Map<String, String> TYPES =
      Map.of(
          "html",
          "text/html",
          "css",
          "text/css",
          "js",
          "text/javascript",
          "json",
          "application/json");

  private final String policy;

  /** {@code otherOrigins} may be called from scripts. */
  public PageFiles(List<String> otherOrigins) {
    policy =
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'"
            + otherOrigins.stream().map(origin -> " " + origin).collect(joining())
            + "; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
  }

  public static void redirect(RoutingContext context, String location) {
    context.response().setStatusCode(302).putHeader(HttpHeaders.LOCATION, location).end();
  }

  /** Reads it off the event loop. If there is no such resource, the next route gets the request. */
  public void sendResource(RoutingContext context, String resource) {
    context
        .vertx()
        .executeBlocking(
            () -> {
              try (InputStream content = PageFiles.class.getResourceAsStream(resource)) {
                return Optional.ofNullable(
                    content == null ? null : Buffer.buffer(content.readAllBytes()));
              }
            },
            false)
        .onSuccess(
            found ->
                found.ifPresentOrElse(content -> send(context, resource, content), context::next))
        .onFailure(context::fail);
  }

  public void send(RoutingContext context, String name, Buffer content) {
    context
        .response()
        .putHeader(
            HttpHeaders.CONTENT_TYPE,
            TYPES.get(name.substring(name.lastIndexOf('.') + 1)) + "; charset=utf-8")
        .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
        .putHeader("Content-Security-Policy", policy)
        .putHeader("X-Content-Type-Options", "nosniff")
        .putHeader("Referrer-Policy", "same-origin")
        .end(content);
  }
}
