package io.refcache.admin;

import static java.util.Objects.requireNonNull;

import io.quarkus.vertx.http.ManagementInterface;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Serves the files of the status page. All of its URLs are relative, so any prefix will do. */
@Singleton
final class StatusPage {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:;"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  void register(@Observes ManagementInterface management) {
    Router router = management.router();
    router.get("/").handler(context -> redirect(context, "status"));
    router.get("/status").handler(StatusPage::dropTrailingSlash);
    serve(router, "/status", "page.html", "text/html");
    for (String style : List.of("theme.css", "page.css")) {
      serve(router, "/status/" + style, style, "text/css");
    }
    for (String script :
        List.of("page.js", "cluster.js", "charts.js", "refs.js", "dom.js", "format.js")) {
      serve(router, "/status/" + script, script, "text/javascript");
    }
  }

  /** A slash at the end would change what the relative URLs mean. */
  private static void dropTrailingSlash(RoutingContext context) {
    if (context.request().path().endsWith("/")) {
      redirect(context, "../status");
    } else {
      context.next();
    }
  }

  private static void redirect(RoutingContext context, String location) {
    context.response().setStatusCode(302).putHeader(HttpHeaders.LOCATION, location).end();
  }

  private static void serve(Router router, String path, String file, String type) {
    router.get(path).blockingHandler(context -> send(context, file, type), false);
  }

  private static void send(RoutingContext context, String file, String type) {
    try (InputStream content = StatusPage.class.getResourceAsStream("/status/" + file)) {
      context
          .response()
          .putHeader(HttpHeaders.CONTENT_TYPE, type + "; charset=utf-8")
          .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
          .putHeader("Content-Security-Policy", POLICY)
          .end(Buffer.buffer(requireNonNull(content).readAllBytes()));
    } catch (IOException e) {
      context.fail(e);
    }
  }
}
